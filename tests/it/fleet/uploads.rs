//! Tests uploads from agents to the server.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::{Command, Output, Stdio},
    thread,
};

use crate::{sample_runs::*, server::Server, support::*};

/// Runs the sandbox's cases, and uploads their results to this server.
fn run_to_server(sandbox: &Sandbox, url: &str, token: &str, flags: &[&str]) -> Output {
    let mut command = sandbox.run_command(misbehaving_driver(), &["--server", url]);
    command.args(flags).env("CLMATRIX_TOKEN", token);
    command.output().unwrap()
}

#[test]
fn a_run_grows_and_a_bad_document_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let added = ["a:pass", "a:pass", "a:pass b:fail"].map(|results| {
        server.upload(&sample_run("r1", 1, "570.1", results)).json()["new_results"].clone()
    });
    assert_eq!(added, [1, 0, 1]);

    let mut gzip_bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip_bomb.write_all(&[b' '; 1 << 20]).unwrap();
    for (reply, status, cause) in [
        (
            server.upload(&sample_run("r1", 1, "570.1", "c:pass a:fail")),
            409,
            "another status",
        ),
        (
            server.upload(&serde_json::json!({ "format": 1 })),
            400,
            "missing field `id`",
        ),
        (
            server.upload(&serde_json::json!({ "format": 2 })),
            400,
            "upgrade clmatrix",
        ),
        (
            server.post(
                "/api/v1/runs",
                &[("content-encoding", "gzip")],
                &gzip_bomb.finish().unwrap().repeat(100),
            ),
            413,
            "64 MiB",
        ),
    ] {
        assert_has(&reply.body, cause);
        assert_eq!(reply.status, status);
    }
    assert_eq!(sandbox.stored_results().len(), 2);
    assert_has(
        server.get("/metrics").body,
        "\nclmatrix_uploaded_results_total 2\n",
    );
}

#[test]
fn what_a_server_has_not_taken_is_sent_later() {
    let agent = Sandbox::new();
    let central = Sandbox::new();
    let server = Server::start(&central);
    agent.write_cases(&[("mine/a", "crash_release")]);
    let broken_server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", broken_server.local_addr().unwrap());
    thread::spawn(move || broken_server.incoming().for_each(drop));

    let unreachable = run_to_server(&agent, &url, server.token(), &[]);
    assert_has(stderr_text(&unreachable), "for the next `run --server`");
    assert_eq!(unreachable.status.code(), Some(0));

    let refused = run_to_server(&agent, &server.url, "clm_wrong", &[]);
    assert_has(stderr_text(&refused), "does not accept the token");
    assert_eq!(
        (refused.status.code(), central.exported_runs().len()),
        (Some(2), 0)
    );

    let flags = ["--if-changed", "--machine", "idle"];
    let accepted = run_to_server(&agent, &server.url, server.token(), &flags);
    assert_eq!(accepted.status.code(), Some(0));
    assert_eq!(
        (central.exported_runs().len(), central.exported_runs()),
        (2, agent.exported_runs())
    );
    assert_has(server.get("/cases/mine/a").body, "crash_release");
    assert_has(server.get("/machines").body, ">idle<");
}

/// Starts a proxy that breaks its first three connections, and returns its URL.
fn start_unreliable_proxy(server_address: String) -> String {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", proxy.local_addr().unwrap());

    thread::spawn(move || {
        for (number, client) in proxy.incoming().enumerate() {
            let client = client.unwrap();
            let upstream = TcpStream::connect(&server_address).unwrap();

            // The first is cut in its headers, the second in its body, and the third loses its receipt.
            let max_request_bytes = match number {
                0 => 100,
                1 => 500,
                _ => u64::MAX,
            };
            let loses_receipt = number == 2;

            let mut from_server = upstream.try_clone().unwrap();
            let mut to_client = client.try_clone().unwrap();
            thread::spawn(move || {
                if loses_receipt {
                    let first_byte = from_server.read(&mut [0]);
                    first_byte.and_then(|_| to_client.shutdown(Shutdown::Both))
                } else {
                    io::copy(&mut from_server, &mut to_client).map(drop)
                }
            });
            thread::spawn(move || {
                let mut request = (&client).take(max_request_bytes);
                io::copy(&mut request, &mut &upstream).ok();
                client.shutdown(Shutdown::Both).ok();
                upstream.shutdown(Shutdown::Both).ok();
            });
        }
    });
    url
}

#[test]
fn a_connection_that_is_cut_in_mid_upload_comes_back() {
    let agent = Sandbox::new();
    let central = Sandbox::new();
    let server = Server::start(&central);
    agent.write_cases(&[("a", ""), ("b", "crash_release")]);
    let url = start_unreliable_proxy(server.address().to_owned());

    agent.run_cases(misbehaving_driver(), &[]);
    agent.stdout(&["export", "--format", "runs", "--out", "runs.jsonl"]);
    agent
        .command(&["upload", "runs.jsonl", "--server", &url])
        .env("CLMATRIX_TOKEN", server.token())
        .assert()
        .success();
    assert_eq!(central.exported_runs(), agent.exported_runs());
}

#[test]
fn a_backup_of_a_live_database_restores_and_sigterm_stops_cleanly() {
    let sandbox = Sandbox::new();
    let restored = Sandbox::new();
    let mut server = Server::start_with(&sandbox, &["--log-json"]);
    for run in three_versions() {
        assert_eq!(server.upload(&run).status, 200);
    }
    sandbox.stdout(&["backup", restored.db().to_str().unwrap()]);
    assert_eq!(
        (restored.exported_runs().len(), restored.exported_runs()),
        (3, sandbox.exported_runs())
    );
    assert_eq!(restored.json(&["regressions", "--json"]).len(), 2);

    send_signal(server.process.id(), "TERM");
    assert!(server.process.wait().unwrap().success());
    assert_eq!(
        parse_json_lines(server.log().as_bytes()).last().unwrap()["message"],
        "stopping"
    );
}

#[test]
fn an_upload_over_tls_needs_a_certificate_that_the_system_trusts() {
    let sandbox = Sandbox::new();
    let central = Sandbox::new();
    let server = Server::start(&central);

    let make_certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let mut openssl = assert_cmd::Command::new("openssl");
    openssl
        .args(make_certificate.split(' '))
        .current_dir(sandbox.path(""))
        .assert()
        .success();

    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let listen = format!(
        "OPENSSL-LISTEN:{},bind=127.0.0.1,fork,reuseaddr,verify=0,cert=cert.pem,key=key.pem",
        address.port()
    );
    let mut proxy = Command::new("timeout");
    proxy.args([
        "300",
        "socat",
        &listen,
        &format!("TCP:{}", server.address()),
    ]);
    let mut proxy = proxy
        .current_dir(sandbox.path(""))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_for("the proxy", || TcpStream::connect(address).ok());

    sandbox.write_cases(&[("a", "")]);
    let url = format!("https://{address}");
    let untrusted = run_to_server(&sandbox, &url, server.token(), &[]);
    let mut trusting = sandbox.command(&["upload", "--server", &url]);
    trusting
        .env("CLMATRIX_TOKEN", server.token())
        .env("SSL_CERT_FILE", sandbox.path("cert.pem"));
    let sent = trusting.assert();
    send_signal(proxy.id(), "TERM");
    proxy.wait().unwrap();

    assert_has(stderr_text(&untrusted), "no secure connection");
    assert_eq!(untrusted.status.code(), Some(2));

    sent.success();
    assert_eq!(
        sorted_fields(&central.stored_results(), &["/case", "/status"]),
        ["a pass"]
    );
}
