//! `run --fail-on` exits with 0 only if the chosen cases ran and held, or were skipped.

use std::process::{Command, Stdio};

use crate::support::*;

const FAILURE: [&str; 2] = ["--fail-on", "failure"];
const REGRESSION: [&str; 2] = ["--fail-on", "regression"];

fn exit(mut command: Command) -> i32 {
    command.output().unwrap().status.code().unwrap()
}

#[test]
fn a_reader_that_leaves_early_does_not_open_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", ""), ("b", ""), ("c", "crash_release")]);
    let mut run = sandbox.running(misbehaving(), &[&FAILURE[..], &["--jobs", "1"]].concat());
    let mut agent = run.stdout(Stdio::piped()).spawn().unwrap();
    drop(agent.stdout.take());
    assert_eq!(agent.wait().unwrap().code(), Some(1));
    assert_eq!(sandbox.results().len(), 3);
}

#[test]
fn a_later_result_in_the_same_database_does_not_hide_this_runs_failure() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "crash_release")]);
    sandbox.run(misbehaving(), &[]);
    let mut dated_ahead = sandbox.exported().remove(0);
    dated_ahead["id"] = "another job".into();
    dated_ahead["started"] = "2099-01-01T00:00:00Z".into();
    sandbox.import(&[dated_ahead]);
    assert_eq!(exit(sandbox.running(misbehaving(), &FAILURE)), 1);
}

#[test]
fn a_blocked_case_closes_the_gate_and_a_skipped_one_does_not() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("holds", "")]);
    sandbox.write("cases/skipped.cl", case("requires.opencl = '9.0'", ""));
    let gates = || [FAILURE, REGRESSION].map(|gate| exit(sandbox.running(misbehaving(), &gate)));
    assert_eq!(gates(), [0, 0]);
    sandbox.write(
        "cases/blocked.cl",
        case("build.options = '-cl-std=CL1.0'", ""),
    );
    assert_eq!(gates(), [2, 2]);
    sandbox.cases(&[("fails", "crash_release")]);
    assert_eq!(gates(), [1, 2]);
}

#[test]
fn a_named_driver_that_gives_no_device_closes_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("holds", "")]);
    let flags = [&FAILURE[..], &["--icd", "libgone.so"]].concat();
    assert_eq!(exit(sandbox.running(misbehaving(), &flags)), 2);
}

#[test]
fn where_nothing_has_changed_the_last_verdicts_stand() {
    let sandbox = Sandbox::new();
    let flags = [&FAILURE[..], &["--if-changed"]].concat();
    let twice = || [(); 2].map(|()| exit(sandbox.running(misbehaving(), &flags)));
    sandbox.cases(&[("a", "")]);
    assert_eq!(twice(), [0, 0]);
    sandbox.cases(&[("a", "crash_release")]);
    assert_eq!(twice(), [1, 1]);
    assert_eq!(sandbox.exported().len(), 2);
}

#[test]
fn a_failure_that_has_nothing_to_be_compared_with_says_so() {
    let sandbox = Sandbox::new();
    let said = |flags: &[&str]| {
        String::from_utf8(
            sandbox
                .running(misbehaving(), flags)
                .output()
                .unwrap()
                .stderr,
        )
        .unwrap()
    };
    sandbox.cases(&[("a", "wrong_from_2")]);
    assert!(!said(&[]).contains("not compared"));
    let other = said(&["--env", "MISBEHAVE_VERSION=2"]);
    assert_has(
        other,
        "a: not compared, since it has passed here only under other variables",
    );
    sandbox.cases(&[("a", "crash_release")]);
    assert_has(
        said(&[]),
        "a: not compared, since it has passed here only as another revision",
    );
}
