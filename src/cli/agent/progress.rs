//! What `run` shows while it runs: a bar on a terminal, each failure, and JSON Lines if asked.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::devices::Naming;
use crate::{
    agent::{drivers::Device, service::RunListener},
    cli::output,
    model::{Case, CaseId, CaseResult, Lockup, Phase, Revision, Status},
};

pub struct Progress {
    bar: ProgressBar,
    cases: usize,
    json: bool,
    /// Whether the run goes on when the reader of the JSON has left, as it must for a gate.
    outlasts_reader: bool,
    names_devices: AtomicBool,
}

#[derive(Serialize)]
struct Line<'a> {
    case: &'a CaseId,
    status: Status,
    phase: Option<Phase>,
    #[serde(flatten)]
    naming: Naming,
    seconds: f64,
    message: &'a str,
    revision: &'a Revision,
    error: Option<&'a str>,
    signal: Option<&'a str>,
    attempts: usize,
    flaky: bool,
    lockup: Option<Lockup>,
}

/// Drawn only on a terminal.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("a valid template");
    let bar = ProgressBar::new(length).with_style(style.progress_chars("━╸ "));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}

impl Progress {
    pub fn new(cases: usize, json: bool, outlasts_reader: bool) -> Self {
        let bar = bar(0, "{elapsed:>4} {bar:30.cyan} {pos}/{len} {wide_msg}");
        Self {
            bar,
            cases,
            json,
            outlasts_reader,
            names_devices: AtomicBool::new(false),
        }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    fn print_json(&self, device: &Device, result: &CaseResult) -> Result<()> {
        let outcome = &result.outcome;
        let line = Line {
            case: &result.case,
            status: outcome.status,
            phase: outcome.phase,
            naming: Naming::of(&device.stack),
            seconds: outcome.seconds.unwrap_or_default(),
            message: outcome.message.as_deref().unwrap_or_default(),
            revision: &result.revision,
            error: outcome.error.as_deref(),
            signal: outcome.signal.as_deref(),
            attempts: result.attempts.len() + 1,
            flaky: result.is_flake(),
            lockup: result.lockup,
        };
        match self
            .bar
            .suspend(|| output::json(&line))
            .map_err(anyhow::Error::from)
        {
            Err(error) if self.outlasts_reader && output::reader_left(&error) => Ok(()),
            printed => printed,
        }
    }
}

impl RunListener for Progress {
    fn began(&self, devices: &[&Device]) {
        self.bar.set_length((devices.len() * self.cases) as u64);
        self.names_devices
            .store(devices.len() > 1, Ordering::Relaxed);
    }

    fn starting(&self, case: &Case) {
        self.bar.set_message(output::printable(case.id().as_str()));
    }

    /// What was skipped or blocked is told in the summary, once for each reason.
    fn finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        self.bar.inc(1);
        if self.json {
            return self.print_json(device, result);
        }
        let status = result.outcome.status;
        if status.is_failure() {
            let names_device = self.names_devices.load(Ordering::Relaxed);
            let device = if names_device {
                format!("  [{device}]")
            } else {
                String::new()
            };
            let message = result.outcome.message.as_deref().unwrap_or_default();
            let text = output::printable(&format!("{}{device}\n        {message}", result.case));
            self.bar
                .suspend(|| output::note(format_args!("{} {text}", output::status(status))));
        }
        Ok(())
    }
}
