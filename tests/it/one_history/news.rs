//! Tests the log of news, through the feed.

use itertools::Itertools;

use crate::{sample_runs::*, server::Server, support::*};

/// Returns one field of each entry, with the newest entry first.
fn feed(server: &Server, field: &str) -> Vec<String> {
    let pattern = format!(r"(?s)<entry>.*?<{field}[^>]*>(.*?)</{field}>");
    server.get("/feed.atom").find_all(&pattern)
}

fn headlines(server: &Server) -> Vec<String> {
    let titles = feed(server, "title");
    titles
        .iter()
        .map(|title| title.split(':').next().unwrap().to_owned())
        .collect()
}

fn upload(server: &Server, day: u32, driver: &str, results: &str) {
    let reply = server.upload(&sample_run(&format!("r{day}"), day, driver, results));
    assert!(reply.status < 300, "{}", reply.body);
}

fn server_with_a_regression() -> (Sandbox, Server) {
    Server::with_runs(&[
        sample_run("r1", 1, "550.1", "k/a:pass"),
        sample_run("r2", 2, "570.1", "k/a:fail"),
    ])
}

#[test]
fn narrowing_a_range_updates_its_entry() {
    let (_sandbox, server) = server_with_a_regression();
    let first_ids = feed(&server, "id");
    upload(&server, 3, "565.1", "k/a:fail");
    upload(&server, 4, "590.1", "k/a:pass");
    upload(&server, 5, "560.1", "k/a:fail");
    upload(&server, 6, "580.1", "k/a:pass");

    assert_eq!(headlines(&server), ["Fixed", "Regression"]);
    assert_eq!(feed(&server, "id")[1..], first_ids);
    assert_has(&feed(&server, "summary")[1], "broken by driver 560.1");
    let links = server.get("/feed.atom").find_all(r#"href="(/runs/[^"]*)"#);
    assert_eq!(links, ["/runs/6/k/a", "/runs/5/k/a"]);
}

#[test]
fn cases_that_break_at_once_are_one_entry_dated_when_it_became_known() {
    let all = |status: &str| {
        (0..120)
            .map(|number| format!("k/{number}:{status}"))
            .join(" ")
    };
    let today = || chrono::Utc::now().date_naive().to_string();
    let day_before = today();
    let (_sandbox, server) = Server::with_runs(&[
        sample_run("r1", 1, "550.1", &all("pass")),
        sample_run("r2", 2, "570.1", &all("fail")),
    ]);
    assert_eq!(headlines(&server), ["Regression"]);
    assert_has(&feed(&server, "title")[0], "119 more");
    assert!(feed(&server, "published")[0] >= day_before);
}

#[test]
fn a_regression_is_news_again_after_its_false_alarm_was_excluded() {
    let (sandbox, server) = server_with_a_regression();
    assert_eq!(headlines(&server), ["Regression"]);
    sandbox.stdout(&["runs", "exclude", "r2"]);
    upload(&server, 3, "570.1", "k/a:fail");

    assert!(feed(&server, "id").iter().all_unique());
    assert_eq!(headlines(&server), ["Regression", "Withdrawn"]);
}

#[test]
fn a_pass_inside_a_range_announces_the_fix_and_the_second_break() {
    let (_sandbox, server) = server_with_a_regression();
    upload(&server, 3, "585.1", "k/a:fail");
    assert_eq!(headlines(&server), ["Regression"]);
    upload(&server, 4, "580.1", "k/a:pass");
    let summaries = feed(&server, "summary");
    assert_eq!(summaries.len(), 3);
    assert_has(summaries[..2].join("\n"), "broken by driver 585.1");
    assert_has(summaries[..2].join("\n"), "fixed by driver 580.1");
}

#[test]
fn a_broken_promise_is_news_once() {
    let (sandbox, server) = server_with_a_regression();
    sandbox.stdout(&["ticket", "k/a", "--promised", "R580"]);
    upload(&server, 3, "580.1", "k/a:fail");
    upload(&server, 4, "585.1", "k/a:fail");
    assert_eq!(headlines(&server), ["Broken promise", "Regression"]);
}

#[test]
fn an_unfinished_run_holds_back_only_its_own_news() {
    let (_sandbox, server) = server_with_a_regression();
    let on_other_card = |run| with_stack_field(run, "device_name", "NVIDIA L4");
    let mut unfinished = on_other_card(sample_run("u2", 4, "570.1", "k/b:fail"));
    unfinished["finished"] = false.into();
    server.upload(&on_other_card(sample_run("u1", 3, "550.1", "k/b:pass")));
    server.upload(&unfinished);
    upload(&server, 5, "580.1", "k/a:pass");
    assert_eq!(headlines(&server), ["Fixed", "Regression"]);
}
