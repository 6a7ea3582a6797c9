//! Tries a case on one version of a driver, which is installed first if need be.

use std::{slice, sync::Arc};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::{
    agent::{
        bisecting::{
            records::{self, Setting},
            search::Verdict,
        },
        drivers::{Device, installed, release::Release},
        installing::{Installer, LeftTheMirror, Unusable, unusable},
        running::{lockup_policy::LockupPolicy, runner::RunSettings},
        service::{DeviceRun, RunListener, RunRequest, Service},
    },
    analysis::{Cell, Column, Standing},
    cli::{
        agent::driver_flags::{DriverChoice, DriverFlags},
        output,
    },
    model::{Case, CaseResult, Status},
};

/// How many more times a version is run after its first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repeats {
    None = 0,
    OfABound = 2,
    /// So many steady results outweigh a flake that comes every second run.
    NearAFlake = 5,
}

pub struct Version {
    /// These are the builds of one version. The first that works is used, and is then moved first.
    builds: Vec<Release>,
    pub is_installed: bool,
    /// Its verdict is from the history, and it has not run now.
    pub is_recorded: bool,
    repeats: Repeats,
    pub state: State,
}

pub enum State {
    Untried,
    /// No build works on this machine, for this reason.
    Unusable(String),
    Tried {
        column: Arc<Column>,
        cell: Box<Cell>,
        message: Option<String>,
    },
}

impl Version {
    /// The releases must be sorted.
    pub fn all_of(releases: Vec<Release>) -> Vec<Self> {
        let installed = installed::releases();
        let by_version = releases.chunk_by(|a, b| a.upstream_version() == b.upstream_version());
        let version_of = |builds: &[Release]| Self {
            builds: builds
                .iter()
                .cloned()
                .sorted_by_key(|build| !installed.contains(build))
                .collect(),
            is_installed: builds.iter().any(|build| installed.contains(build)),
            is_recorded: false,
            repeats: Repeats::None,
            state: State::Untried,
        };
        by_version.map(version_of).collect()
    }

    pub fn release(&self) -> &Release {
        &self.builds[0]
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match &self.state {
            State::Untried => None,
            State::Unusable(_) => Some(Verdict::Missing),
            State::Tried { cell, .. } => Some(match cell.standing() {
                Standing::Good | Standing::TurnedGood => Verdict::Good,
                Standing::Bad | Standing::TurnedBad => Verdict::Bad,
                Standing::Flaky => Verdict::Flaky,
                Standing::Unknown => Verdict::Missing,
            }),
        }
    }

    /// A recorded verdict is taken as it is, unless another version is flaky.
    pub fn lacks(&self, repeats: Repeats) -> bool {
        self.repeats < repeats && (!self.is_recorded || repeats == Repeats::NearAFlake)
    }

    pub fn reason_for_block(&self) -> Option<&str> {
        match &self.state {
            State::Tried { cell, message, .. } if cell.shown_result().status == Status::Blocked => {
                message.as_deref()
            }
            _ => None,
        }
    }

    fn show(&self, remark: &str) {
        let (word, message) = match &self.state {
            State::Untried => return,
            State::Unusable(reason) => ("unusable", Some(reason.as_str())),
            State::Tried { cell, message, .. } => (cell.status_word(), message.as_deref()),
        };
        let mut line = format!("{word:<8} {}{remark}", self.release());
        if let Some(message) = message.filter(|_| word != "pass") {
            line += &format!("\n         {message}");
        }
        output::note(output::printable(&line));
    }
}

pub struct Trials<'a> {
    pub service: &'a Service,
    pub installer: Installer<'a>,
    pub flags: &'a DriverFlags,
    pub lockup_policy: LockupPolicy,
    pub case: &'a Case,
}

/// A version's line is printed once its runs are over.
struct Quiet;

impl RunListener for Quiet {
    fn case_finished(&self, _: &Device, _: &CaseResult) -> Result<()> {
        Ok(())
    }
}

