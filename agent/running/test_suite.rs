//! Runs a command that writes JUnit XML, and makes a result of each of its tests.

use std::{fs, path::Path, time::SystemTime};

use anyhow::{Result, ensure};

use super::session::Session;
use crate::{
    agent::{
        interrupt::Interrupted,
        judging::{
            self,
            test_suite::{SuiteAttempt, TestOutcomes},
        },
    },
    import::junit,
    model::{Case, CaseResult, limits},
};

pub struct SuiteResults {
    pub command: CaseResult,
    pub tests: Vec<CaseResult>,
}

/// Runs the whole suite a second time if anything fails. `report` is the file that it writes.
pub fn run(session: &mut Session, case: &Case, report: &Path) -> Result<SuiteResults, Interrupted> {
    let mut last = attempt(session, case, report)?;
    let mut first = None;
    if !judging::is_final_attempt(&last.command, &[]) {
        session.discard_worker();
        first = Some(last);
        last = attempt(session, case, report)?;
    }

    let result = |id, outcome| CaseResult::new(id, case.revision().clone(), outcome);
    let command = CaseResult {
        attempts: first.iter().map(|first| first.command.clone()).collect(),
        ..result(case.id().clone(), last.command.outcome.clone())
    };
    let tests = last
        .test_verdicts(first)
        .into_iter()
        .map(|test| CaseResult {
            attempts: Vec::from_iter(test.other_attempt),
            ..result(case.id().of_test(&test.name), test.outcome)
        })
        .collect();
    Ok(SuiteResults { command, tests })
}

fn attempt(session: &mut Session, case: &Case, report: &Path) -> Result<SuiteAttempt, Interrupted> {
    // An old report is told by its time. To delete it would cost a user who names the wrong file.
    let modified_before = modification_time(report);
    let command = session.attempt(&case.plan)?.attempt;

    let modified_now = modification_time(report);
    let tests = if modified_now.is_none() || modified_now == modified_before {
        Err(format!("it did not write {}", report.display()))
    } else {
        read_tests(report).map_err(|error| format!("{} is of no use: {error}", report.display()))
    };
    let application = case.plan.application.as_ref();
    let application = application.expect("only a command has a report");
    Ok(SuiteAttempt::new(command, tests, application))
}

fn modification_time(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

fn read_tests(report: &Path) -> Result<TestOutcomes> {
    ensure!(
        fs::metadata(report)?.len() <= limits::IMPORTED_DOCUMENT as u64,
        "it is larger than the limit of {}",
        limits::describe_size(limits::IMPORTED_DOCUMENT)
    );
    let tests = junit::read(&fs::read(report)?)?.tests.into_iter();
    Ok(tests.map(|test| (test.name, test.outcome)).collect())
}
