//! Tests that limits, inherited variables, layers and the driver's files are recorded, and are named
//! as the causes of faults.

use std::{fs, process};

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

/// Wraps the command in a shell that first calls `ulimit` with these arguments.
fn with_ulimit(limit: &str, command: &process::Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

/// Runs `clmatrix devices`, and returns the conditions of the first device.
fn listed_conditions(mut devices: Command) -> Value {
    let mut listed = json_lines(devices.assert().success().get_output());
    listed[0]["stack"]["conditions"].take()
}

fn devices_command(sandbox: &Sandbox, driver: &str) -> Command {
    sandbox.command(&["devices", "--json", "--icd", driver])
}

fn file_names(conditions: &Value) -> Vec<&str> {
    conditions["files"]
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

/// Builds a library in which `place()` gives a text and `number()` a number.
fn build_library(sandbox: &Sandbox, name: &str, place: &str, number: u32) -> String {
    let source = format!(
        "const char *place(void) {{ return \"{place}\"; }} int number(void) {{ return {number}; }}"
    );
    let source = sandbox.write(&format!("{name}.c"), source);
    Command::new("cc")
        .args(["-shared", "-fPIC", "-Wl,--build-id=none", "-o"])
        .arg(sandbox.path(name))
        .arg(source)
        .assert()
        .success();
    sandbox.path(name).to_str().unwrap().to_owned()
}

#[test]
fn a_variable_that_is_no_longer_set_is_named_and_fails_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "*v += STEP;")]);
    let mut with_flag = Command::from_std(sandbox.run_command(POCL, &[]));
    with_flag
        .env("POCL_EXTRA_BUILD_FLAGS", "-DSTEP=1")
        .assert()
        .success();
    let without = sandbox.run_command(POCL, &["--if-changed", "--fail-on", "regression"]);
    Command::from_std(without).assert().code(1);

    let stdout = sandbox.stdout(&["regressions"]);
    assert_has(
        stdout,
        "by a change of conditions (POCL_EXTRA_BUILD_FLAGS no longer set)",
    );

    let regression = sandbox.json(&["regressions", "--json"]).remove(0);
    assert_eq!(regression["cause"], json!(["variables"]));

    let change = json!({
        "kind": "variables", "name": "POCL_EXTRA_BUILD_FLAGS", "before": "-DSTEP=1", "after": null,
        "text": "POCL_EXTRA_BUILD_FLAGS no longer set",
    });
    assert_eq!(regression["conditions_changed"], json!([change]));
}

#[test]
fn if_changed_sees_a_limit_and_a_new_build_of_the_driver_but_not_a_move() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "")]);
    let built = fs::read(misbehaving_driver()).unwrap();
    sandbox.write("one/libdriver.so", &built);
    sandbox.write("moved/libdriver.so", &built);
    sandbox.write("rebuilt/libdriver.so", [&built[..], b"more"].concat());
    for (limit, folder, should_run) in [
        ("-s 4096", "one", true),
        ("-s 4096", "moved", false),
        ("-s 2048", "one", true),
        ("-s 2048", "rebuilt", true),
    ] {
        let run = sandbox.run_command(&format!("{folder}/libdriver.so"), &["--if-changed"]);
        let results = json_lines(with_ulimit(limit, &run).assert().success().get_output());
        assert_eq!(!results.is_empty(), should_run, "{limit} {folder}");
    }
    let compared = sandbox.command(&["compare", "@1", "@3"]).assert().success();
    assert_has(
        String::from_utf8_lossy(&compared.get_output().stderr),
        "stack limit 4 MiB to 2 MiB; driver library changed",
    );
}

