//! Tests that a reader's date, filters and choice of results reach every link and download.

use itertools::Itertools;

use crate::{sample_runs::*, server::Server, support::*};

const SCOPE: &str = "as_of=2026-03-02&reference=false";

#[test]
fn every_link_keeps_the_date_and_the_choice_of_results() {
    let (_sandbox, server) = Server::with_runs(&three_versions());
    let paths = [
        "/",
        "/matrix",
        "/regressions",
        "/cases/link/a",
        "/devices",
        "/devices/1",
        "/compare",
        "/advice",
        "/runs",
        "/runs/2",
        "/runs/2/link/a",
        "/machines",
    ];
    // These are the same on any date, or are meant to leave the view.
    let is_exempt = |link: &str, path: &str| {
        let starts = ["/static/", "/api/v1/runs/", "/sign-in"];
        starts.iter().any(|start| link.starts_with(start))
            || link == format!("{path}?reference=false")
    };
    for path in paths {
        for link in server
            .get(&format!("{path}?{SCOPE}"))
            .find_all(r#"href="(/[^"]*)"#)
        {
            assert!(
                link.contains(SCOPE) || is_exempt(&link, path),
                "{link} on {path}"
            );
        }
    }
    assert_has(server.get("/?as_of=2020-01-01").body, "type=\"date\"");
}

#[test]
fn a_download_holds_what_the_filters_keep() {
    let mut runs = three_versions().to_vec();
    runs.push(sample_run("r4", 4, "580.1", "link/a:pass"));
    runs[3]["machine"] = "bench-2".into();
    let (_sandbox, server) = Server::with_runs(&runs);

    assert!(
        !server
            .get("/export/csv?machine=bench-2")
            .body
            .contains("bench-1")
    );
    let markdown = server.get("/export/markdown?kind=link").body;
    assert_has(&markdown, "| 1 pass |");
    assert!(!markdown.contains("printf/b"));
    assert_has(server.get("/matrix?fold=link").text(), "all folded kinds");
}

#[test]
fn older_leads_through_runs_that_started_together() {
    let runs = (1..=5).map(|number| sample_run(&format!("r{number}"), 1, "570.1", "k/a:pass"));
    let (_sandbox, server) = Server::with_runs(&runs.collect_vec());

    let mut numbers = Vec::new();
    let mut next_page = Some("/runs?limit=2".to_owned());
    while let Some(address) = next_page {
        let page = server.get(&address);
        numbers.extend(page.find_all(r"number (\d+)"));
        next_page = page.find_all(r#"href="([^"]*)">Older"#).pop();
    }
    assert_eq!(numbers, ["5", "4", "3", "2", "1"]);
}

#[test]
fn a_search_takes_words_in_any_order_and_says_when_nothing_matches() {
    let (_sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "570.1", "printf/vector:pass"),
        sample_run("r2", 2, "580.1", "printf/vector:fail"),
    ]);
    assert_has(
        server.get("/regressions?q=vectors+printf").text(),
        "printf/vector",
    );
    assert_has(
        server.get("/regressions?q=zebra").text(),
        "Nothing matches these filters",
    );
}

#[test]
fn logs_lose_their_colour_codes_and_equal_ones_say_so() {
    let mut runs = [
        sample_run("r1", 1, "570.1", "k/a:pass"),
        sample_run("r2", 2, "580.1", "k/a:fail"),
    ];
    for run in &mut runs {
        run["results"][0]["log"] = "\u{1b}[1mwarning\u{1b}[0m: unused".into();
    }
    let (_sandbox, server) = Server::with_runs(&runs);
    let page = server.get("/runs/2/k/a").text();
    assert_has(&page, "warning: unused");
    assert_has(&page, "of 570.1, say the same");
    assert!(!page.contains('\u{1b}'));
}
