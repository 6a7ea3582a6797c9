//! Commands on an invented history.

use serde_json::json;

use crate::{sample_runs::*, support::*};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    sandbox
}

fn steps(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let lines = sandbox.json(&[&["regressions", "--json"], flags].concat());
    fields(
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
    let line = sandbox().json(&["regressions", "--json"]).remove(0);
    let release = |driver| json!({ "driver": driver, "sdk": "CUDA 13.0.100" });
    let expected = json!({
        "case": "link/a", "device": "NVIDIA H200", "status": "fail", "cause": ["driver"], "fixed_by": ["driver"],
        "last_good": release("570.1"), "first_bad": release("575.1"), "fixed_in": release("580.1"),
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&line[key], value, "{key}");
    }
}

#[test]
fn a_past_date_knows_nothing_of_later_runs() {
    let sandbox = sandbox();
    sandbox.import(&[run("late", 9, "570.1", "link/a:fail")]);
    assert_eq!(
        steps(&sandbox, &["--as-of", "2026-03-02"]),
        ["link/a 570.1 575.1 -"]
    );
}

#[test]
fn an_excluded_run_counts_again_once_restored() {
    let sandbox = sandbox();
    let all = steps(&sandbox, &[]);
    assert_has(
        sandbox.stdout(&["runs", "exclude", "r2", "--reason", "bad fan"]),
        "excluded: bad fan",
    );
    assert_eq!(steps(&sandbox, &[]), ["printf/b 570.1 580.1 -"]);
    sandbox.stdout(&["runs", "restore", "2"]);
    assert_eq!(steps(&sandbox, &[]), all);
}

#[test]
fn a_move_is_compared_and_versions_are_advised() {
    let sandbox = sandbox();
    assert_eq!(
        fields(
            &sandbox.json(&["compare", "575", "58", "--json"]),
            &["/case", "/change"]
        ),
        ["link/a fixed", "printf/b broke"]
    );
    assert_has(
        sandbox.refusal(&["compare", "57", "580"]),
        "several stacks match `57`",
    );
    let advice = sandbox.json(&["advise", "--only", "link", "--json"]);
    assert_eq!(
        fields(&advice, &["/driver", "/safety"]),
        ["570.1 safe", "575.1 unsafe", "580.1 safe"]
    );
}

#[test]
fn devices_can_be_merged_and_split() {
    let sandbox = Sandbox::new();
    let mut renamed = run("r2", 2, "575.1", "a:fail");
    renamed["stack"]["device_name"] = "Graphics Device 7".into();
    sandbox.import(&[run("r1", 1, "570.1", "a:pass"), renamed]);
    let mut counts = vec![steps(&sandbox, &[]).len()];
    for action in [&["merge", "@2", "@1"][..], &["split", "@2"], &["undo"]] {
        sandbox.stdout(&[&["stacks"], action].concat());
        counts.push(steps(&sandbox, &[]).len());
    }
    assert_eq!(counts, [0, 1, 0, 1]);
}

#[test]
fn later_runs_check_a_vendors_promise() {
    let sandbox = sandbox();
    let outlook = || {
        fields(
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
        steps(&sandbox, &["--untriaged"]),
        ["link/a 570.1 575.1 580.1"]
    );
    // The fault's first bad version moves, and the ticket stays with it.
    sandbox.import(&[
        run("r4", 4, "585.2", "printf/b:hang"),
        run("r5", 5, "578.0", "printf/b:hang"),
    ]);
    assert_eq!(outlook(), ["4711 promised, and still failing in 585.2"]);
    sandbox.import(&[run("r6", 6, "590.0", "printf/b:pass")]);
    assert_eq!(outlook(), ["4711 seen fixed in 590.0"]);
}

#[test]
fn pruning_keeps_verdicts_and_the_logs_that_reports_quote() {
    let sandbox = Sandbox::new();
    let logged = |day: u32| {
        let mut run = run(&day.to_string(), day, "570.1", "a:fail");
        (run["results"][0]["log"], run["results"][0]["message"]) =
            (format!("log-{day}").into(), "kept".into());
        run
    };
    sandbox.import(&[logged(1), logged(2)]);
    sandbox.stdout(&["prune", "--before", "2026-04-01"]);
    assert_eq!(
        fields(&sandbox.results(), &["/status", "/message", "/log"]),
        ["fail kept -", "fail kept log-2"]
    );
    sandbox.import(&[logged(1), logged(3)]);
    assert_eq!(sandbox.results().len(), 3);
}

#[test]
fn the_first_releases_files_open_whole() {
    let sandbox = Sandbox::new();
    let fixture = |name: &str| project_file("tests/fixtures/0.1").join(name);
    std::fs::copy(fixture("clmatrix.db"), sandbox.db()).unwrap();
    let stored = |name| json_of(&std::fs::read(fixture(name)).unwrap());
    assert_within(&json!(stored("runs.jsonl")), &json!(sandbox.exported()));
    assert_within(
        &json!(stored("regressions.jsonl")),
        &json!(sandbox.json(&["regressions", "--all", "--json"])),
    );
    assert_has(sandbox.stdout(&["token", "list"]), "bench-1");

    let other = Sandbox::new();
    other.import(&stored("runs.jsonl"));
    assert_within(&json!(stored("runs.jsonl")), &json!(other.exported()));
    for source in stored("runs.jsonl")
        .iter()
        .filter_map(|run| run["cases"].as_array())
        .flatten()
        .filter(|it| it["files"].is_null())
    {
        other.write("case.cl", source["text"].as_str().unwrap());
        assert_eq!(
            other.json(&["cases", "--json", "--cases", "case.cl"])[0]["revision"],
            source["revision"]
        );
    }
}

/// A later release may add fields.
pub fn assert_within(old: &serde_json::Value, new: &serde_json::Value) {
    match (
        old.as_object(),
        old.as_array()
            .filter(|it| Some(it.len()) == new.as_array().map(Vec::len)),
    ) {
        (Some(fields), _) => fields
            .iter()
            .for_each(|(key, value)| assert_within(value, &new[key])),
        (_, Some(items)) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| assert_within(item, &new[index])),
        _ => assert_eq!(old, new),
    }
}
