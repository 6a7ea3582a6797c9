//! Applies the gate of `--fail-on` to every result of a run.

use std::collections::HashSet;

use anyhow::Result;

use super::run::RunRecord;
use crate::{
    agent::protocol::application::NO_C_TOOLS,
    analysis::{
        History,
        queries::gate::{Gate, GateFinding, GateHistory, GateResult},
    },
    corpus::{self, KnownFault},
    model::{CaseId, Status},
    store::Store,
};

/// The results that do not clear the gate. A case is listed once for each such device.
#[derive(Default)]
pub struct GateReport<'a> {
    /// These failed in the way that the gate looks for, and are not marked as known.
    pub found: Vec<&'a CaseId>,
    /// These were blocked, so nobody knows whether they pass.
    pub unjudged: Vec<&'a CaseId>,
    /// A suite has these tests in other runs, but failed before it got to them.
    pub unreached_tests: Vec<CaseId>,
}

impl<'a> GateReport<'a> {
    pub fn new(
        gate: Gate,
        record: &'a RunRecord,
        known_faults: &[KnownFault],
        store: &Store,
    ) -> Result<Self> {
        let history_after = store.history()?;
        let mut report = Self::default();
        for device_run in &record.device_runs {
            let history = GateHistory {
                before_run: &record.history_before,
                after_run: &history_after,
                stack: store.find_stack(&device_run.device.stack)?,
            };
            let device_name = device_run.device.to_string();
            for result in &device_run.results {
                if result.status.is_failure() {
                    let unreached = unreached_tests(result, &device_run.results, &history_after);
                    report.unreached_tests.extend(unreached);
                }
                let is_known = |fault: &KnownFault| fault.covers(&result.case, &device_name);
                if result.status.is_failure() && known_faults.iter().any(is_known) {
                    continue;
                }
                if is_explained_by_its_tests(result, &device_run.results) {
                    continue;
                }
                match gate.judge(result, &history) {
                    GateFinding::Clear => {}
                    GateFinding::Found => report.found.push(&result.case),
                    GateFinding::Unjudged if is_builtin_without_c_tools(result) => {}
                    GateFinding::Unjudged => report.unjudged.push(&result.case),
                }
            }
        }
        Ok(report)
    }
}

/// A suite fails whenever a test does. The gate looks at that test, which may be a known fault.
fn is_explained_by_its_tests(command: &GateResult, results: &[GateResult]) -> bool {
    let is_failed_test = |result: &GateResult| {
        result.status.is_failure()
            && result.revision == command.revision
            && result.case.is_under(&command.case)
    };
    command.status == Status::Fail && results.iter().any(is_failed_test)
}

/// Returns the tests that this revision of a command has in the history, but not in `results`.
fn unreached_tests(command: &GateResult, results: &[GateResult], history: &History) -> Vec<CaseId> {
    let reported: HashSet<&CaseId> = results.iter().map(|result| &result.case).collect();
    let is_test = |case: &CaseId| case.is_under(&command.case);
    // A suite without a report has failed as a whole, and the gate judges it so.
    if !reported.iter().copied().any(is_test) {
        return Vec::new();
    }
    history
        .columns()
        .flat_map(|column| column.cells())
        .filter(|cell| cell.revision == command.revision && is_test(&cell.case))
        .filter(|cell| !reported.contains(&cell.case))
        .map(|cell| cell.case.clone())
        .collect()
}

/// A machine needs no compiler to gate on the corpus. For a program of the user's own, it does.
fn is_builtin_without_c_tools(result: &GateResult) -> bool {
    let message = result.message.as_deref().unwrap_or_default();
    message.starts_with(NO_C_TOOLS)
        && corpus::builtin_source(&result.case)
            .is_some_and(|source| source.revision == result.revision)
}
