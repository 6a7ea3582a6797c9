//! Tests that pages stay small and the server stays in reach. `benches/growth.py` measures the cost.

use std::{
    collections::HashSet,
    io::{Read, Write},
    net::TcpStream,
    process::Stdio,
};

use itertools::Itertools;
use serde_json::Value;

use crate::{sample_runs::*, server::Server, support::*};

const MAX_PAGE_BYTES: usize = 2_000_000;

/// Returns two runs, between which each of the device's own cases breaks with a message of its own.
fn device_with_regressions(device: usize, case_count: usize) -> [Value; 2] {
    [("570.1", "pass"), ("580.1", "fail")].map(|(driver, status)| {
        let mut results = (0..case_count).map(|case| format!("d{device}/case-{case}:{status}"));
        let mut run = sample_run(&format!("{device}-{status}"), 1, driver, &results.join(" "));
        for (case, result) in run["results"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .enumerate()
        {
            result["message"] = format!("{case} {}", "<".repeat(200)).into();
        }
        with_stack_field(run, "device_name", &format!("Card {device}"))
    })
}

fn assert_small_pages(server: &Server, paths: &[&str]) {
    for path in paths {
        let page = server.get(path);
        assert_eq!(page.status, 200, "{path}");
        assert!(
            page.body.len() < MAX_PAGE_BYTES,
            "{path} has {} bytes",
            page.body.len()
        );
    }
}

#[test]
fn the_pages_of_a_large_sparse_matrix_are_small_and_lead_to_every_case() {
    let runs = (0..130).flat_map(|device| device_with_regressions(device, 8));
    let (_sandbox, server) = Server::with_runs(&runs.collect_vec());
    assert_has(server.get("/").text(), "12 of 130");
    assert_has(server.get("/matrix").body, "/export/csv?versions=1");

    let mut cases = HashSet::new();
    let mut visited = HashSet::new();
    let mut to_visit = vec!["/matrix".to_owned()];
    while let Some(address) = to_visit.pop() {
        let page = server.get(&address);
        assert!(page.body.len() < MAX_PAGE_BYTES, "{address}");
        cases.extend(page.find_all(r#"href="/cases/([^"]*)"#));
        let next_pages = page.find_all(r#"rel="next" href="([^"]*)"#);
        to_visit.extend(
            next_pages
                .into_iter()
                .filter(|next| visited.insert(next.clone())),
        );
    }
    assert_eq!(cases.len(), 130 * 8);
}

#[test]
fn thousands_of_regressions_and_the_longest_logs_fit_their_pages() {
    let mut runs = device_with_regressions(0, 3000);
    for log in ["log", "stdout", "stderr"] {
        runs[1]["results"][0][log] = "<&>\n".repeat(60_000).into();
    }
    let (sandbox, server) = Server::with_runs(&runs);
    let paths = [
        "/",
        "/matrix",
        "/regressions",
        "/devices/1",
        "/compare",
        "/advice",
        "/runs/2",
        "/runs/2/d0/case-0",
    ];
    assert_small_pages(&server, &paths);
    assert_has(server.get("/devices/1").text(), "2980 more entries");
    assert_has(server.get("/runs/2/d0/case-0").text(), "get all of it");

    let mut export = sandbox.std_command(&["export", "--format", "junit"]);
    let mut export = export.stdout(Stdio::piped()).spawn().unwrap();
    export
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 5])
        .unwrap();
    assert!(
        export.wait().unwrap().success(),
        "a reader may stop early, as `head` does"
    );
}

#[test]
fn clients_that_stop_reading_or_vanish_stall_nobody() {
    let (_sandbox, server) = Server::with_runs(&device_with_regressions(0, 300));
    let request = |path: &str| {
        let mut connection = TcpStream::connect(server.address()).unwrap();
        write!(connection, "GET {path} HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        connection
    };
    let _not_reading = [(); 4].map(|()| request("/export/runs"));
    let abandoned = [(); 4].map(|()| request("/bundles/2"));
    assert_small_pages(&server, &["/healthz", "/export/csv"]);
    drop(abandoned);
    assert_small_pages(&server, &["/bundles/2/d0/case-0"]);
}

#[test]
#[ignore = "waits for the server's time limit"]
fn slow_a_silent_connection_is_closed() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut connection = TcpStream::connect(server.address()).unwrap();
    connection.set_read_timeout(Some(WAIT_LIMIT)).unwrap();
    connection.read_to_end(&mut Vec::new()).unwrap();
}
