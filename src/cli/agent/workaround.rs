//! `workaround`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{devices::Naming, drivers::Drivers, reporting::Reporting, summary};
use crate::{
    agent::{
        confirm,
        discovery::Device,
        investigate::workaround,
        lockup::Daring,
        recorder::{self, Recorder},
        recovery,
        schedule::schedule,
        session::{Health, Session},
    },
    cli::{Exit, options::Database, output, selection},
    model::{Case, CaseId, CaseResult, Status, Workaround},
    store::Store,
};

#[derive(Args)]
pub struct Workarounds {
    /// Case files, or ids of built-in or recorded cases
    #[arg(value_name = "CASE", required = true)]
    cases: Vec<PathBuf>,
    #[command(flatten)]
    database: Database,
    /// Print a JSON line for each case and device
    #[arg(long)]
    json: bool,
    /// On a GPU, also try cases tagged locks-machine or undefined
    #[arg(long)]
    allow_lockups: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    drivers: Drivers,
}

#[derive(Serialize)]
struct Line<'a> {
    case: &'a CaseId,
    status: Status,
    #[serde(flatten)]
    naming: Naming,
    workarounds: &'a [Workaround],
}

impl Workarounds {
    pub fn run(self) -> Result<Exit> {
        let store = Store::open(&self.database.path()?)?;
        let cases = self
            .cases
            .iter()
            .map(|name| selection::one(name, &self.database))
            .collect::<Result<Vec<_>>>()?;
        summary::recovered(&recovery::recover(&store)?);
        let devices = self.drivers.find()?;
        self.reporting.with_uploader(&store, |uploader| {
            let runs = devices
                .iter()
                .map(|it| (recorder::new_run(it, &self.reporting.machine()), it.is_gpu()));
            let recorder = Recorder::open(&store, uploader, runs.collect())?;
            let tried = devices
                .iter()
                .enumerate()
                .try_for_each(|it| self.try_on(it, &cases, &store, &recorder));
            recorder.finish().and(tried)
        })?;
        Ok(Exit::Done)
    }

    fn try_on(
        &self,
        (track, device): (usize, &Device),
        cases: &[Case],
        store: &Store,
        recorder: &Recorder,
    ) -> Result<()> {
        let daring = Daring { tagged: self.allow_lockups, blamed: false };
        let schedule = schedule(store, &*store.history()?, device, cases, daring)?;
        schedule.withheld.iter().try_for_each(|(_, result)| self.print(device, result))?;
        let health = Health::default();
        let mut session = Session::new(device, &health, self.drivers.timeout);
        for job in schedule.jobs {
            recorder.starting(track, &job)?;
            let mut result = confirm::alone(&mut session, job.case, &job.case.plan)?;
            if result.outcome.status.is_failure() {
                result.workarounds = workaround::find(&mut session, device, job.case)?;
            }
            recorder.finished(track, job.case, result.clone())?;
            self.print(device, &result)?;
        }
        Ok(())
    }

    fn print(&self, device: &Device, result: &CaseResult) -> Result<()> {
        let (CaseResult { case, outcome, workarounds, .. }, status) =
            (result, result.outcome.status);
        if self.json {
            return Ok(output::json(&Line {
                case,
                status,
                naming: Naming::of(&device.stack),
                workarounds,
            })?);
        }
        let found = match workarounds.as_slice() {
            _ if status == Status::Pass => "\n  it needs no workaround".into(),
            _ if !status.is_failure() => {
                format!("\n  {}", outcome.message.as_deref().unwrap_or_default())
            }
            [] => "\n  no workaround was found".into(),
            all => all
                .iter()
                .map(|it| format!("\n  passes with {} ({})", it.change(), it.name))
                .collect::<String>(),
        };
        Ok(output::line(output::printable(&format!("{case}, {device}: {status}{found}")))?)
    }
}
