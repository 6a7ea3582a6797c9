//! Tests commands that write JUnit XML.

use itertools::Itertools;
use serde_json::Value;

use super::{application, summary};
use crate::support::*;

const PASSING: &str = r#"<testcase classname="Blur" name="Box"/>"#;
const FAILING: &str =
    r#"<testcase classname="Blur" name="Gauss"><failure message="pixel 7"/></testcase>"#;

/// Writes a suite that does these steps with the driver, reports these tests and exits with 0.
fn write_suite(sandbox: &Sandbox, steps: &str, tests: &str) {
    let program = application();
    let script = format!("{program} {steps}\necho '<testsuite>{tests}</testsuite>' > out.xml\n");
    sandbox.write("suite.sh", script);
}

fn run_suite(sandbox: &Sandbox) -> Vec<Value> {
    let flags = ["exec", "--json", "--name", "suite", "--icd", POCL];
    let command = ["--junit", "out.xml", "--", "sh", "suite.sh"];
    sandbox.json(&[&flags[..], &command].concat())
}

fn rows(results: &[Value]) -> String {
    let row = |result: &Value| format!("{} {}", result["case"].as_str().unwrap(), summary(result));
    results.iter().map(row).join("\n")
}

#[test]
fn each_test_gets_a_row_and_a_report() {
    let sandbox = Sandbox::new();
    let tests = [PASSING, FAILING].concat();
    write_suite(&sandbox, "list context build launch", &tests);

    let results = run_suite(&sandbox);
    assert_eq!(
        rows(&results),
        "suite fail: 1 of 2 tests failed: Blur/Gauss\n\
         suite/Blur/Box pass: \n\
         suite/Blur/Gauss fail: pixel 7"
    );
    assert_eq!(results[2]["attempts"], 2);
    assert_eq!(results[2]["revision"], results[0]["revision"]);

    let mut report = sandbox.command(&["report", "suite/Blur/Gauss", "--out", "report.zip"]);
    report.assert().success();
}

#[test]
fn the_tests_of_a_suite_that_never_uses_the_driver_are_blocked() {
    let sandbox = Sandbox::new();
    write_suite(&sandbox, "list", &[PASSING, FAILING].concat());

    let results = run_suite(&sandbox);
    assert_eq!(results.len(), 3);
    assert!(results.iter().all(|result| result["status"] == "blocked"));
}

#[test]
fn an_old_report_is_neither_read_nor_deleted() {
    let sandbox = Sandbox::new();
    let old_report = format!("<testsuite>{PASSING}</testsuite>");
    sandbox.write("out.xml", &old_report);
    let script = format!("{} list context build launch", application());
    sandbox.write("suite.sh", script);

    assert_eq!(
        rows(&run_suite(&sandbox)),
        "suite blocked: the command succeeded, but it did not write out.xml"
    );
    assert_eq!(sandbox.read("out.xml"), old_report);
}

#[test]
fn a_known_test_does_not_fail_the_gate_also_when_nothing_has_changed() {
    let sandbox = Sandbox::new();
    let tests = [PASSING, FAILING].concat();
    write_suite(&sandbox, "list context build launch", &tests);
    let command = "[[command]]\nname = 'suite'\nrun = ['sh', 'suite.sh']\njunit = 'out.xml'\n";
    let assert_gate = |known: &str, exit_status: i32| {
        let project = format!("{command}[[known]]\ncase = '{known}'\n");
        sandbox.write("clmatrix.toml", project);
        let flags = ["run", "--icd", POCL, "--if-changed", "--fail-on", "failure"];
        sandbox.command(&flags).assert().code(exit_status);
    };

    assert_gate("suite/Blur/Gauss", 0);
    assert_gate("suite/Blur/Gauss", 0);
    assert_gate("suite/Blur/Box", 1);
}

#[test]
fn no_other_case_may_have_the_id_of_a_test() {
    let sandbox = Sandbox::new();
    let project = "[[command]]\nname = 'suite'\nrun = ['true']\njunit = 'out.xml'\n\
                   [[command]]\nname = 'suite/blur'\nrun = ['true']\n";
    sandbox.write("clmatrix.toml", project);

    let error = sandbox.error_message(&["run", "--icd", POCL]);
    assert!(error.contains("suite/blur needs another name"), "{error}");
}

#[test]
fn a_suite_that_stops_at_a_known_test_does_not_clear_the_gate() {
    let sandbox = Sandbox::new();
    let program = application();
    let script = format!("{program} list context build launch\ncp tests.xml out.xml\n");
    sandbox.write("suite.sh", script);
    let project = "[[command]]\nname = 'suite'\nrun = ['sh', 'suite.sh']\njunit = 'out.xml'\n\
                   [[known]]\ncase = 'suite/Blur/Gauss[3]'\n";
    sandbox.write("clmatrix.toml", project);
    let failing = FAILING.replace("Gauss", "Gauss[3]");
    let flags = ["run", "--icd", POCL, "--fail-on", "failure"];

    sandbox.write(
        "tests.xml",
        format!("<testsuite>{failing}{PASSING}</testsuite>"),
    );
    sandbox.command(&flags).assert().success();

    sandbox.write("tests.xml", format!("<testsuite>{failing}</testsuite>"));
    let error = sandbox.error_message(&flags);
    assert!(error.contains("did not get to: suite/Blur/Box"), "{error}");
}

#[test]
fn a_test_that_the_suite_no_longer_has_does_not_count_against_the_driver() {
    let sandbox = Sandbox::new();
    write_suite(
        &sandbox,
        "list context build launch",
        &[PASSING, FAILING].concat(),
    );
    run_suite(&sandbox);
    assert!(sandbox.stdout(&["advise"]).contains("Gauss"));

    write_suite(&sandbox, "list context build launch", PASSING);
    run_suite(&sandbox);
    let advice = sandbox.stdout(&["advise"]);
    assert!(
        !advice.contains("Gauss") && !advice.contains("unsafe"),
        "{advice}"
    );
}
