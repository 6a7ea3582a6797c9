//! Tests the commands that read and curate a history. The histories here are invented.

use std::fs;

use serde_json::json;

use crate::{sample_runs::*, support::*};

fn sandbox_with_three_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    sandbox
}

/// Lists each regression as its case and its last good, first bad and fixed driver.
fn regression_versions(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let lines = sandbox.json(&[&["regressions", "--json"], flags].concat());
    sorted_fields(
        &lines,
        &[
            "/case",
            "/last_good/driver",
            "/first_bad/driver",
            "/fixed_in/driver",
        ],
    )
}

#[test]
fn a_regression_has_the_fields_that_scripts_rely_on() {
    let regression = sandbox_with_three_versions()
        .json(&["regressions", "--json"])
        .remove(0);
    let release = |driver| json!({ "driver": driver, "sdk": "CUDA 13.0.100" });
    let expected = json!({
        "case": "link/a", "device": "NVIDIA H200", "status": "fail", "cause": ["driver"], "fixed_by": ["driver"],
        "last_good": release("570.1"), "first_bad": release("575.1"), "fixed_in": release("580.1"),
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&regression[key], value, "{key}");
    }
}

#[test]
fn a_past_date_knows_nothing_of_later_runs() {
    let sandbox = sandbox_with_three_versions();
    sandbox.import(&[sample_run("late", 9, "570.1", "link/a:fail")]);
    assert_eq!(
        regression_versions(&sandbox, &["--as-of", "2026-03-02"]),
        ["link/a 570.1 575.1 -"]
    );
}

#[test]
fn an_excluded_run_counts_again_once_restored() {
    let sandbox = sandbox_with_three_versions();
    let all = regression_versions(&sandbox, &[]);
    let stdout = sandbox.stdout(&["runs", "exclude", "r2", "--reason", "bad fan"]);
    assert_has(stdout, "excluded: bad fan");
    assert_eq!(
        regression_versions(&sandbox, &[]),
        ["printf/b 570.1 580.1 -"]
    );

    sandbox.stdout(&["runs", "restore", "2"]);
    assert_eq!(regression_versions(&sandbox, &[]), all);
}

#[test]
fn a_move_is_compared_and_versions_are_advised() {
    let sandbox = sandbox_with_three_versions();
    let changes = sandbox.json(&["compare", "575", "58", "--json"]);
    assert_eq!(
        sorted_fields(&changes, &["/case", "/change"]),
        ["link/a fixed", "printf/b broke"]
    );

    let error = sandbox.error_message(&["compare", "57", "580"]);
    assert_has(error, "several stacks match `57`");

    let advice = sandbox.json(&["advise", "--only", "link", "--json"]);
    assert_eq!(
        sorted_fields(&advice, &["/driver", "/safety"]),
        ["570.1 safe", "575.1 unsafe", "580.1 safe"]
    );
}

#[test]
fn devices_can_be_merged_and_split() {
    let sandbox = Sandbox::new();
    let mut renamed = sample_run("r2", 2, "575.1", "a:fail");
    renamed["stack"]["device_name"] = "Graphics Device 7".into();
    sandbox.import(&[sample_run("r1", 1, "570.1", "a:pass"), renamed]);
    let mut counts = vec![regression_versions(&sandbox, &[]).len()];
    for action in [&["merge", "@2", "@1"][..], &["split", "@2"], &["undo"]] {
        sandbox.stdout(&[&["stacks"], action].concat());
        counts.push(regression_versions(&sandbox, &[]).len());
    }
    assert_eq!(counts, [0, 1, 0, 1]);
}

#[test]
fn later_runs_check_a_vendors_promise() {
    let sandbox = sandbox_with_three_versions();
    let outlook = || {
        sorted_fields(
            &sandbox.json(&["regressions", "--json", "--only", "printf/b"]),
            &["/mark/ticket", "/outlook"],
        )
    };
    sandbox.stdout(&[
        "ticket",
        "printf/b",
        "--ticket",
        "4711",
        "--promised",
        "585",
    ]);
    assert_eq!(outlook(), ["4711 promised for 585"]);
    assert_eq!(
        regression_versions(&sandbox, &["--untriaged"]),
        ["link/a 570.1 575.1 580.1"]
    );

    // The fault's first bad version moves, and the ticket stays with it.
    sandbox.import(&[
        sample_run("r4", 4, "585.2", "printf/b:hang"),
        sample_run("r5", 5, "578.0", "printf/b:hang"),
    ]);
    assert_eq!(outlook(), ["4711 promised, and still failing in 585.2"]);

    sandbox.import(&[sample_run("r6", 6, "590.0", "printf/b:pass")]);
    assert_eq!(outlook(), ["4711 seen fixed in 590.0"]);
}

#[test]
fn pruning_keeps_verdicts_and_the_logs_that_reports_quote() {
    let sandbox = Sandbox::new();
    let run_with_log = |day: u32| {
        let mut run = sample_run(&day.to_string(), day, "570.1", "a:fail");
        run["results"][0]["log"] = format!("log-{day}").into();
        run["results"][0]["message"] = "kept".into();
        run
    };
    sandbox.import(&[run_with_log(1), run_with_log(2)]);
    sandbox.stdout(&["prune", "--before", "2026-04-01"]);
    assert_eq!(
        sorted_fields(&sandbox.stored_results(), &["/status", "/message", "/log"]),
        ["fail kept -", "fail kept log-2"]
    );

    sandbox.import(&[run_with_log(1), run_with_log(3)]);
    assert_eq!(sandbox.stored_results().len(), 3);
}

#[test]
fn the_first_releases_files_open_whole() {
    let sandbox = Sandbox::new();
    let fixture = |name: &str| project_file("tests/fixtures/0.1").join(name);
    fs::copy(fixture("clmatrix.db"), sandbox.db()).unwrap();
    let released = |name| parse_json_lines(&fs::read(fixture(name)).unwrap());
    assert_keeps_fields(
        &json!(released("runs.jsonl")),
        &json!(sandbox.exported_runs()),
    );
    assert_keeps_fields(
        &json!(released("regressions.jsonl")),
        &json!(sandbox.json(&["regressions", "--all", "--json"])),
    );
    assert_has(sandbox.stdout(&["token", "list"]), "bench-1");

    let other = Sandbox::new();
    other.import(&released("runs.jsonl"));
    assert_keeps_fields(
        &json!(released("runs.jsonl")),
        &json!(other.exported_runs()),
    );

    let released_runs = released("runs.jsonl");
    let single_file_cases = released_runs
        .iter()
        .filter_map(|run| run["cases"].as_array())
        .flatten()
        .filter(|source| source["files"].is_null());
    for source in single_file_cases {
        other.write("case.cl", source["text"].as_str().unwrap());
        let cases = other.json(&["cases", "--json", "--cases", "case.cl"]);
        assert_eq!(cases[0]["revision"], source["revision"]);
    }
}
