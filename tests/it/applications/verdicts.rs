//! Tests what a command's ending says about a driver, and what it does not.

use serde_json::json;

use super::{application, exec, exec_steps, summary};
use crate::support::*;

#[test]
fn the_ending_decides_only_once_the_driver_has_had_a_part() {
    let sandbox = Sandbox::new();
    for (steps, expected) in [
        ("list context build launch", "pass: "),
        ("list context build", "pass: "),
        (
            "list context build launch exit=3",
            "fail: exit status 3: result 1",
        ),
        (
            "list context build launch exit=127",
            "blocked: exit status 127, so a program or a library is missing",
        ),
        ("list exit=77", "skip: 1 platform, 1 device"),
        ("list context abort", "crash: SIGABRT"),
        (
            "list context build=abort_build",
            "crash: SIGABRT in clBuildProgram: LLVM ERROR: no rule",
        ),
        (
            "list context fork build=abort_build",
            "fail: exit status 134: LLVM ERROR: no rule; a process of it ended in clBuildProgram",
        ),
        (
            "list context build=be_killed",
            "blocked: SIGKILL from outside",
        ),
        (
            "list context build=full_disk exit=1",
            "blocked: the machine, not the driver, failed",
        ),
        (
            "exit=0",
            "blocked: the application succeeded without ever calling OpenCL",
        ),
        (
            "list context",
            "blocked: the application succeeded without building a program",
        ),
        (
            "exit=1",
            "blocked: the application did not get as far as its first OpenCL call: exit status 1",
        ),
        (
            "abort",
            "blocked: the application did not get as far as its first OpenCL call: SIGABRT",
        ),
        (
            "list exit=1",
            "blocked: the application did not get beyond listing the devices",
        ),
    ] {
        let result = summary(&exec_steps(&sandbox, misbehaving_driver(), &[], steps));
        assert!(result.starts_with(expected), "{steps} gives {result}");
    }
}

#[test]
fn the_deadline_is_a_hang_only_for_an_application_that_got_to_the_driver() {
    let sandbox = Sandbox::new();
    let late = |steps| {
        summary(&exec_steps(
            &sandbox,
            misbehaving_driver(),
            &["--timeout", "0.7"],
            steps,
        ))
    };
    assert_eq!(
        late("list context build=hang_build"),
        "hang: it had not ended after 0.7 s in clBuildProgram"
    );
    assert_has(
        late("sleep"),
        "blocked: the application did not get as far as its first OpenCL call",
    );
}

#[test]
fn a_success_after_a_failed_build_may_be_a_fallback() {
    let sandbox = Sandbox::new();
    let steps = "list context bad-build build launch";
    let result = exec_steps(&sandbox, OCLGRIND, &[], steps);
    assert_has(
        summary(&result),
        "blocked: the application succeeded although clBuildProgram gave CL_BUILD_PROGRAM_FAILURE",
    );
    assert_eq!(
        exec_steps(&sandbox, OCLGRIND, &["--allow-errors"], steps)["status"],
        "pass"
    );
}

#[test]
fn a_failure_is_confirmed_and_stored_with_its_first_error_and_build_log() {
    let sandbox = Sandbox::new();
    let result = exec_steps(
        &sandbox,
        OCLGRIND,
        &[],
        "list context build launch=3 bad-build exit=1",
    );
    assert_has(
        summary(&result),
        "before that, clBuildProgram gave CL_BUILD_PROGRAM_FAILURE",
    );
    assert_eq!(result["phase"], "build");
    assert_eq!(result["attempts"], 2);

    let stored = &sandbox.stored_results()[0];
    assert_has(
        stored["log"].as_str().unwrap(),
        "undeclared identifier 'missing'",
    );
    let expected = json!({
        "programs_built": 1, "programs_from_binaries": 0, "failed_builds": 1, "launches": 3,
        "kernels": [{"name": "add", "launches": 3}], "last_kernel": "add", "calls_in_progress": [],
        "first_error": {"call": "clBuildProgram", "error": "CL_BUILD_PROGRAM_FAILURE"},
    });
    assert_eq!(stored["activity"], expected);
}

#[test]
fn patterns_see_every_line_of_a_long_output() {
    let sandbox = Sandbox::new();
    let script = format!(
        "seq 100000; {} list context build launch; seq 100000 >&2",
        application()
    );
    let with = |flags: &[&str]| {
        summary(&exec(
            &sandbox,
            misbehaving_driver(),
            flags,
            &["sh", "-c", &script],
        ))
    };
    assert_eq!(
        with(&["--must-print", "^result 1$", "--must-not-print", "wrong"]),
        "pass: "
    );
    assert_eq!(
        with(&["--must-print", "^result 2$"]),
        "fail: no line that it printed matches `^result 2$`"
    );
    assert_eq!(
        with(&["--must-not-print", "^res"]),
        "fail: it printed what it must not: result 1"
    );
}

#[test]
fn an_application_takes_part_in_regressions_gates_and_reports_but_is_never_run_from_the_store() {
    let sandbox = Sandbox::new();
    let on_version = |version: &str| {
        let mut command =
            sandbox.command(&["exec", "--name", "app", "--icd", misbehaving_driver()]);
        command.args([
            "--fail-on",
            "regression",
            "--must-print",
            "result 1",
            "--",
            application(),
        ]);
        command.args(["list", "context", "build=wrong_from_2", "launch"]);
        command.env("MISBEHAVE_VERSION", version).assert()
    };
    on_version("1.0").success();
    on_version("2.0").code(1);
    assert_has(sandbox.stdout(&["regressions"]), "broken by driver 2.0");
    assert_has(sandbox.stdout(&["advise"]), "unsafe");

    sandbox.stdout(&["report", "app", "--out", "report.zip"]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("report.zip")).unwrap()).unwrap();
    let report = std::io::read_to_string(zip.by_name("report.md").unwrap()).unwrap();
    assert_has(&report, " list context 'build=wrong_from_2' launch");
    assert_has(&report, "It built 1 program and made 1 launch");
    assert!(zip.by_name("repro.c").is_err());

    for command in ["check", "workaround"] {
        let error = sandbox.error_message(&[command, "app", "--icd", misbehaving_driver()]);
        assert_has(error, "app is a command and no kernel");
    }
}

#[test]
fn a_driver_that_stops_working_is_not_blamed_for_the_failure_that_follows() {
    let result = exec_steps(
        &Sandbox::new(),
        misbehaving_driver(),
        &[],
        "list context build=wedge launch",
    );
    assert_has(
        summary(&result),
        "blocked: the driver no longer runs a trivial kernel",
    );
}

#[test]
fn builds_alone_do_not_count_for_a_command_that_must_launch() {
    let sandbox = Sandbox::new();
    let status = |steps| {
        exec_steps(&sandbox, misbehaving_driver(), &["--must-launch"], steps)["status"].take()
    };
    assert_eq!(status("list context build"), "blocked");
    assert_eq!(status("list context build launch"), "pass");
}
