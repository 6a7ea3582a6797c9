//! What `run` shows while it runs: a bar on a terminal, each failure, and JSON Lines if asked.

use std::{io, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::devices::Naming;
use crate::{
    agent::runner::Track,
    cli::output,
    model::{Case, CaseId, CaseResult, Lockup, Phase, Revision, Status},
};

pub struct Progress {
    bar: ProgressBar,
    devices: Vec<(String, Naming)>,
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    case: &'a CaseId,
    status: Status,
    phase: Option<Phase>,
    #[serde(flatten)]
    naming: &'a Naming,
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
    pub fn new(tracks: &[Track], cases: usize, json: bool) -> Self {
        let devices = tracks.iter().map(|it| (it.device.to_string(), Naming::of(&it.device.stack)));
        let bar =
            bar((tracks.len() * cases) as u64, "{elapsed:>4} {bar:30.cyan} {pos}/{len} {wide_msg}");
        Self { bar, devices: devices.collect(), json }
    }

    pub fn starting(&self, case: &Case) {
        self.bar.set_message(output::printable(case.id().as_str()));
    }

    pub fn finished(&self, track: usize, result: &CaseResult) -> io::Result<()> {
        let (CaseResult { case, revision, outcome, lockup, .. }, (name, naming)) =
            (result, &self.devices[track]);
        let (status, message) = (outcome.status, outcome.message.as_deref().unwrap_or_default());
        self.bar.inc(1);
        if self.json {
            let line = Line {
                case,
                status,
                phase: outcome.phase,
                naming,
                seconds: outcome.seconds.unwrap_or_default(),
                message,
                revision,
                error: outcome.error.as_deref(),
                signal: outcome.signal.as_deref(),
                attempts: result.attempts.len() + 1,
                flaky: result.is_flake(),
                lockup: *lockup,
            };
            return self.bar.suspend(|| output::json(&line));
        }
        // A device that can run nothing is told of once, in the summary.
        let blocked_alone =
            status == Status::Blocked && (outcome.seconds.is_some() || lockup.is_some());
        if status.is_failure() || blocked_alone {
            let device = if self.devices.len() > 1 { format!("  [{name}]") } else { String::new() };
            let text = output::printable(&format!("{case}{device}\n        {message}"));
            self.bar.suspend(|| output::note(format_args!("{} {text}", output::status(status))));
        }
        Ok(())
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}
