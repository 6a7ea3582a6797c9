//! Tests what the interposer shows an application, and what it sees of one.

use serde_json::json;

use super::{application, exec, exec_steps, summary};
use crate::support::*;

#[test]
fn each_device_of_a_driver_is_the_only_one_in_its_turn() {
    let sandbox = Sandbox::new();
    let flags = [
        "exec",
        "--json",
        "--name",
        "app",
        "--icd",
        POCL,
        "--env",
        "POCL_DEVICES=basic pthread",
        "--",
    ];
    let steps = [application(), "list", "typed-context", "build"];
    let results = sandbox.json(&[flags.as_slice(), &steps].concat());
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass", "pass"]);

    for run in sandbox.exported_runs() {
        let device = run["stack"]["device_name"].as_str().unwrap();
        let expected = format!("1 platform, 1 device: {device}\n1 device in the context\n");
        assert_eq!(run["results"][0]["stdout"], expected);
    }
}

#[test]
fn threads_children_and_a_loader_that_is_opened_late_are_all_seen() {
    let sandbox = Sandbox::new();
    let program = application();
    let script = format!(
        "{program} dlopen list context build threads && {program} fork list context build launch=5"
    );
    let result = exec(&sandbox, POCL, &[], &["sh", "-c", &script]);
    assert_eq!(summary(&result), "pass: ");
    assert_eq!(result["activity"]["programs_built"], 2);
    assert_eq!(
        result["activity"]["kernels"],
        json!([{"name": "add", "launches": 405}])
    );

    let stdout = sandbox.stored_results()[0]["stdout"].to_string();
    assert_eq!(stdout.matches("result 100").count(), 4);
}

#[test]
fn a_driver_whose_table_is_read_only_is_seen_too() {
    let result = exec_steps(&Sandbox::new(), RUSTICL, &[], "list context build launch=2");
    assert_eq!(result["activity"]["launches"], 2);
}

#[test]
#[ignore = "downloads drivers"]
fn a_driver_with_its_own_cpp_library_loads_into_a_program_that_has_the_systems() {
    let program = application();
    let script =
        format!("LD_PRELOAD=\"$LD_PRELOAD libstdc++.so.6\" {program} list context build launch");
    for driver in ["intel-cpu@2026.2.0", "pocl@7.1"] {
        let result = exec(
            &Sandbox::new(),
            &lab_driver(driver),
            &[],
            &["sh", "-c", &script],
        );
        assert_eq!(result["activity"]["launches"], 1, "{result}");
    }
}

#[test]
fn each_attempt_starts_with_empty_caches() {
    let script = format!(
        "test ! -e \"$XDG_CACHE_HOME/own\" || exit 77; touch \"$XDG_CACHE_HOME/own\"; {} list context exit=1",
        application()
    );
    let result = exec(
        &Sandbox::new(),
        misbehaving_driver(),
        &[],
        &["sh", "-c", &script],
    );
    assert_eq!(
        (&result["status"], &result["attempts"]),
        (&json!("fail"), &json!(2))
    );
}

#[test]
fn without_the_interposer_a_result_says_what_was_not_seen() {
    let result = exec_steps(
        &Sandbox::new(),
        misbehaving_driver(),
        &["--no-interposer"],
        "list context build launch",
    );
    assert_has(
        summary(&result),
        "pass: clmatrix did not see whether the driver was used",
    );
    assert!(result["activity"].is_null());
}
