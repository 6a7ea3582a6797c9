//! Tests edited cases and wrong clocks.

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn an_edit_that_passes_leaves_no_open_regression_anywhere() {
    let (_sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "570.1", "k/a:pass"),
        sample_run("r2", 2, "580.1", "k/a:fail"),
        with_revision(sample_run("r3", 3, "580.1", "k/a:pass"), "2"),
    ]);
    for query in ["from=1&to=2", "from=2&to=1"] {
        let changes = server.get(&format!("/api/v1/compare?{query}")).json();
        assert_eq!(changes[0]["change"], "not-comparable");
    }
    assert_has(server.get("/").text(), "No open regressions");
    for path in [
        "/matrix",
        "/export/markdown",
        "/export/html",
        "/export/matrix-csv",
        "/runs/2/k/a",
    ] {
        assert_has(server.get(path).body, "older revision");
    }
}

#[test]
fn each_failure_has_its_own_report() {
    let mut runs = [1, 2].map(|day| sample_run(&format!("r{day}"), day, "580.1", "k/a:fail"));
    runs[0]["results"][0]["message"] = "the first symptom".into();
    runs[1]["results"][0]["message"] = "the second symptom".into();
    let (_sandbox, server) = Server::with_runs(&runs);

    let page = server.get("/runs/1/k/a");
    assert_has(
        &page.find_all(r#"(?s)id="report">(.*?)</section>"#)[0],
        "the first symptom",
    );
    assert_eq!(
        page.find_all(r#"href="(/bundles/[^"]*)"#),
        ["/bundles/1/k/a?run=1"]
    );
    assert_eq!(server.get("/bundles/1/k/a?run=1").status, 200);
}

#[test]
fn a_run_from_the_future_warns_and_does_not_decide_the_revision() {
    let mut misdated = with_revision(sample_run("r0", 1, "570.1", "k/a:pass"), "old");
    misdated["started"] = "2036-03-01T10:00:00Z".into();
    let sandbox = Sandbox::new();
    sandbox.write("future.json", misdated.to_string());
    assert_has(sandbox.stderr(&["import", "future.json"]), "clock");

    let mut runs = [
        sample_run("r1", 1, "570.1", "k/a:pass"),
        sample_run("r2", 2, "580.1", "k/a:fail"),
    ];
    for run in &mut runs {
        run["started"] = chrono::Utc::now().to_rfc3339().into();
    }
    sandbox.import(&runs);
    assert_has(sandbox.stdout(&["export", "--format", "blocklist"]), "k/a");
}