#[test]
fn a_layer_is_known_by_its_name_and_its_code_and_no_folder_is_recorded() {
    let sandbox = Sandbox::new();
    let with_layer = |layer: String| {
        let mut devices = devices_command(&sandbox, misbehaving_driver());
        devices
            .env("OPENCL_LAYERS", &layer)
            .env("LD_PRELOAD", &layer);
        listed_conditions(devices)
    };
    let first = with_layer(build_library(&sandbox, "a/liblayer.so", "/opt/a", 1));
    assert_eq!(first["layers"][0]["name"], "liblayer.so");
    assert_eq!(
        first["variables"],
        json!({ "LD_PRELOAD": ".../liblayer.so" })
    );

    // An installer has written another folder into this one.
    assert_eq!(
        with_layer(build_library(&sandbox, "b/liblayer.so", "/opt/b", 1)),
        first
    );
    assert_ne!(
        with_layer(build_library(&sandbox, "c/liblayer.so", "/opt/a", 2)),
        first
    );
}

#[test]
fn the_compiler_and_the_built_in_functions_are_found_before_any_build() {
    let sandbox = Sandbox::new();
    for (driver, parts) in [
        (POCL, ["libLLVM", "kernel library"]),
        (RUSTICL, ["libLLVM", "libclc"]),
    ] {
        let found = listed_conditions(devices_command(&sandbox, driver));
        let names = file_names(&found);
        assert!(parts.iter().all(|part| names.contains(part)), "{names:?}");
        assert!(
            names.contains(&"driver library") && !names.contains(&"libc"),
            "{names:?}"
        );
        assert_eq!(listed_conditions(devices_command(&sandbox, driver)), found);
    }
}

#[test]
#[ignore = "downloads drivers"]
fn an_ordinary_upgrade_is_the_drivers_doing_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "*v += 1;")]);
    sandbox.run_cases(&lab_driver("pocl@6.0"), &[]);
    sandbox.run_cases(&lab_driver("pocl@7.1"), &[]);
    // The failure is invented; the conditions are those that were recorded.
    let mut runs = sandbox.exported_runs();
    runs[1]["results"][0]["status"] = "fail".into();
    let other = Sandbox::new();
    other.import(&runs);
    let regression = other.json(&["regressions", "--json"]).remove(0);
    assert_eq!(regression["cause"], json!(["driver"]));
    assert_has(
        regression["conditions_changed"].to_string(),
        "kernel library changed",
    );
}

fn stack_limit(mebibytes: u64) -> Value {
    json!({ "limits": { "stack": mebibytes << 20 } })
}

fn stack_numbers(sandbox: &Sandbox) -> Vec<String> {
    sorted_fields(
        &sandbox.json(&["runs", "--json"]),
        &["/id", "/stack_number"],
    )
}

#[test]
fn runs_with_and_without_conditions_share_a_stack_and_can_all_be_imported_again() {
    let sandbox = Sandbox::new();
    let on_other_machine = |mut run: Value| {
        run["machine"] = "bench-2".into();
        run
    };
    let runs = [
        sample_run("1-old", 1, "570.1", "a:fail"),
        with_conditions(sample_run("2-new", 2, "570.1", "a:fail"), stack_limit(8)),
        sample_run("3-old", 3, "570.1", "a:fail"),
        on_other_machine(with_conditions(
            sample_run("4-new", 4, "570.1", "a:fail"),
            stack_limit(64),
        )),
        sample_run("5-old", 5, "570.1", "a:fail"),
        on_other_machine(sample_run("6-old", 6, "570.1", "a:fail")),
    ];
    sandbox.import(&runs[..1]);
    sandbox.stdout(&["ticket", "a", "--ticket", "4711"]);
    sandbox.import(&runs[1..]);
    let expected = [
        "1-old 1", "2-new 1", "3-old 1", "4-new 2", "5-old 1", "6-old 2",
    ];
    assert_eq!(stack_numbers(&sandbox), expected);

    let regressions = sandbox.json(&["regressions", "--all", "--json"]);
    assert_eq!(sorted_fields(&regressions, &["/mark/ticket"]), ["4711"]);

    let exported = sandbox.exported_runs();
    sandbox.import(&runs);
    sandbox.import(&exported);
    // An older server that passes a run on drops its conditions.
    sandbox.import(&[sample_run("2-new", 2, "570.1", "a:fail")]);
    assert_eq!(sandbox.exported_runs(), exported);
    assert_eq!(exported[0]["stack"].get("conditions"), None);

    let copy = Sandbox::new();
    copy.import(&exported);
    assert_eq!(stack_numbers(&copy), expected);
}

