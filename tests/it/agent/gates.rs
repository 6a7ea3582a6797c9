//! Tests that `run --fail-on` exits with 0 only if the chosen cases ran and passed, or were skipped.

use std::process::{Command, Stdio};

use crate::support::*;

const FAIL_ON_FAILURE: [&str; 2] = ["--fail-on", "failure"];
const FAIL_ON_REGRESSION: [&str; 2] = ["--fail-on", "regression"];

fn exit_code(mut command: Command) -> i32 {
    command.output().unwrap().status.code().unwrap()
}

#[test]
fn a_reader_that_leaves_early_does_not_open_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", ""), ("b", ""), ("c", "crash_release")]);
    let mut run = sandbox.run_command(
        misbehaving_driver(),
        &[&FAIL_ON_FAILURE[..], &["--jobs", "1"]].concat(),
    );
    let mut agent = run.stdout(Stdio::piped()).spawn().unwrap();
    drop(agent.stdout.take());
    assert_eq!(agent.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.stored_results().len(), 3);
}

#[test]
fn a_later_result_in_the_same_database_does_not_hide_this_runs_failure() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "crash_release")]);
    sandbox.run_cases(misbehaving_driver(), &[]);
    let mut dated_ahead = sandbox.exported_runs().remove(0);
    dated_ahead["id"] = "another job".into();
    dated_ahead["started"] = "2099-01-01T00:00:00Z".into();
    sandbox.import(&[dated_ahead]);
    assert_eq!(
        exit_code(sandbox.run_command(misbehaving_driver(), &FAIL_ON_FAILURE)),
        1
    );
}

#[test]
fn a_blocked_case_closes_the_gate_and_a_skipped_one_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("holds", "")]);
    sandbox.write_case("skipped", "requires.opencl = '9.0'", "");
    let exit_codes = || {
        [FAIL_ON_FAILURE, FAIL_ON_REGRESSION]
            .map(|gate| exit_code(sandbox.run_command(misbehaving_driver(), &gate)))
    };
    assert_eq!(exit_codes(), [0, 0]);

    sandbox.write_case("blocked", "build.options = '-cl-std=CL1.0'", "");
    assert_eq!(exit_codes(), [2, 2]);

    sandbox.write_cases(&[("fails", "crash_release")]);
    assert_eq!(exit_codes(), [1, 2]);
}

#[test]
fn a_named_driver_that_gives_no_device_closes_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("holds", "")]);
    let flags = [&FAIL_ON_FAILURE[..], &["--icd", "libgone.so"]].concat();
    assert_eq!(
        exit_code(sandbox.run_command(misbehaving_driver(), &flags)),
        2
    );
}

#[test]
fn where_nothing_has_changed_the_last_verdicts_stand() {
    let sandbox = Sandbox::new();
    let flags = [&FAIL_ON_FAILURE[..], &["--if-changed"]].concat();
    let once = || exit_code(sandbox.run_command(misbehaving_driver(), &flags));
    let twice = || [once(), once()];
    sandbox.write_cases(&[("a", "")]);
    assert_eq!(twice(), [0, 0]);

    sandbox.write_cases(&[("a", "crash_release")]);
    assert_eq!(twice(), [1, 1]);
    assert_eq!(sandbox.exported_runs().len(), 2);
}

#[test]
fn a_failure_that_has_nothing_to_be_compared_with_says_so() {
    let sandbox = Sandbox::new();
    let stderr_of_run = |flags: &[&str]| {
        let output = sandbox
            .run_command(misbehaving_driver(), flags)
            .output()
            .unwrap();
        stderr_text(&output)
    };
    sandbox.write_cases(&[("a", "wrong_from_2")]);
    assert!(!stderr_of_run(&[]).contains("not compared"));

    let with_other_variables = stderr_of_run(&["--env", "MISBEHAVE_VERSION=2"]);
    assert_has(
        with_other_variables,
        "a: not compared, since it has passed here only under other variables",
    );

    sandbox.write_cases(&[("a", "crash_release")]);
    assert_has(
        stderr_of_run(&[]),
        "a: not compared, since it has passed here only as another revision",
    );
}
