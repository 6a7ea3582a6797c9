//! `--fail-on`, and the exit status that it gives.

use anyhow::{Result, bail};
use clap::ValueEnum;
use itertools::Itertools;

use crate::{
    agent::service::RunRecord,
    analysis::queries::gate::{Gate, GateFinding, GateHistory},
    cli::{Exit, output},
    model::CaseId,
    store::Store,
    text,
};

/// How many cases a message names.
const NAMED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    /// A failure of a case that passed before, on this version or an earlier one
    Regression,
    /// Any fail, hang or crash
    Failure,
}

impl FailOn {
    /// `lost_drivers` are those that were to run the cases, and gave no device.
    pub fn exit(self, store: &Store, record: &RunRecord, lost_drivers: &[String]) -> Result<Exit> {
        let (gate, noun) = match self {
            Self::Regression => (Gate::Regression, "regression"),
            Self::Failure => (Gate::Failure, "failure"),
        };
        let after_run = store.history()?;
        let mut found = Vec::new();
        let mut unjudged = Vec::new();
        for run in &record.devices {
            let stack = store.stack_no(&run.device.stack)?;
            let background = GateHistory {
                before_run: &record.before,
                after_run: &after_run,
                stack,
            };
            for verdict in &run.verdicts {
                match gate.judge(verdict, &background) {
                    GateFinding::Clear => {}
                    GateFinding::Found => found.push(&verdict.case),
                    GateFinding::Unjudged => unjudged.push(&verdict.case),
                }
            }
        }

        if !found.is_empty() {
            let count = text::count(found.len(), noun);
            let cases = text::some_of(&distinct(found), NAMED);
            output::note(output::printable(&format!(
                "\n{count} not marked as known: {cases}"
            )));
            return Ok(Exit::Found);
        }
        if record.devices.iter().any(|run| run.broken.is_some()) {
            bail!("a driver could not run the cases, so --fail-on has nothing to go by");
        }
        if !lost_drivers.is_empty() {
            let drivers = text::some_of(lost_drivers, NAMED);
            bail!("--fail-on has nothing to go by for {drivers}, which gave no device");
        }
        if !unjudged.is_empty() {
            let cases = text::some_of(&distinct(unjudged), NAMED);
            bail!("--fail-on has no verdict to go by for what was blocked: {cases}");
        }
        Ok(Exit::Done)
    }
}

fn distinct(cases: Vec<&CaseId>) -> Vec<&CaseId> {
    cases.into_iter().sorted().dedup().collect()
}
