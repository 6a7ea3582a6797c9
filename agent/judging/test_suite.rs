//! Judges a command that reports on its tests: the command as a whole, and then each test.
//!
//! A test is held to the rules of any case. Its pass needs a driver that did work, and its failure
//! counts only if it comes again.

use std::collections::BTreeMap;

use super::application::has_done_required_work;
use crate::{
    model::{Attempt, Outcome, Phase, Status, plan::Application},
    text,
};

const MAX_NAMED_TESTS: usize = 3;

/// These are the outcomes of a report's tests, by their names.
pub type TestOutcomes = BTreeMap<String, Outcome>;

/// What one run of the command has shown.
pub struct SuiteAttempt {
    pub command: Attempt,
    tests: TestOutcomes,
}

/// The result of one test, after all runs of the command.
#[derive(Debug)]
pub struct TestVerdict {
    pub name: String,
    pub outcome: Outcome,
    /// This is the test's outcome in the other run, if there was one.
    pub other_attempt: Option<Attempt>,
}

impl SuiteAttempt {
    /// `report` has the tests that this run has written, or else says why there are none.
    pub fn new(
        mut command: Attempt,
        report: Result<TestOutcomes, String>,
        application: &Application,
    ) -> Self {
        let tests = match report {
            Ok(mut tests) => {
                withdraw_unfounded_verdicts(&mut tests, &command.outcome, application);
                correct_by_tests(&mut command.outcome, &tests);
                tests
            }
            Err(reason) => {
                note_missing_report(&mut command.outcome, &reason);
                TestOutcomes::new()
            }
        };
        Self { command, tests }
    }

    /// Settles each test that this run or the earlier one has reported.
    pub fn test_verdicts(self, earlier: Option<Self>) -> Vec<TestVerdict> {
        let Some(earlier) = earlier else {
            let tests = self.tests.into_iter();
            return tests.map(|(name, test)| only_run(name, test)).collect();
        };

        let mut verdicts = Vec::new();
        let mut earlier_tests = earlier.tests;
        for (name, second) in self.tests {
            verdicts.push(match earlier_tests.remove(&name) {
                Some(first) => both_runs(name, first, second),
                None => only_run(name, second),
            });
        }
        for (name, first) in earlier_tests {
            verdicts.push(only_run(name, first));
        }
        verdicts
    }
}

fn block(outcome: &mut Outcome, reason: String) {
    outcome.status = Status::Blocked;
    outcome.phase = Some(Phase::Setup);
    outcome.message = Some(reason);
}

/// The tests of a command that never got to the driver say nothing about the driver.
fn withdraw_unfounded_verdicts(
    tests: &mut TestOutcomes,
    command: &Outcome,
    application: &Application,
) {
    let has_done_work = match &command.activity {
        Some(activity) => has_done_required_work(application, activity),
        None => true,
    };
    for test in tests.values_mut() {
        if command.status == Status::Blocked && test.status.is_verdict() {
            block(test, command.message.clone().unwrap_or_default());
        } else if test.status == Status::Pass && !has_done_work {
            block(test, "the suite gave the driver no work".to_owned());
        }
    }
}

/// A wrapper may swallow the exit status, and a suite also fails for a test that could not start.
fn correct_by_tests(command: &mut Outcome, tests: &TestOutcomes) {
    let names_with = |has_status: fn(Status) -> bool| -> Vec<&String> {
        let tests = tests.iter().filter(|(_, test)| has_status(test.status));
        tests.map(|(name, _)| name).collect()
    };
    let failed = names_with(Status::is_failure);
    let blocked = names_with(|status| status == Status::Blocked);
    let describe = |names: &[&String], what_happened: &str| {
        let total = text::count(tests.len(), "test");
        let list = text::list_at_most(names, MAX_NAMED_TESTS);
        format!("{} of {total} {what_happened}: {list}", names.len())
    };

    let has_ended_by_itself = matches!(command.status, Status::Pass | Status::Fail);
    if has_ended_by_itself && !failed.is_empty() {
        command.status = Status::Fail;
        command.phase.get_or_insert(Phase::Check);
        command.message = Some(describe(&failed, "failed"));
    } else if command.status == Status::Fail && !blocked.is_empty() {
        block(command, describe(&blocked, "could not run"));
    }
}

/// A crash or a hang leaves no report, and is a failure all the same.
fn note_missing_report(command: &mut Outcome, reason: &str) {
    if command.status == Status::Pass {
        block(command, format!("the command succeeded, but {reason}"));
    } else if command.status.is_failure() {
        let message = command.message.take().unwrap_or_default();
        command.message = Some(format!("{message}; {reason}"));
    }
}

fn only_run(name: String, outcome: Outcome) -> TestVerdict {
    if outcome.status.is_failure() {
        return unconfirmed_failure(name, outcome);
    }
    TestVerdict {
        name,
        outcome,
        other_attempt: None,
    }
}

fn both_runs(name: String, first: Outcome, second: Outcome) -> TestVerdict {
    let (outcome, other) = match (first.status, second.status) {
        (Status::Pass, _) => (first, second),
        (_, Status::Pass) => (second, first),
        (one, other) if one.is_failure() == other.is_failure() => (second, first),
        (one, _) if one.is_failure() => return unconfirmed_failure(name, first),
        _ => return unconfirmed_failure(name, second),
    };
    TestVerdict {
        name,
        outcome,
        other_attempt: other.status.is_failure().then(|| fresh_attempt(other)),
    }
}

fn unconfirmed_failure(name: String, failure: Outcome) -> TestVerdict {
    let reason = "it failed once, and the suite's other run has no verdict on it";
    TestVerdict {
        name,
        outcome: Outcome::new(Status::Blocked, Phase::Setup, reason),
        other_attempt: Some(fresh_attempt(failure)),
    }
}

fn fresh_attempt(outcome: Outcome) -> Attempt {
    Attempt {
        fresh: true,
        outcome,
    }
}
