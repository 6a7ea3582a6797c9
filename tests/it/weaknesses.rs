//! Tests weaknesses: the failures of cases that test what no clause of the specification forbids.

use serde_json::json;

use crate::{sample_runs::*, server::Server, support::*};

/// `fault` and `slow` begin to fail at one step with one message, and only `slow` is a weakness.
fn sandbox_with_a_weakness() -> Sandbox {
    let mut bad = sample_run("r2", 2, "575.1", "fault:hang slow:hang");
    for result in bad["results"].as_array_mut().unwrap() {
        result["message"] = "the build did not end".into();
    }
    bad["cases"] = json!([{
        "case": "slow", "revision": "1", "file": "slow.cl", "text": "", "title": "A slow build",
        "tags": ["weakness"],
    }]);
    let sandbox = Sandbox::new();
    sandbox.import(&[sample_run("r1", 1, "570.1", "fault:pass slow:pass"), bad]);
    sandbox
}

#[test]
fn a_weakness_is_listed_apart_and_keeps_its_status() {
    let sandbox = sandbox_with_a_weakness();
    let regressions = sandbox.json(&["regressions", "--json"]);
    assert_eq!(
        sorted_fields(&regressions, &["/case", "/status", "/weakness"]),
        ["fault hang false", "slow hang true"]
    );

    let text = sandbox.stdout(&["regressions"]);
    let (faults, weaknesses) = text.split_once("Weaknesses").unwrap();
    assert!(
        faults.contains("hang  fault") && !faults.contains("slow"),
        "{text}"
    );
    assert_has(weaknesses, "hang  slow");
}

#[test]
fn pages_show_a_weakness_as_one() {
    let sandbox = sandbox_with_a_weakness();
    let server = Server::start(&sandbox);
    for (page, part) in [
        (
            "/",
            "1 open regression<span class=\"soft\">, 1 new weakness</span>",
        ),
        ("/regressions", "<h2>1 weakness</h2>"),
        ("/cases/slow", "<h2>Weaknesses</h2>"),
        ("/cases/fault", "<h2>Faults</h2>"),
        ("/feed.atom", "New weakness: slow"),
    ] {
        assert_has(server.get(page).body, part);
    }
    let matrix = server.get("/matrix").body;
    assert_eq!(matrix.matches("<tr class=\"weak\"").count(), 1);
}
