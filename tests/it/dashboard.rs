//! Pages and the API over HTTP, on an invented history. `tests/browser` looks at them in Chromium.

use std::collections::BTreeSet;

use crate::{sample_runs::*, server::Server, support::*};

const MARKUP: &str = "<img src=x onerror=alert(1)>\"'&";

fn served() -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let server = Server::start(&sandbox);
    (sandbox, server)
}

#[test]
fn every_link_leads_somewhere_and_no_text_becomes_markup() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions().map(|run| {
        let quoted = serde_json::json!(MARKUP).to_string();
        let mut text = run.to_string();
        for word in ["H200", "bench-1", "Ubuntu", "Link failed", "/a"] {
            text = text.replace(
                word,
                &format!("{word} {} ?#%", &quoted[1..quoted.len() - 1]),
            );
        }
        serde_json::from_str(&text).unwrap()
    }));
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
    let link = regex::Regex::new(r#"(?:href|src)="([^"]+)""#).unwrap();
    let (mut seen, mut waiting) = (BTreeSet::new(), vec!["/".to_owned()]);
    while let Some(path) = waiting.pop() {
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
            let links = link
                .captures_iter(&reply.body)
                .map(|found| found[1].replace("&#38;", "&"));
            let links = links.map(|it| it.split('#').next().unwrap().to_owned());
            waiting.extend(links.filter(|it| {
                it.starts_with('/') && !it.starts_with("/sign-in?") && seen.insert(it.clone())
            }));
        }
    }
    assert!(seen.len() > 60, "{seen:?}");
}

#[test]
fn the_api_and_the_command_list_the_same_regressions() {
    let (sandbox, server) = served();
    assert_eq!(
        server.get("/api/v1/regressions").json(),
        serde_json::json!(sandbox.json(&["regressions", "--json"]))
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
        assert_eq!(
            server
                .get(&format!("/api/v1/{path}"))
                .json()
                .pointer(pointer)
                .unwrap(),
            value,
            "{path}"
        );
    }
}

#[test]
fn filters_narrow_the_matrix_and_its_download() {
    let (_sandbox, server) = served();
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
            fields(matrix["rows"].as_array().unwrap(), &["/case"]).join(" "),
            cases,
            "{query}"
        );
        assert_eq!(
            server
                .get(&format!("/export/matrix-csv?{query}"))
                .body
                .lines()
                .count(),
            1 + cases.split_whitespace().count()
        );
    }
    assert_eq!(server.get("/matrix?as_of=yesterday").status, 400);
}

#[test]
fn a_page_is_compressed_and_revalidated_and_follows_another_process() {
    let (sandbox, server) = served();
    let first = server.send("GET", "/matrix", &[("accept-encoding", "gzip")], b"");
    assert_eq!(first.header("content-encoding"), "gzip");
    let again = || {
        server
            .send(
                "GET",
                "/matrix",
                &[("if-none-match", first.header("etag"))],
                b"",
            )
            .status
    };
    assert_eq!(again(), 304);
    sandbox.import(&[run("r4", 4, "585.1", "link/a:pass")]);
    assert_eq!(again(), 200);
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
