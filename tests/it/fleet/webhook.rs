//! The webhook, on an invented history.

use std::{sync::mpsc, thread, time::Duration};

use axum::{Router, http::StatusCode, routing::post};

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn each_regression_and_fix_is_told_once_even_after_errors_and_a_restart() {
    let (sender, received) = mpsc::channel::<String>();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let failed = std::sync::Arc::new(std::sync::OnceLock::new());
    let hook = post(async move |body: String| match failed.set(()) {
        Ok(()) => StatusCode::BAD_GATEWAY,
        Err(()) => sender
            .send(body)
            .map_or(StatusCode::GONE, |()| StatusCode::OK),
    });
    let serve = async {
        axum::serve(
            tokio::net::TcpListener::from_std(listener)?,
            Router::new().route("/hook", hook),
        )
        .await
    };
    thread::spawn(|| tokio::runtime::Runtime::new()?.block_on(serve));
    let next = || received.recv_timeout(Duration::from_secs(120)).unwrap();

    let sandbox = Sandbox::new();
    sandbox.import(&[
        run("r0", 1, "560.1", "old:pass"),
        run("r1", 1, "570.1", "old:fail <!here>:pass last:pass"),
    ]);
    let server = Server::start_with(&sandbox, &["--webhook", &url]);
    server.upload(&run("r2", 2, "580.1", "old:fail <!here>:fail"));
    assert_eq!(
        json_of(next().as_bytes())[0]["text"],
        "*Regression*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 580.1"
    );
    let noted = || {
        rusqlite::Connection::open(sandbox.db()).unwrap().query_one(
            "SELECT count(*) FROM announced",
            [],
            |row| row.get::<_, u32>(0),
        )
    };
    eventually("the note of it", || (noted() == Ok(3)).then_some(()));

    drop(server);
    let server = Server::start_with(&sandbox, &["--webhook", &url]);
    server.upload(&run("r3", 3, "575.1", "<!here>:fail"));
    server.upload(&run("r4", 4, "585.1", "<!here>:pass"));
    assert_has(
        next(),
        r#""*Fixed*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 575.1, still"#,
    );
    server.upload(&run("r5", 5, "590.1", "last:hang"));
    assert!(!next().contains("here"));
}
