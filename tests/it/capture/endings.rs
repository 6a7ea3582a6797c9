//! Tests what a capture leaves of an application that goes wrong.

use std::{fs::File, io::read_to_string};

use super::{capture, capture_args, captured_launches};
use crate::support::*;

#[test]
fn a_crash_in_a_launch_outside_the_sample_leaves_that_launch() {
    let sandbox = Sandbox::new();
    let printed = capture(&sandbox, POCL, &[], "crash");
    assert_has(&printed, "crash");
    assert_has(&printed, "cases/launch-0030-trap.cl never ended");

    let case = sandbox.read("cases/launch-0030-trap.cl");
    assert!(!case.contains("expect"), "{case}");
    let results = sandbox.json(&["run", "--json", "--icd", POCL, "cases/launch-0030-trap.cl"]);
    assert_eq!(results[0]["status"], "crash");
}

#[test]
fn a_launch_that_hangs_is_on_disk_while_it_does() {
    let sandbox = Sandbox::new();
    let args = capture_args(POCL, &["--launch", "30"], "hang");
    let mut clmatrix = sandbox.std_command(&args).spawn().unwrap();
    let case = sandbox.path("cases/launch-0030-trap.cl");
    wait_until("the case is written", || case.exists());
    send_signal(clmatrix.id(), "INT");
    assert!(!clmatrix.wait().unwrap().success());

    assert_eq!(captured_launches(&sandbox), ["0030-trap"]);
    assert_has(sandbox.read("cases/launch-0030-trap.cl"), "data = [2]");
}

#[test]
fn a_refused_build_and_a_refused_launch_are_named() {
    let printed = capture(&Sandbox::new(), OCLGRIND, &[], "refused uneven");
    assert_has(&printed, "0005-add.cl gave CL_INVALID_WORK_GROUP_SIZE");
    assert_has(printed, "build-0001.cl gave CL_BUILD_PROGRAM_FAILURE");
}

#[test]
fn a_compilers_abort_replays_and_its_report_says_what_it_holds() {
    let sandbox = Sandbox::new();
    let driver = misbehaving_driver();
    let printed = capture(&sandbox, driver, &[], "build_crash");
    assert_has(printed, "cases/build-0001.cl never ended");
    assert_eq!(sandbox.run_cases(driver, &[])[0]["status"], "crash");

    let contents = "1 line of source and 0 bytes of data";
    let warnings = sandbox.stderr(&["report", "build-0001", "--out", "report.zip"]);
    assert_has(warnings, contents);
    let mut zip = zip::ZipArchive::new(File::open(sandbox.path("report.zip")).unwrap()).unwrap();
    let report = read_to_string(zip.by_index(0).unwrap()).unwrap();
    assert_has(report, &format!("own source and data:** {contents}"));
}