#[test]
fn a_run_is_refused_with_other_conditions_than_it_had_or_with_too_long_a_one() {
    let sandbox = Sandbox::new();
    let first = sample_run("1", 1, "570.1", "a:pass");
    sandbox.import(&[with_conditions(first.clone(), stack_limit(8))]);
    for (conditions, cause) in [
        (stack_limit(64), "stored with another stack"),
        (
            json!({ "variables": { "A": "x".repeat(1025) } }),
            "longer than the limit of 1 KiB",
        ),
    ] {
        sandbox.write(
            "bad.json",
            with_conditions(first.clone(), conditions).to_string(),
        );
        assert_has(sandbox.error_message(&["import", "bad.json"]), cause);
    }
}

#[test]
fn a_lock_up_that_an_older_agent_saw_is_remembered_under_any_conditions() {
    let recorder = Sandbox::new();
    recorder.write_cases(&[("a", ""), ("b", "")]);
    recorder.run_cases(misbehaving_driver(), &["--jobs", "1"]);
    // The lock-up is invented.
    let mut old = recorder.exported_runs().remove(0);
    old["stack"]
        .as_object_mut()
        .unwrap()
        .remove("conditions")
        .unwrap();
    let mut results = old["results"].as_array_mut().unwrap().iter_mut();
    let blamed = results.find(|result| result["case"] == "b").unwrap();
    blamed["status"] = "blocked".into();
    blamed["lockup"] = "suspected".into();

    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", ""), ("b", "")]);
    sandbox.import(&[old]);
    let statuses_under = |limit, flags: &[&str]| {
        let finished = with_ulimit(limit, &sandbox.run_command(misbehaving_driver(), flags))
            .assert()
            .success();
        sorted_fields(&json_lines(finished.get_output()), &["/case", "/status"])
    };
    assert_eq!(
        statuses_under("-s 4096", &["--if-changed"]),
        ["a pass", "b blocked"]
    );
    assert_eq!(sandbox.json(&["stacks", "--json"]).len(), 1);
    assert_eq!(statuses_under("-s 2048", &[]), ["a pass", "b blocked"]);
    assert_eq!(
        statuses_under("-s 2048", &["--retry-lockups"]),
        ["a pass", "b pass"]
    );
    assert_eq!(statuses_under("-s 4096", &[]), ["a pass", "b blocked"]);
    assert_eq!(statuses_under("-s 2048", &[]), ["a pass", "b pass"]);
}

#[test]
fn every_view_of_a_step_names_its_conditions_as_text() {
    let sandbox = Sandbox::new();
    let usual = json!({});
    // The usual stack is the older one, and the case passes elsewhere before it fails there.
    sandbox.import(&[
        with_conditions(sample_run("1", 1, "570.1", "other:pass"), usual.clone()),
        with_conditions(
            sample_run("2", 2, "570.1", "a:pass"),
            json!({ "variables": { "CUDA_<b>": "1" } }),
        ),
        with_conditions(sample_run("3", 3, "570.1", "a:fail"), usual),
    ]);
    let compared = sandbox.json(&["compare", "@2", "570.1", "--json"]);
    assert_eq!(
        sorted_fields(
            &compared,
            &["/change", "/cause/0", "/conditions_changed/0/text"]
        ),
        ["broke variables CUDA_<b> no longer set"]
    );

    let server = Server::start(&sandbox);
    for page in [
        "/",
        "/regressions",
        "/cases/a",
        "/runs/3/a",
        "/compare?from=2&to=1",
        "/feed.atom",
    ] {
        assert_has(server.get(page).body, "CUDA_&#60;b&#62; no longer set");
    }
    for page in ["/matrix", "/devices/1", "/runs/2"] {
        assert_has(server.get(page).body, "CUDA_&#60;b&#62;=1");
    }
}
