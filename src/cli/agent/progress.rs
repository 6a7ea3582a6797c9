//! Shows a run while it goes on: a bar on a terminal, and either each failure or JSON Lines.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::wording::DeviceNames;
use crate::{
    agent::{drivers::Device, service::RunListener},
    cli::output,
    model::{Activity, Case, CaseId, CaseResult, Lockup, Phase, Revision, Status},
};

const REDRAW_INTERVAL: Duration = Duration::from_millis(250);

/// Returns a progress bar with no length yet. It is drawn only on a terminal.
pub fn progress_bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(0).with_style(style.progress_chars("━╸ "));
    bar.enable_steady_tick(REDRAW_INTERVAL);
    bar
}

#[derive(Clone, Copy)]
pub enum ResultFormat {
    /// Skipped and blocked cases are left to the summary, which gives each reason once.
    FailuresAsText,
    Json {
        /// The run goes on when the reader of stdout has left.
        ignores_closed_stdout: bool,
    },
}

pub struct RunDisplay {
    bar: ProgressBar,
    case_count: usize,
    /// The pass of a command is shown too, with what it was seen to do.
    commands: Vec<CaseId>,
    format: ResultFormat,
    has_several_devices: AtomicBool,
}

impl RunDisplay {
    pub fn new(cases: &[Case], format: ResultFormat) -> Self {
        let commands = cases
            .iter()
            .filter(|case| case.plan.command_line().is_some());
        Self {
            bar: progress_bar("{elapsed:>4} {bar:30.cyan} {pos}/{len} {wide_msg}"),
            case_count: cases.len(),
            commands: commands.map(|case| case.id().clone()).collect(),
            format,
            has_several_devices: AtomicBool::new(false),
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn print_json(&self, device: &Device, result: &CaseResult) -> Result<()> {
        let line = ResultLine::new(device, result);
        self.bar.suspend(|| output::json(&line))?;
        Ok(())
    }

    fn print_text(&self, device: &Device, result: &CaseResult) {
        let heading = if self.has_several_devices.load(Ordering::Relaxed) {
            format!("{}  [{device}]", result.case)
        } else {
            result.case.to_string()
        };
        let mut lines = vec![heading];
        lines.extend(result.outcome.message.clone());
        if let Some(activity) = &result.outcome.activity {
            lines.push(format!("It {activity}."));
            if result.outcome.status == Status::Pass && activity.launches == 0 {
                lines.push(
                    "So this pass covers only builds. If it should compute, pass --must-launch."
                        .to_owned(),
                );
            }
        }
        let text = output::printable(&lines.join("\n        "));

        let status = output::colored_status(result.outcome.status);
        self.bar
            .suspend(|| output::note(format_args!("{status} {text}")));
    }
}

impl RunListener for RunDisplay {
    fn run_starting(&self, devices: &[&Device]) {
        let result_count = devices.len() * self.case_count;
        self.bar.set_length(result_count as u64);
        self.has_several_devices
            .store(devices.len() > 1, Ordering::Relaxed);
    }

    fn case_starting(&self, case: &Case) {
        self.bar.set_message(output::printable(case.id().as_str()));
    }

    fn case_finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        self.bar.inc(1);
        match self.format {
            ResultFormat::FailuresAsText => {
                let status = result.outcome.status;
                let is_command = self.commands.contains(&result.case);
                if status.is_failure() || (is_command && status == Status::Pass) {
                    self.print_text(device, result);
                }
                Ok(())
            }
            ResultFormat::Json {
                ignores_closed_stdout,
            } => match self.print_json(device, result) {
                Err(error) if ignores_closed_stdout && output::is_broken_pipe(&error) => Ok(()),
                print_result => print_result,
            },
        }
    }

    /// Nobody knew of the test when the bar got its length.
    fn test_finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        self.bar.inc_length(1);
        self.case_finished(device, result)
    }
}

/// One line of `run --json`.
#[derive(Serialize)]
struct ResultLine<'a> {
    case: &'a CaseId,
    status: Status,
    phase: Option<Phase>,
    #[serde(flatten)]
    device_names: DeviceNames,
    seconds: f64,
    message: &'a str,
    revision: &'a Revision,
    error: Option<&'a str>,
    signal: Option<&'a str>,
    attempts: usize,
    flaky: bool,
    lockup: Option<Lockup>,
    /// Only an application has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<&'a Activity>,
}

impl<'a> ResultLine<'a> {
    fn new(device: &Device, result: &'a CaseResult) -> Self {
        let outcome = &result.outcome;
        Self {
            case: &result.case,
            status: outcome.status,
            phase: outcome.phase,
            device_names: DeviceNames::of(&device.stack),
            seconds: outcome.seconds.unwrap_or_default(),
            message: outcome.message.as_deref().unwrap_or_default(),
            revision: &result.revision,
            error: outcome.error.as_deref(),
            signal: outcome.signal.as_deref(),
            // The result lists only the attempts before the last.
            attempts: result.attempts.len() + 1,
            flaky: result.is_flake(),
            lockup: result.lockup,
            activity: outcome.activity.as_deref(),
        }
    }
}
