//! Imports the JUnit XML that pytest, CTest, GoogleTest and `export` write.

use std::{fs, io::Write};

use itertools::Itertools;

use crate::{sample_runs::*, support::*};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(project_file("tests/fixtures/junit").join(name)).unwrap()
}

/// Imports a file or a folder as results of this driver, and returns the stderr of `import`.
fn import(sandbox: &Sandbox, path: &str, driver: &str, flags: &[&str]) -> String {
    let stack = ["--platform-name", "P", "--device-name", "D"];
    let args = [
        &["import", path, "--driver-version", driver],
        &stack[..],
        flags,
    ];
    sandbox.stderr(&args.concat())
}

/// Returns a line for each result of the file, with its id, its status and its message.
fn rows_of(file: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("report.xml", file);
    import(&sandbox, "report.xml", "1", &[]);

    let results = sandbox.stored_results();
    let rows = results.iter().map(|result| {
        let fields = ["case", "status", "message"].map(|field| result[field].as_str());
        fields.iter().flatten().join(" | ")
    });
    rows.sorted().collect()
}

fn regressed_cases(sandbox: &Sandbox) -> Vec<String> {
    sorted_fields(&sandbox.json(&["regressions", "--json"]), &["/case"])
}

#[test]
fn pytest_blames_the_driver_only_for_what_happens_in_a_test() {
    assert_eq!(
        rows_of(fixture("pytest.xml")),
        [
            "junit/test_blur.TestImage/test_passes[<&>] | pass",
            "junit/test_blur.TestImage/test_passes[<object object>] | pass",
            "junit/test_blur.TestImage/test_passes[a/b] | pass",
            r#"junit/test_blur/test_crashes | crash | failed on setup with "worker 'gw0' crashed while running 'test_blur.py::test_crashes'""#,
            "junit/test_blur/test_fails | fail | assert 1 == 2",
            "junit/test_blur/test_fails_before_tear_down | fail | RuntimeError: clBuildProgram failed: no such type",
            "junit/test_blur/test_fixed | pass | [XPASS(strict)]",
            "junit/test_blur/test_hangs | hang | Failed: Timeout (>0.2s) from pytest-timeout.",
            "junit/test_blur/test_known | skip | known",
            "junit/test_blur/test_lacks_module | blocked | ModuleNotFoundError: No module named 'no_such_module'",
            "junit/test_blur/test_passes | pass",
            r#"junit/test_blur/test_set_up | blocked | failed on setup with "RuntimeError: no platform""#,
            "junit/test_blur/test_skips | skip | no fp64",
            r#"junit/test_blur/test_tear_down | blocked | failed on teardown with "RuntimeError: cannot release""#,
            "junit/test_broken | blocked | collection failure",
        ]
    );
}

#[test]
fn ctest_tells_hangs_and_crashes_from_tests_that_could_not_run() {
    assert_eq!(
        rows_of(fixture("ctest.xml")),
        [
            "junit/ABRT | crash | Subprocess aborted",
            "junit/BUS | crash | Bus error",
            "junit/FPE | crash | NUMERICAL",
            "junit/HUP | blocked | SIGHUP",
            "junit/ILL | crash | ILLEGAL",
            "junit/INT | blocked | INTERRUPT",
            "junit/KILL | blocked | Subprocess killed",
            "junit/SEGV | crash | SEGFAULT",
            "junit/disabled | skip | disabled",
            "junit/fails | fail | pixel 7 is wrong",
            "junit/hangs | hang | Timeout",
            "junit/missing | blocked | Unable to find executable",
            "junit/needs_file | blocked | Required Files Missing",
            "junit/not_executable | blocked | BAD_COMMAND",
            "junit/odd <é&> | pass",
            "junit/passes | pass",
            "junit/skips | skip | SKIP_RETURN_CODE=77",
        ]
    );
}

