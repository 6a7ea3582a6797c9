//! Tests the webhook, on an invented history and with a receiver of the test's own.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Instant,
};

use axum::{Router, http::StatusCode, routing::post};
use itertools::Itertools;
use serde_json::Value;

use crate::{sample_runs::*, server::Server, support::*};

const RETRY_AFTER_SECONDS: u64 = 3;

struct Receiver {
    url: String,
    posts: mpsc::Receiver<Post>,
}

struct Post {
    body: Value,
    arrived: Instant,
}

impl Receiver {
    /// The receiver answers with these statuses first, and then with 200.
    fn start(path: &str, first_answers: &[StatusCode]) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}{path}", listener.local_addr().unwrap());

        let (sender, posts) = mpsc::channel();
        let answers = Arc::new(Mutex::new(VecDeque::from(first_answers.to_vec())));
        let hook = post(async move |body: String| {
            let body = serde_json::from_str(&body).unwrap();
            sender
                .send(Post {
                    body,
                    arrived: Instant::now(),
                })
                .ok();
            let status = answers
                .lock()
                .unwrap()
                .pop_front()
                .unwrap_or(StatusCode::OK);
            (status, [("retry-after", RETRY_AFTER_SECONDS.to_string())])
        });

        let serve = async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            axum::serve(listener, Router::new().fallback(hook)).await
        };
        thread::spawn(|| tokio::runtime::Runtime::new()?.block_on(serve));
        Self { url, posts }
    }

    fn next_post(&self) -> Post {
        self.posts.recv_timeout(WAIT_LIMIT).unwrap()
    }

    fn next_text(&self) -> String {
        self.next_post().body["text"].as_str().unwrap().to_owned()
    }

    fn serve(&self, sandbox: &Sandbox) -> Server {
        Server::start_with(sandbox, &["--webhook", &self.url])
    }
}

#[test]
fn each_regression_and_fix_is_posted_once_even_after_errors_and_a_restart() {
    let receiver = Receiver::start("/hook", &[StatusCode::TOO_MANY_REQUESTS]);
    let sandbox = Sandbox::new();
    sandbox.import(&[
        sample_run("r0", 1, "560.1", "old:pass"),
        sample_run("r1", 1, "570.1", "old:fail <!here>:pass last:pass"),
    ]);
    let server = receiver.serve(&sandbox);
    server.upload(&sample_run("r2", 2, "580.1", "old:fail <!here>:fail"));
    let postponed = receiver.next_post();
    let accepted = receiver.next_post();
    assert!((accepted.arrived - postponed.arrived).as_secs() >= RETRY_AFTER_SECONDS);
    assert_eq!(
        accepted.body["text"],
        "*Regression*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 580.1"
    );
    wait_until("the note of it", || {
        !server.get("/").body.contains("The webhook")
    });

    drop(server);
    let server = receiver.serve(&sandbox);
    server.upload(&sample_run("r3", 3, "575.1", "<!here>:fail"));
    server.upload(&sample_run("r4", 4, "585.1", "<!here>:pass"));
    assert_has(
        receiver.next_text(),
        "*Fixed*: &lt;!here&gt;: NVIDIA on NVIDIA H200, broken by driver 575.1, still",
    );

    server.upload(&sample_run("r5", 5, "590.1", "last:hang"));
    assert!(!receiver.next_text().contains("here"));
}

#[test]
fn a_refusal_shows_on_every_page_and_its_news_is_sent_after_a_restart() {
    let receiver = Receiver::start("/hook", &[StatusCode::NOT_FOUND]);
    let sandbox = Sandbox::new();
    sandbox.import(&[sample_run("r1", 1, "570.1", "k/a:pass")]);
    let server = receiver.serve(&sandbox);
    server.upload(&sample_run("r2", 2, "580.1", "k/a:fail"));
    assert_has(receiver.next_text(), "*Regression*");
    wait_until("the notice", || {
        server.get("/runs").text().contains("refused news with 404")
    });
    assert_has(server.get("/metrics").body, "webhook_failing 1");

    sandbox.stdout(&["ticket", "k/a", "--promised", "590"]);
    server.upload(&sample_run("r3", 3, "590.1", "k/a:fail"));
    assert!(receiver.next_text().starts_with("*Broken promise*"));

    drop(server);
    let _server = receiver.serve(&sandbox);
    assert_has(receiver.next_text(), "*Regression*");
}

#[test]
fn discord_gets_its_own_format_within_its_limit() {
    let receiver = Receiver::start("/api/webhooks/1/secret", &[]);
    let long_name = "x".repeat(500);
    let all = |status: &str| {
        (0..50)
            .map(|case| format!("k/{case}{long_name}:{status}"))
            .join(" ")
    };
    let sandbox = Sandbox::new();
    sandbox.import(&[sample_run("r1", 1, "570.1", &all("pass"))]);
    let server = receiver.serve(&sandbox);
    server.upload(&sample_run("r2", 2, "580.1", &all("fail")));

    let body = receiver.next_post().body;
    let content = body["content"].as_str().unwrap();
    assert_has(content, "**Regression**");
    assert_has(content, "49 more");
    assert!(content.chars().count() <= 2000);
}
