//! `workaround`

use std::{num::NonZero, path::PathBuf};

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{devices::Naming, drivers::Drivers, lockups::Lockups, reporting::Reporting};
use crate::{
    agent::{
        drivers::Device,
        running::runner::RunSettings,
        service::{RunListener, RunRequest},
    },
    cli::{Exit, options::Database, output, selection},
    model::{CaseId, CaseResult, Status, Workaround},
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
    #[command(flatten)]
    lockups: Lockups,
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
        let cases = self
            .cases
            .iter()
            .map(|name| selection::one(name, &self.database));
        let cases: Vec<_> = cases.try_collect()?;
        let cases = crate::corpus::merge(
            cases
                .into_iter()
                .unique_by(|it| (it.id().clone(), it.revision().clone())),
        )?;
        self.reporting.with_service(&self.database, |service| {
            // A workaround counts only if it passes in time, so nothing else is to slow it down.
            let jobs = Some(NonZero::<usize>::MIN);
            let order = RunRequest {
                devices: &self.drivers.find()?,
                cases: &cases,
                daring: self.lockups.daring(),
                pace: RunSettings {
                    jobs,
                    timeout: self.drivers.timeout,
                    ..RunSettings::default()
                },
                if_changed: false,
                find_workarounds: true,
            };
            service.run(&order, &self).map(|_| Exit::Done)
        })
    }
}

impl RunListener for Workarounds {
    fn finished(&self, device: &Device, result: &CaseResult) -> Result<()> {
        let (
            CaseResult {
                case,
                outcome,
                workarounds,
                ..
            },
            status,
        ) = (result, result.outcome.status);
        if self.json {
            return Ok(output::json(&Line {
                case,
                status,
                naming: Naming::of(&device.stack),
                workarounds,
            })?);
        }
        let reason = outcome.message.as_ref().filter(|_| !status.is_verdict());
        let reason = reason
            .map(|reason| format!("\n  {reason}"))
            .unwrap_or_default();
        let found = match workarounds.as_slice() {
            _ if status == Status::Pass => "\n  it needs no workaround".into(),
            [] if status == Status::Blocked || outcome.seconds.is_none() => String::new(),
            [] => "\n  no workaround was found".into(),
            all => all
                .iter()
                .map(|it| format!("\n  passes with {} ({})", it.change(), it.name))
                .collect::<String>(),
        };
        Ok(output::line(output::printable(&format!(
            "{case}, {device}: {status}{reason}{found}"
        )))?)
    }
}
