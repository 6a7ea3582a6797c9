//! Invented reports of test suites, each with the verdicts that it must get.

use itertools::Itertools;

use crate::{
    agent::judging::test_suite::SuiteAttempt,
    model::{Activity, Attempt, Outcome, Status, plan::Application},
};

/// Makes a run from words such as `fail a=pass b=fail`: the command's status, and then the tests'.
/// A run without tests has written no report.
fn suite_run(words: &str, launches: usize) -> SuiteAttempt {
    let outcome = |status: &str| Outcome::from_status(status.parse::<Status>().unwrap());
    let mut words = words.split(' ');
    let command = Outcome {
        activity: Some(Box::new(Activity {
            launches,
            ..Activity::default()
        })),
        ..outcome(words.next().unwrap())
    };
    let tests = words
        .map(|word| word.split_once('=').unwrap())
        .map(|(name, status)| (name.to_owned(), outcome(status)))
        .collect_vec();

    let report = if tests.is_empty() {
        Err("there is no report".to_owned())
    } else {
        Ok(tests.into_iter().collect())
    };
    let attempt = Attempt {
        fresh: true,
        outcome: command,
    };
    SuiteAttempt::new(attempt, report, &Application::c_program())
}

/// Returns the verdicts in the same words. A `*` marks a test with another attempt that failed.
fn verdicts(first: Option<SuiteAttempt>, last: SuiteAttempt) -> String {
    let command = last.command.outcome.status.to_string();
    let tests = last.test_verdicts(first).into_iter().map(|test| {
        let star = if test.other_attempt.is_some() {
            "*"
        } else {
            ""
        };
        format!("{}={}{star}", test.name, test.outcome.status)
    });
    [command].into_iter().chain(tests).join(" ")
}

#[test]
fn one_run_can_show_a_pass_but_no_failure() {
    for (run, launches, expected) in [
        ("pass a=pass b=skip", 1, "pass a=pass b=skip"),
        ("pass", 1, "blocked"),
        ("crash", 1, "crash"),
        ("skip", 0, "skip"),
        ("pass a=fail", 1, "fail a=blocked*"),
        ("fail a=pass b=blocked", 1, "blocked a=pass b=blocked"),
        ("fail a=pass", 1, "fail a=pass"),
        ("fail a=pass", 0, "blocked a=blocked"),
        (
            "blocked a=pass b=fail c=skip",
            0,
            "blocked a=blocked b=blocked c=skip",
        ),
    ] {
        assert_eq!(verdicts(None, suite_run(run, launches)), expected, "{run}");
    }
}

#[test]
fn a_test_fails_only_if_it_fails_in_both_runs() {
    for (first, second, expected) in [
        (
            "fail a=fail b=pass",
            "fail a=fail b=pass",
            "fail a=fail* b=pass",
        ),
        ("fail a=fail", "fail a=crash", "fail a=crash*"),
        ("fail a=fail", "pass a=pass", "pass a=pass*"),
        (
            "fail a=fail b=pass",
            "fail a=pass b=fail",
            "fail a=pass* b=pass*",
        ),
        ("fail a=fail b=pass", "crash", "crash a=blocked* b=pass"),
        ("hang", "fail a=fail b=pass", "fail a=blocked* b=pass"),
        ("fail a=fail", "pass a=skip", "pass a=blocked*"),
        ("fail a=fail", "blocked a=fail", "blocked a=blocked*"),
    ] {
        let found = verdicts(Some(suite_run(first, 1)), suite_run(second, 1));
        assert_eq!(found, expected, "{first}, then {second}");
    }
}
