//! Defines `clmatrix run`, which runs cases and records their results.

use std::{num::NonZero, path::PathBuf};

use anyhow::Result;
use clap::Args;

use super::{
    driver_flags::DriverFlags,
    gate::FailOn,
    lockup_flags::LockupFlags,
    progress::{ResultFormat, RunDisplay},
    recording_flags::RecordingFlags,
    summary,
};
use crate::{
    agent::{
        running::runner::RunSettings,
        service::{RunRequest, Service},
    },
    cli::{Exit, options::DatabaseFlags, selection::SelectionFlags},
    model::Case,
};

const EXAMPLES: &str = "\
Examples:
  clmatrix run                                Run the built-in cases on every installed driver
  clmatrix run 'printf/*' --device gpu        Run some of them, on the GPUs only
  clmatrix run --icd old.icd --icd new.icd    Run them on two versions of a driver
  clmatrix run my-cases --fail-on regression  Run your own cases, and fail CI if one broke";

/// Run cases on this machine's drivers, and record the verdicts.
///
/// With no arguments, every built-in case runs on every installed driver. Run it again after each
/// change of driver: the summary then says which cases broke and which were fixed.
///
/// Each case ends as pass, fail, hang or crash. It is a skip if the device lacks what it needs, and
/// blocked if the case or the machine may be at fault. A failure counts only if it happens again in
/// a new process.
///
/// Failing cases do not change the exit status unless you give --fail-on. Ctrl-C keeps the results
/// so far.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct RunCommand {
    #[command(flatten)]
    database: DatabaseFlags,

    /// Run up to N cases at once.
    ///
    /// Each GPU runs this many, and all CPU devices together run this many. By default, each GPU
    /// runs one case at a time, and the CPU devices share one for each core.
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    /// Print each result to stdout, as one line of JSON for each case and device.
    #[arg(long)]
    json: bool,

    /// Exit with 1 if this run has a regression, or any failure.
    ///
    /// Use this in CI. A fault that you have marked with `clmatrix ticket --known` does not count.
    /// If nothing was found but a case was blocked or a driver did not work, the exit status is 2.
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<FailOn>,

    /// Leave a device alone unless its stack or the cases have changed.
    ///
    /// Use this to run clmatrix from a timer. For a device that is left alone, --fail-on goes by the
    /// last recorded results.
    #[arg(long)]
    if_changed: bool,

    #[command(flatten)]
    recording: RecordingFlags,

    #[command(flatten)]
    lockups: LockupFlags,

    /// Start a new process for every case.
    ///
    /// This is slower, but no case can affect the next. By default, a process is reused from case to
    /// case.
    #[arg(long)]
    fresh: bool,

    /// Keep the files that a driver writes to its working folder.
    ///
    /// Each case then runs in a new process, in FOLDER/device-N/CASE. Use --env to set the variable
    /// that makes your driver dump its files.
    #[arg(long, value_name = "FOLDER")]
    dumps: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl RunCommand {
    pub fn run(self) -> Result<Exit> {
        let cases = self.selection.load()?;
        self.recording
            .with_service(&self.database, |service| self.run_cases(service, &cases))
    }

    fn run_cases(&self, service: &Service, cases: &[Case]) -> Result<Exit> {
        let selected = self.drivers.select()?;
        let request = RunRequest {
            devices: &selected.devices(),
            cases,
            lockup_policy: self.lockups.policy(),
            settings: RunSettings {
                max_parallel_cases: self.jobs,
                timeout: self.drivers.timeout,
                always_fresh_worker: self.fresh,
                dumps_folder: self.dumps.clone(),
            },
            only_if_changed: self.if_changed,
            find_workarounds: false,
        };

        let display = RunDisplay::new(cases.len(), self.result_format());
        let run_result = service.run(&request, &display);
        display.clear();
        let record = run_result?;

        summary::print(&service.store, &record, cases)?;
        match self.fail_on {
            Some(fail_on) => fail_on.exit_status(&service.store, &record, &selected.failed_drivers),
            None => Ok(Exit::Done),
        }
    }

    fn result_format(&self) -> ResultFormat {
        if !self.json {
            return ResultFormat::FailuresAsText;
        }
        ResultFormat::Json {
            // A gate needs every result, whether or not anybody reads them.
            ignores_closed_stdout: self.fail_on.is_some(),
        }
    }
}
