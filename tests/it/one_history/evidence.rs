//! Tests that what has not run is never shown as safe.

use serde_json::json;

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn cases_that_ran_only_elsewhere_leave_a_version_unproven() {
    let other_card = sample_run("r2", 2, "570.1", "my/a:pass my/b:fail my/c:pass");
    let (sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "570.1", "my/a:pass"),
        with_stack_field(other_card, "device_name", "NVIDIA L4"),
    ]);
    let advice = server.get("/api/v1/advice?device=1&only=my/*").json();
    assert_eq!(advice[0]["safety"], "unproven");
    assert_eq!(advice[0]["untested"], json!(["my/b", "my/c"]));
    assert_has(
        server.get("/advice?device=1&only=my/*").text(),
        "unproven 1 0 2 my/b my/c",
    );

    let printed = sandbox.json(&["advise", "--device", "H200", "--only", "my/*", "--json"]);
    assert_eq!(printed[0]["untested"], advice[0]["untested"]);
}

#[test]
fn a_comparison_names_what_never_ran_and_what_matches_nothing() {
    let (sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "570.1", "my/a:pass"),
        sample_run("r2", 2, "580.1", "my/b:pass"),
    ]);
    let page = server.get("/compare?from=1&to=2").text();
    assert_has(&page, "Nothing is known of this move");
    assert_has(&page, "my/a pass not run");
    assert_has(server.get("/").text(), "570.1 → 580.1 Not proven");

    for query in ["only=mt/*", "tag=nosuch", "only=%5B"] {
        for path in ["/compare?from=1&to=2", "/advice?device=1"] {
            let page = server.get(&format!("{path}&{query}"));
            assert_eq!(page.status, 200);
            assert_has(&page.body, "role=\"alert\"");
            assert_has(&page.body, "name=\"only\"");
            assert!(!page.body.contains("fails on either side"));
        }
    }
    let error = sandbox.error_message(&["compare", "570.1", "580.1", "--only", "mt/*"]);
    assert_has(error, "mt/*");
}

#[test]
fn the_first_screen_and_the_advice_lead_with_the_move_and_own_applications() {
    let mut runs = [
        sample_run("r1", 1, "570.1", "a/kernel:pass b/old:fail z/viewer:pass"),
        sample_run("r2", 2, "580.1", "a/kernel:fail b/old:pass z/viewer:crash"),
    ];
    runs[1]["cases"] = json!([{
        "case": "z/viewer", "revision": "1", "file": "viewer.toml", "text": "",
        "tags": ["application"],
    }]);
    let (_sandbox, server) = Server::with_runs(&runs);

    for path in ["/", "/advice"] {
        let page = server.get(path).text();
        assert_has(&page, "570.1 → 580.1 It breaks what worked");
        assert_has(
            &page,
            "breaks z/viewer your application breaks a/kernel fixed b/old",
        );
    }
    assert_has(server.get("/").body, "<h1>Can I upgrade?</h1>");
}

#[test]
fn a_move_that_breaks_nothing_here_warns_if_it_does_elsewhere() {
    let labelled = |run| with_stack_field(run, "label", "viewer");
    let (_sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "570.1", "a/kernel:pass"),
        sample_run("r2", 2, "580.1", "a/kernel:pass"),
        labelled(sample_run("r3", 3, "570.1", "z/viewer:pass")),
        labelled(sample_run("r4", 4, "580.1", "z/viewer:fail")),
    ]);
    let page = server.get("/").text();
    assert_has(&page, "It breaks nothing that was run");
    assert_has(
        &page,
        "The same move breaks cases with NVIDIA on NVIDIA H200 (viewer)",
    );
}

#[test]
fn a_later_kernel_another_system_or_another_card_does_not_hide_what_a_driver_broke() {
    for (field, first, second) in [
        ("kernel", "6.1", "6.8"),
        ("os", "Debian 12", "Ubuntu 24.04"),
        ("pci_id", "10de:1", "10de:2"),
    ] {
        let run = |id, day, driver, value, results| {
            let mut run = with_stack_field(sample_run(id, day, driver, results), field, value);
            run["machine"] = value.into();
            run
        };
        let on_the_second = if field == "kernel" {
            "k/a:fail"
        } else {
            "k/a:pass"
        };
        let (sandbox, server) = Server::with_runs(&[
            run("r1", 1, "570.1", first, "k/a:pass"),
            run("r2", 2, "580.1", first, "k/a:fail"),
            run("r3", 3, "580.1", second, on_the_second),
        ]);
        assert_has(server.get("/").text(), "It breaks what worked");
        assert_has(
            sandbox.stdout(&["regressions", "--open"]),
            "broken by driver 580.1",
        );
    }
}

#[test]
fn an_unfinished_run_proves_no_move() {
    let mut running = sample_run("r2", 2, "580.1", "k/a:pass");
    running["finished"] = false.into();
    let (_sandbox, server) = Server::with_runs(&[sample_run("r1", 1, "570.1", "k/a:pass")]);
    server.upload(&running);
    assert_has(server.get("/").text(), "570.1 → 580.1 Not proven");
}
