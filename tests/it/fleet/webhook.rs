//! Tests the webhook, on an invented history.

use std::{
    sync::{Arc, OnceLock, mpsc},
    thread,
    time::Duration,
};

use axum::{Router, http::StatusCode, routing::post};

use crate::{sample_runs::*, server::Server, support::*};

/// Starts a receiver that fails its first request, sends on the bodies of the others, and returns its URL.
fn start_receiver(bodies: mpsc::Sender<String>) -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());

    let first_request = Arc::new(OnceLock::new());
    let hook = post(async move |body: String| {
        let is_first_request = first_request.set(()).is_ok();
        if is_first_request {
            return StatusCode::BAD_GATEWAY;
        }
        match bodies.send(body) {
            Ok(()) => StatusCode::OK,
            Err(_) => StatusCode::GONE,
        }
    });

    let serve = async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(listener, Router::new().route("/hook", hook)).await
    };
    thread::spawn(|| tokio::runtime::Runtime::new()?.block_on(serve));
    url
}

#[test]
fn each_regression_and_fix_is_posted_once_even_after_errors_and_a_restart() {
    let (sender, received) = mpsc::channel();
    let url = start_receiver(sender);
    let next_post = || received.recv_timeout(Duration::from_secs(120)).unwrap();

    let sandbox = Sandbox::new();
    sandbox.import(&[
        sample_run("r0", 1, "560.1", "old:pass"),
        sample_run("r1", 1, "570.1", "old:fail <!here>:pass last:pass"),
    ]);
    let server = Server::start_with(&sandbox, &["--webhook", &url]);
    server.upload(&sample_run("r2", 2, "580.1", "old:fail <!here>:fail"));
    assert_eq!(
        parse_json_lines(next_post().as_bytes())[0]["text"],
        "*Regression*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 580.1"
    );

    let announced_count = || {
        let database = rusqlite::Connection::open(sandbox.db()).unwrap();
        database.query_one("SELECT count(*) FROM announced", [], |row| {
            row.get::<_, u32>(0)
        })
    };
    wait_until("the note of it", || announced_count() == Ok(3));

    drop(server);
    let server = Server::start_with(&sandbox, &["--webhook", &url]);
    server.upload(&sample_run("r3", 3, "575.1", "<!here>:fail"));
    server.upload(&sample_run("r4", 4, "585.1", "<!here>:pass"));
    assert_has(
        next_post(),
        r#""*Fixed*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 575.1, still"#,
    );

    server.upload(&sample_run("r5", 5, "590.1", "last:hang"));
    assert!(!next_post().contains("here"));
}
