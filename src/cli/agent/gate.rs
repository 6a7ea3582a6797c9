//! Defines the values of `--fail-on`, and turns what the gate finds into the exit status.

use anyhow::{Result, bail};
use clap::ValueEnum;
use itertools::Itertools;

use super::wording::short_list;
use crate::{
    agent::service::{GateReport, RunRecord},
    analysis::queries::gate::Gate,
    cli::{Exit, output},
    corpus::KnownFault,
    model::CaseId,
    store::Store,
    text,
};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    /// A failure of a case that passed before, on this version or an earlier one
    Regression,
    /// Any fail, hang or crash
    Failure,
}

impl FailOn {
    /// Returns an error where the run lacks a verdict, so that CI gets no false all-clear.
    ///
    /// `failed_drivers` are those that were to run the cases, and gave no device.
    pub fn exit_status(
        self,
        store: &Store,
        record: &RunRecord,
        known_faults: &[KnownFault],
        failed_drivers: &[String],
    ) -> Result<Exit> {
        let (gate, noun) = match self {
            Self::Regression => (Gate::Regression, "regression"),
            Self::Failure => (Gate::Failure, "failure"),
        };
        let report = GateReport::new(gate, record, known_faults, store)?;

        if !report.found.is_empty() {
            let count = text::count(report.found.len(), noun);
            let cases = list_each_once(&report.found);
            let message = format!("\n{count} not marked as known: {cases}");
            output::note(output::printable(&message));
            return Ok(Exit::FailOnMatched);
        }

        let mut device_runs = record.device_runs.iter();
        if device_runs.any(|run| run.startup_failure.is_some()) {
            bail!("a driver could not run the cases, so --fail-on has nothing to go by");
        }
        if !failed_drivers.is_empty() {
            let drivers = short_list(failed_drivers);
            bail!("--fail-on has nothing to go by for {drivers}, which gave no device");
        }
        if !report.unjudged.is_empty() {
            let cases = list_each_once(&report.unjudged);
            bail!("--fail-on has no verdict to go by for what was blocked: {cases}");
        }
        if !report.unreached_tests.is_empty() {
            let tests = list_each_once(&report.unreached_tests.iter().collect_vec());
            bail!("--fail-on has no verdict on tests that a failing suite did not get to: {tests}");
        }
        Ok(Exit::Done)
    }
}

fn list_each_once(cases: &[&CaseId]) -> String {
    short_list(&cases.iter().sorted().dedup().collect_vec())
}