#[test]
fn googletest_has_a_row_for_each_parameter_and_none_fails_for_its_fixture() {
    assert_eq!(
        rows_of(fixture("googletest.xml")),
        [
            "junit/Blur/DISABLED_Slow | skip | disabled",
            "junit/Blur/FailsTwice | fail | Expected equality of these values: 1 2",
            "junit/Blur/Passes | pass",
            "junit/Blur/Skips | skip | no fp64",
            r#"junit/Blur/Throws | fail | C++ exception with description "CL_INVALID_VALUE" thrown in the test body."#,
            r#"junit/NoContext/Runs | blocked | C++ exception with description "no platform" thrown in SetUp()."#,
            "junit/NonTestSuiteFailure/(no test) | blocked | Failed cannot release",
            "junit/Odd/Sizes/Runs/0 | pass",
            "junit/Odd/Sizes/Runs/1 | fail | Expected: (GetParam()) < (5), actual: 5 vs 5",
        ]
    );
}

#[test]
fn an_export_of_one_stack_keeps_its_statuses_and_one_of_several_is_refused() {
    let sandbox = Sandbox::new();
    let export = || sandbox.stdout(&["export", "--format", "junit"]);
    let results = "a:pass b:fail c:hang d:crash e:skip f:blocked";
    sandbox.import(&[sample_run("r1", 1, "570.1", results)]);
    assert_eq!(
        rows_of(export()),
        [
            "junit/a | pass",
            "junit/b | fail | fail",
            "junit/c | hang | hang",
            "junit/d | crash | crash",
            "junit/e | skip | skip",
            "junit/f | blocked | blocked",
        ]
    );

    sandbox.import(&[sample_run("r2", 2, "575.1", "a:fail")]);
    sandbox.write("both.xml", export());
    assert_has(
        sandbox.error_message(&["import", "both.xml"]),
        "an export of 2 stacks",
    );
}

#[test]
fn a_test_that_a_new_driver_breaks_is_a_regression() {
    let sandbox = Sandbox::new();
    let new = String::from_utf8(fixture("ctest.xml")).unwrap();
    let old = new.replace(r#"<failure message="Timeout"/>"#, "");
    sandbox.write(
        "old.xml",
        old.replace(r#"status="fail""#, r#"status="run""#),
    );
    sandbox.write("new.xml", new);

    assert_has(
        sandbox.error_message(&["import", "old.xml"]),
        "--driver-version",
    );
    import(&sandbox, "old.xml", "1", &[]);
    import(&sandbox, "new.xml", "2", &[]);
    assert_eq!(regressed_cases(&sandbox), ["junit/hangs"]);
}

#[test]
fn a_suite_in_which_nothing_passes_is_taken_for_a_broken_set_up() {
    let sandbox = Sandbox::new();
    for (file, remark) in [("old.xml", ""), ("new.xml", "<failure/>")] {
        let entry = |number| format!(r#"<testcase name="t{number}">{remark}</testcase>"#);
        let entries = (0..20).map(entry).join("");
        sandbox.write(file, format!("<testsuite>{entries}</testsuite>"));
    }

    import(&sandbox, "old.xml", "1", &[]);
    assert_has(import(&sandbox, "new.xml", "2", &[]), "--trust-failures");
    assert_eq!(regressed_cases(&sandbox), [""; 0]);

    import(&sandbox, "new.xml", "2", &["--trust-failures"]);
    assert_eq!(regressed_cases(&sandbox).len(), 20);
}

#[test]
fn a_folder_is_imported_once_however_its_files_are_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("build/ctest.xml", fixture("ctest.xml"));
    sandbox.write("build/python/pytest.xml", fixture("pytest.xml"));
    sandbox.write("build/coverage.xml", "<coverage/>");
    assert_has(import(&sandbox, "build", "1", &[]), "2 new runs");
    let before = sandbox.exported_runs();

    let text = String::from_utf8(fixture("ctest.xml")).unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    write!(gzip, "\u{feff}\r\n{}\r\n", text.replace('\n', "\r\n")).unwrap();
    sandbox.write("build/COPY.XML.GZ", gzip.finish().unwrap());
    assert_has(
        import(&sandbox, "build", "1", &[]),
        "Read 3 documents: 0 new runs, 0 new results",
    );
    assert_eq!(sandbox.exported_runs(), before);

    // A tool that is killed may leave an empty file, and that must not go unnoticed.
    sandbox.write("build/A.xml", "");
    assert_has(
        sandbox.error_message(&["import", "build"]),
        "A.xml: it holds no run",
    );
    assert_has(
        sandbox.error_message(&["import", "build/coverage.xml"]),
        "not JUnit XML",
    );
}
