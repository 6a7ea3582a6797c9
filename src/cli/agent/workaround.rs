//! Defines `clmatrix workaround`, which looks for settings under which a failing case passes.

use std::{num::NonZero, path::PathBuf};

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{
    driver_flags::DriverFlags, lockup_flags::LockupFlags, recording_flags::RecordingFlags,
    wording::DeviceNames,
};
use crate::{
    agent::{
        drivers::Device,
        running::runner::RunSettings,
        service::{RunListener, RunRequest},
    },
    cli::{Exit, options::DatabaseFlags, output, selection},
    corpus,
    model::{Case, CaseId, CaseResult, Status, Workaround},
};

const EXAMPLES: &str = "\
Example:
  clmatrix workaround blur.cl --device gpu  Look for settings under which blur.cl passes on the GPU";

/// Look for build options and variables under which a failing case passes.
///
/// Each case first runs as it is. If it fails or is skipped, it is tried with -cl-opt-disable, with
/// each -cl-std, with the workarounds that the case itself lists, and with the switches that are
/// known for the driver.
///
/// A workaround counts if the case passes twice with it, each time in a new process. It is recorded
/// with the result, so the dashboard and `clmatrix report` show it.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct WorkaroundCommand {
    /// The case files to try, or the ids of built-in or recorded cases.
    #[arg(value_name = "CASE", required = true)]
    cases: Vec<PathBuf>,

    #[command(flatten)]
    database: DatabaseFlags,

    /// Print one line of JSON for each case and device.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    recording: RecordingFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl WorkaroundCommand {
    pub fn run(self) -> Result<Exit> {
        let cases = self.load_cases()?;
        self.recording.with_service(&self.database, |service| {
            let request = RunRequest {
                devices: &self.drivers.devices()?,
                cases: &cases,
                lockup_policy: self.lockups.policy(),
                settings: RunSettings {
                    // A workaround counts only if it passes in time, so nothing may slow it down.
                    max_parallel_cases: NonZero::new(1),
                    timeout: self.drivers.timeout,
                    ..RunSettings::default()
                },
                only_if_changed: false,
                find_workarounds: true,
            };
            service.run(&request, &ResultPrinter { as_json: self.json })?;
            Ok(Exit::Done)
        })
    }

    /// A case that is named twice is loaded once. Two different cases with one id are an error.
    fn load_cases(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for name in &self.cases {
            cases.push(selection::load_kernel_case(name, &self.database, "")?);
        }
        let distinct_cases = cases
            .into_iter()
            .unique_by(|case| (case.id().clone(), case.revision().clone()));
        Ok(corpus::merge_cases(distinct_cases)?)
    }
}

struct ResultPrinter {
    as_json: bool,
}

/// One line of `workaround --json`.
#[derive(Serialize)]
struct WorkaroundLine<'a> {
    case: &'a CaseId,
    status: Status,
    #[serde(flatten)]
    device_names: DeviceNames,
    workarounds: &'a [Workaround],
}

impl RunListener for ResultPrinter {
    fn case_finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        if self.as_json {
            output::json(&WorkaroundLine {
                case: &result.case,
                status: result.outcome.status,
                device_names: DeviceNames::of(&device.stack),
                workarounds: &result.workarounds,
            })?;
        } else {
            output::line(output::printable(&describe_result(device, result)))?;
        }
        Ok(())
    }
}

fn describe_result(device: &Device, result: &CaseResult) -> String {
    let outcome = &result.outcome;
    let status = outcome.status;
    let mut lines = vec![format!("{}, {device}: {status}", result.case)];

    if !status.is_verdict()
        && let Some(reason) = &outcome.message
    {
        lines.push(reason.clone());
    }

    // Only a case that reached a worker has a time.
    let has_run = status != Status::Blocked && outcome.seconds.is_some();
    if status == Status::Pass {
        lines.push("it needs no workaround".into());
    } else if has_run && result.workarounds.is_empty() {
        lines.push("no workaround was found".into());
    }

    for workaround in &result.workarounds {
        let change = workaround.describe_change();
        lines.push(format!("passes with {change} ({})", workaround.name));
    }
    lines.join("\n  ")
}