impl Trials<'_> {
    /// Takes a steady verdict from the history. Any other result may come out differently now.
    pub fn take_recorded(&self, version: &mut Version) -> Result<()> {
        if !self.flags.device_filters.is_empty() {
            return Ok(());
        }
        let store = &self.service.store;
        let setting = Setting {
            machine: &self.service.machine,
            variables: self.flags.variables(),
            label: self.flags.label.as_deref(),
        };
        let found = records::find(
            store,
            &*store.history()?,
            &setting,
            version.release(),
            self.case,
        )?;
        version.state = found
            .and_then(|column| self.state_in(column, None))
            .unwrap_or(State::Untried);
        if matches!(version.verdict(), Some(Verdict::Good | Verdict::Bad)) {
            version.is_recorded = true;
            version.show(", as recorded before");
        } else {
            version.state = State::Untried;
        }
        Ok(())
    }

    /// A cell keeps the message of a failure, but not that of a skip or a block.
    fn state_in(&self, column: Arc<Column>, message: Option<String>) -> Option<State> {
        let cell = column.cell_of_revision(self.case.id(), self.case.revision())?;
        Some(State::Tried {
            cell: Box::new(cell.clone()),
            message: message.or(cell.message.as_deref().map(String::from)),
            column,
        })
    }

    pub fn try_version(&mut self, version: &mut Version) -> Result<()> {
        self.run(version, 1)?;
        if version.verdict() == Some(Verdict::Flaky) {
            return self.repeat(version, Repeats::NearAFlake);
        }
        version.show("");
        Ok(())
    }

    pub fn repeat(&mut self, version: &mut Version, repeats: Repeats) -> Result<()> {
        self.run(version, repeats as u32)?;
        version.repeats = repeats;
        version.is_recorded = false;
        if let State::Tried { cell, .. } = &version.state {
            let run_count = cell.passes + cell.failures;
            version.show(&format!(
                ", with a failure in {} of {run_count} runs",
                cell.failures + cell.flakes
            ));
        }
        Ok(())
    }

    fn run(&mut self, version: &mut Version, run_count: u32) -> Result<()> {
        let Some(device) = self.device_of(version)? else {
            return Ok(());
        };
        for _ in 0..run_count {
            version.state = self.run_once(&device)?;
        }
        Ok(())
    }

    /// Returns `None`, and marks the version as unusable, if none of its builds works here.
    fn device_of(&mut self, version: &mut Version) -> Result<Option<Device>> {
        for (index, build) in version.builds.clone().iter().enumerate() {
            if let Some(flaw) = unusable::recall(build) {
                version.state = State::Unusable(flaw);
                continue;
            }
            if let State::Unusable(_) = version.state {
                output::note(format_args!(
                    "{} does not work here, so {build} takes its place",
                    version.release()
                ));
            }
            let reason = match self.installer.obtain(&build.into()) {
                Ok(_) => {
                    version.builds.swap(0, index);
                    let flags = self.flags.for_driver(DriverChoice::Release(build.into()));
                    match flags.discover()? {
                        discovery if discovery.devices.is_empty() => discovery.warnings.join("; "),
                        _ => return flags.only_device().map(Some),
                    }
                }
                Err(error) if error.is::<LeftTheMirror>() => format!("{error:#}"),
                Err(error) => error.downcast::<Unusable>()?.flaw,
            };
            version.state = State::Unusable(reason);
        }
        Ok(None)
    }

    fn run_once(&self, device: &Device) -> Result<State> {
        let request = RunRequest {
            devices: slice::from_ref(device),
            cases: slice::from_ref(self.case),
            lockup_policy: self.lockup_policy,
            settings: RunSettings {
                timeout: self.flags.timeout,
                ..RunSettings::default()
            },
            only_if_changed: false,
            find_workarounds: false,
        };
        let DeviceRun {
            run_id, results, ..
        } = self.service.run(&request, &Quiet)?.device_runs.remove(0);
        let message = results.into_iter().next().and_then(|result| result.message);

        let store = &self.service.store;
        let run = store.run_by_id(&run_id.context("nothing was run")?)?;
        let stack = run.context("the run was not stored")?.stack_no;
        let column = store
            .history()?
            .columns()
            .find(|column| column.no == stack)
            .cloned();
        column
            .and_then(|column| self.state_in(column, message))
            .context("the run has no result")
    }
}
