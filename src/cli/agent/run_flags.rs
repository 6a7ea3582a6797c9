//! Defines the flags that `run` and `exec` share, and the recorded run that both make.

use std::num::NonZero;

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
    cli::{Exit, options::DatabaseFlags},
    corpus::Project,
    model::Case,
};

#[derive(Args)]
pub struct RunFlags {
    #[command(flatten)]
    database: DatabaseFlags,

    /// Work on up to N cases at once.
    ///
    /// Each GPU gets this many workers, and all CPU devices together get this many. A GPU's workers
    /// build side by side, and take turns to launch. By default there is one for each core, but for
    /// a GPU at most 16, and at most one for each 2 GiB of its memory.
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

    #[command(flatten)]
    drivers: DriverFlags,
}

impl RunFlags {
    pub fn settings(&self) -> RunSettings {
        RunSettings {
            max_parallel_cases: self.jobs,
            timeout: self.drivers.timeout,
            always_fresh_worker: self.fresh,
            ..RunSettings::default()
        }
    }

    pub fn run_cases(
        &self,
        cases: &[Case],
        settings: RunSettings,
        project: Option<&Project>,
    ) -> Result<Exit> {
        self.recording.with_service(&self.database, |service| {
            self.run_in(service, cases, settings, project)
        })
    }

    fn run_in(
        &self,
        service: &Service,
        cases: &[Case],
        settings: RunSettings,
        project: Option<&Project>,
    ) -> Result<Exit> {
        let selected = match project {
            Some(project) => self
                .drivers
                .select_with_variables(project.variables.clone())?,
            None => self.drivers.select()?,
        };
        let request = RunRequest {
            devices: &selected.devices(),
            cases,
            lockup_policy: self.lockups.policy(),
            settings,
            only_if_changed: self.if_changed,
            find_workarounds: false,
        };

        let display = RunDisplay::new(cases, self.result_format());
        let run_result = service.run(&request, &display);
        display.clear();
        let record = run_result?;

        summary::print(&service.store, &record, cases)?;
        let known_faults = project.map_or(&[][..], |project| &project.known_faults);
        match self.fail_on {
            Some(fail_on) => fail_on.exit_status(
                &service.store,
                &record,
                known_faults,
                &selected.failed_drivers,
            ),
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
