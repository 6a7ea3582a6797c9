//! A real server on a sandbox's database, and a client for it.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use itertools::Itertools;
use regex::Regex;
use serde_json::Value;
use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

use crate::support::Sandbox;

/// The server is killed when this is dropped.
pub struct Server {
    /// The URL has the form `http://127.0.0.1:PORT`.
    pub url: String,
    pub process: Child,
    token: String,
    log: PathBuf,
}

pub struct Reply {
    pub status: u16,
    pub body: String,
    headers: HeaderMap,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, &[])
    }

    /// Starts a server on a new database that holds these runs.
    pub fn with_runs(runs: &[Value]) -> (Sandbox, Self) {
        let sandbox = Sandbox::new();
        sandbox.import(runs);
        let server = Self::start(&sandbox);
        (sandbox, server)
    }

    pub fn start_with(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut serve = sandbox.std_command(&["serve", "--listen", "127.0.0.1:0"]);
        serve.args(flags);
        Self::spawn(sandbox, serve, new_token(sandbox))
    }

    /// Starts any command that becomes a server which knows `token`.
    pub fn spawn(sandbox: &Sandbox, mut serve: Command, token: String) -> Self {
        let log = sandbox.path("server.log");
        let stderr = File::options()
            .create(true)
            .append(true)
            .open(&log)
            .unwrap();
        let mut process = serve.stdout(Stdio::piped()).stderr(stderr).spawn().unwrap();

        // The server prints its URL once it listens.
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut url)
            .unwrap();

        let server = Self {
            url: url.trim().to_owned(),
            process,
            token,
            log,
        };
        assert!(
            server.url.starts_with("http://"),
            "the server did not start: {}",
            server.log()
        );
        server
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    /// Returns `127.0.0.1:PORT`.
    pub fn address(&self) -> &str {
        self.url.trim_start_matches("http://")
    }

    /// Returns what all servers of the sandbox have written to stderr.
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, &[], b"")
    }

    pub fn upload(&self, run: &Value) -> Reply {
        self.post("/api/v1/runs", &[], run.to_string().as_bytes())
    }

    /// Sends a POST with the token.
    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let bearer = format!("Bearer {}", self.token);
        let headers = [headers, &[("authorization", &bearer)]].concat();
        self.send("POST", path, &headers, body)
    }

    /// Returns the `Cookie` header of a new session.
    pub fn sign_in(&self) -> String {
        let reply = self.post_form("/sign-in", &[("token", &self.token)], "");
        let mut cookie_and_attributes = reply.header("set-cookie").split(';');
        cookie_and_attributes.next().unwrap().to_owned()
    }

    pub fn post_form(&self, path: &str, fields: &[(&str, &str)], cookie: &str) -> Reply {
        let headers = [
            ("content-type", "application/x-www-form-urlencoded"),
            ("cookie", cookie),
        ];
        let body = serde_html_form::to_string(fields).unwrap();
        self.send("POST", path, &headers, body.as_bytes())
    }

    /// Sends a request, and does not follow a redirect.
    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let client: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(300)))
            .build()
            .into();

        let url = format!("{}{path}", self.url);
        let mut request = Request::builder().method(method).uri(url);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let response = match method {
            "GET" | "HEAD" => client.run(request.body(()).unwrap()),
            _ => client.run(request.body(body).unwrap()),
        };

        let (parts, body) = response.unwrap().into_parts();
        let bytes = body.into_with_config().read_to_vec().unwrap();
        let body = String::from_utf8_lossy(&bytes).into_owned();
        Reply {
            status: parts.status.as_u16(),
            body,
            headers: parts.headers,
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Reply {
    /// Returns an empty text if the reply has no such header.
    pub fn header(&self, name: &str) -> &str {
        match self.headers.get(name) {
            Some(value) => value.to_str().unwrap(),
            None => "",
        }
    }

    /// Returns the words of a page, without its markup and with single spaces.
    pub fn text(&self) -> String {
        let tag = Regex::new("<[^>]*>").unwrap();
        tag.replace_all(&self.body, " ")
            .split_whitespace()
            .join(" ")
    }

    /// Returns the first group of each match of a regular expression in the body.
    pub fn find_all(&self, pattern: &str) -> Vec<String> {
        let pattern = Regex::new(pattern).unwrap();
        let matches = pattern.captures_iter(&self.body);
        matches
            .map(|found| found[1].replace("&#38;", "&"))
            .collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.body))
    }
}

pub fn new_token(sandbox: &Sandbox) -> String {
    static TOKEN_COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!("tester-{}", TOKEN_COUNT.fetch_add(1, Ordering::Relaxed));
    sandbox
        .stdout(&["token", "create", &name])
        .trim()
        .to_owned()
}
