//! Tests pages and the API over HTTP, on an invented history.
//! `tests/browser` looks at them in Chromium.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;
use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

const MARKUP: &str = "<img src=x onerror=alert(1)>\"'&";

fn serve_three_versions() -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let server = Server::start(&sandbox);
    (sandbox, server)
}

/// Appends markup to a run's device, machine, OS, message and one of its cases' ids.
fn with_markup_in_names(run: Value) -> Value {
    let quoted = json!(MARKUP).to_string();
    let escaped_markup = &quoted[1..quoted.len() - 1];

    let mut text = run.to_string();
    for word in ["H200", "bench-1", "Ubuntu", "Link failed", "/a"] {
        text = text.replace(word, &format!("{word} {escaped_markup} ?#%"));
    }
    serde_json::from_str(&text).unwrap()
}

/// Returns the paths on this server that a page links to, without their fragments.
fn local_links(page: &str) -> Vec<String> {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:href|src)="([^"]+)""#).unwrap());

    let mut paths = Vec::new();
    for found in LINK.captures_iter(page) {
        let url = found[1].replace("&#38;", "&");
        let path = url.split('#').next().unwrap();
        if path.starts_with('/') && !path.starts_with("/sign-in?") {
            paths.push(path.to_owned());
        }
    }
    paths
}

#[test]
fn every_link_leads_somewhere_and_no_text_becomes_markup() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions().map(with_markup_in_names));
    sandbox.stdout(&[
        "ticket",
        "printf/b",
        "--ticket",
        "javascript:alert(1)",
        "--note",
        MARKUP,
        "--promised",
        MARKUP,
    ]);
    let server = Server::start(&sandbox);

    let mut seen = BTreeSet::new();
    let mut unvisited = vec!["/".to_owned()];
    while let Some(path) = unvisited.pop() {
        let reply = server.get(&path);
        assert_eq!(reply.status, 200, "{path}: {}", reply.body);
        assert_has(
            reply.header("content-security-policy"),
            "default-src 'none'",
        );
        if reply.header("content-type").starts_with("text/html") {
            assert!(
                !reply.body.contains("<img src=x") && !reply.body.contains("href=\"javascript"),
                "{path}"
            );
            for link in local_links(&reply.body) {
                if seen.insert(link.clone()) {
                    unvisited.push(link);
                }
            }
        }
    }
    assert!(seen.len() > 60, "{seen:?}");
}

#[test]
fn the_api_and_the_command_list_the_same_regressions() {
    let (sandbox, server) = serve_three_versions();
    assert_eq!(
        server.get("/api/v1/regressions").json(),
        json!(sandbox.json(&["regressions", "--json"]))
    );
    assert_has(
        server.get("/feed.atom").body,
        "<title>Regression: printf/b with NVIDIA on",
    );

    for (path, pointer, value) in [
        ("stacks", "/2/driver", "580.1"),
        ("cases", "/1/case", "link/a"),
        ("cases/link/a", "/cells/1/status", "fail"),
        ("compare?from=1&to=2", "/0/change", "broke"),
        ("advice?device=1&only=link/*", "/1/safety", "unsafe"),
        ("machines", "/0/machine", "bench-1"),
        ("runs?stack=2", "/0/id", "r2"),
        ("runs/2", "/results/1/message", "Link failed"),
        ("runs/2/link/a", "/status", "fail"),
        ("runs/99", "/error", "There is no run 99."),
    ] {
        let json = server.get(&format!("/api/v1/{path}")).json();
        assert_eq!(json.pointer(pointer).unwrap(), value, "{path}");
    }
}

#[test]
fn filters_narrow_the_matrix_and_its_download() {
    let (_sandbox, server) = serve_three_versions();
    for (query, cases) in [
        ("q=&kind=&as_of=&device=", "hang/c link/a printf/b"),
        ("q=LINK", "link/a"),
        ("kind=printf", "printf/b"),
        ("status=hang", "printf/b"),
        ("differ=true", "link/a printf/b"),
        ("changes=true&as_of=2026-03-02", "link/a"),
        ("vendor=intel", ""),
        (
            "machine=bench-1&sdk=CUDA+13.0.100&versions=1&status=fail",
            "",
        ),
    ] {
        let matrix = server.get(&format!("/api/v1/matrix?{query}")).json();
        assert_eq!(
            sorted_fields(matrix["rows"].as_array().unwrap(), &["/case"]).join(" "),
            cases,
            "{query}"
        );
        let csv = server.get(&format!("/export/matrix-csv?{query}")).body;
        assert_eq!(csv.lines().count(), 1 + cases.split_whitespace().count());
    }
    assert_eq!(server.get("/matrix?as_of=yesterday").status, 400);
}

#[test]
fn a_page_is_compressed_and_revalidated_and_follows_another_process() {
    let (sandbox, server) = serve_three_versions();
    let first = server.send("GET", "/matrix", &[("accept-encoding", "gzip")], b"");
    assert_eq!(first.header("content-encoding"), "gzip");

    let if_changed = [("if-none-match", first.header("etag"))];
    let revalidate = || server.send("GET", "/matrix", &if_changed, b"").status;
    assert_eq!(revalidate(), 304);

    sandbox.import(&[sample_run("r4", 4, "585.1", "link/a:pass")]);
    assert_eq!(revalidate(), 200);
}

#[test]
fn an_empty_database_says_what_to_do_next() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    for path in [
        "/",
        "/matrix",
        "/devices",
        "/compare",
        "/advice",
        "/runs",
        "/machines",
    ] {
        assert_has(server.get(path).body, "clmatrix run");
    }
    assert_eq!(server.get("/api/v1/regressions").body, "[]");
    assert_eq!(
        [
            server.get("/healthz").status,
            server.get("/cases/none").status
        ],
        [200, 404]
    );
}
