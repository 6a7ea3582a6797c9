//! Between agents and the server.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::{Command, Stdio},
    thread,
};

use crate::{sample_runs::*, server::Server, support::*};

fn run_to(sandbox: &Sandbox, url: &str, token: &str, flags: &[&str]) -> (Option<i32>, String) {
    let done = sandbox
        .running(misbehaving(), &[&["--server", url], flags].concat())
        .env("CLMATRIX_TOKEN", token)
        .output()
        .unwrap();
    (done.status.code(), String::from_utf8(done.stderr).unwrap())
}

#[test]
fn a_run_grows_and_a_bad_document_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let added = ["a:pass", "a:pass", "a:pass b:fail"].map(|results| {
        server.upload(&run("r1", 1, "570.1", results)).json()["new_results"].clone()
    });
    assert_eq!(added, [1, 0, 1]);
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&[b' '; 1 << 20]).unwrap();
    for (reply, status, cause) in [
        (
            server.upload(&run("r1", 1, "570.1", "c:pass a:fail")),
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
                &bomb.finish().unwrap().repeat(100),
            ),
            413,
            "64 MiB",
        ),
    ] {
        assert_has(&reply.body, cause);
        assert_eq!(reply.status, status);
    }
    assert_eq!(sandbox.results().len(), 2);
    assert_has(
        server.get("/metrics").body,
        "\nclmatrix_uploaded_results_total 2\n",
    );
}

#[test]
fn what_a_server_has_not_taken_is_sent_later() {
    let (agent, central) = (Sandbox::new(), Sandbox::new());
    let server = Server::start(&central);
    agent.cases(&[("mine/a", "crash_release")]);
    let down = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", down.local_addr().unwrap());
    thread::spawn(move || down.incoming().for_each(drop));
    let (status, said) = run_to(&agent, &url, server.token(), &[]);
    assert_has(said, "for the next `run --server`");
    assert_eq!(status, Some(0));
    let (status, said) = run_to(&agent, &server.url, "clm_wrong", &[]);
    assert_has(said, "does not accept the token");
    assert_eq!((status, central.exported().len()), (Some(2), 0));

    assert_eq!(
        run_to(
            &agent,
            &server.url,
            server.token(),
            &["--if-changed", "--machine", "idle"]
        )
        .0,
        Some(0)
    );
    assert_eq!(
        (central.exported().len(), central.exported()),
        (2, agent.exported())
    );
    assert_has(server.get("/cases/mine/a").body, "crash_release");
    assert_has(server.get("/machines").body, ">idle<");
}

#[test]
fn a_connection_that_is_cut_in_mid_upload_comes_back() {
    let (agent, central) = (Sandbox::new(), Sandbox::new());
    let server = Server::start(&central);
    agent.cases(&[("a", ""), ("b", "crash_release")]);
    let (proxy, address) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        server.address().to_owned(),
    );
    let url = format!("http://{}", proxy.local_addr().unwrap());
    thread::spawn(move || {
        // The first is cut in its headers, the second in its body, and the third loses its receipt.
        for (number, client) in proxy.incoming().map(Result::unwrap).enumerate() {
            let upstream = TcpStream::connect(&address).unwrap();
            let (mut answers, mut back) =
                (upstream.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || match number {
                2 => answers
                    .read(&mut [0])
                    .and_then(|_| back.shutdown(Shutdown::Both)),
                _ => io::copy(&mut answers, &mut back).map(drop),
            });
            thread::spawn(move || {
                io::copy(
                    &mut (&client).take([100, 500].get(number).copied().unwrap_or(u64::MAX)),
                    &mut &upstream,
                )
                .ok();
                client
                    .shutdown(Shutdown::Both)
                    .and(upstream.shutdown(Shutdown::Both))
            });
        }
    });
    agent.run(misbehaving(), &[]);
    agent.stdout(&["export", "--format", "runs", "--out", "runs.jsonl"]);
    agent
        .command(&["upload", "runs.jsonl", "--server", &url])
        .env("CLMATRIX_TOKEN", server.token())
        .assert()
        .success();
    assert_eq!(central.exported(), agent.exported());
}

#[test]
fn a_backup_of_a_live_database_restores_and_sigterm_stops_cleanly() {
    let (sandbox, restored) = (Sandbox::new(), Sandbox::new());
    let mut server = Server::start_with(&sandbox, &["--log-json"]);
    three_versions()
        .iter()
        .for_each(|run| assert_eq!(server.upload(run).status, 200));
    sandbox.stdout(&["backup", restored.db().to_str().unwrap()]);
    assert_eq!(
        (restored.exported().len(), restored.exported()),
        (3, sandbox.exported())
    );
    assert_eq!(restored.json(&["regressions", "--json"]).len(), 2);
    signal(server.process.id(), "TERM");
    assert!(server.process.wait().unwrap().success());
    assert_eq!(
        json_of(server.log().as_bytes()).last().unwrap()["message"],
        "stopping"
    );
}

#[test]
fn an_upload_over_tls_needs_a_certificate_that_the_system_trusts() {
    let (sandbox, remote) = (Sandbox::new(), Sandbox::new());
    let server = Server::start(&remote);
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let mut openssl = assert_cmd::Command::new("openssl");
    openssl
        .args(make.split(' '))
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
    eventually("the proxy", || TcpStream::connect(address).ok());

    sandbox.cases(&[("a", "")]);
    let url = format!("https://{address}");
    let (code, said) = run_to(&sandbox, &url, server.token(), &[]);
    let mut trusting = sandbox.command(&["upload", "--server", &url]);
    trusting
        .env("CLMATRIX_TOKEN", server.token())
        .env("SSL_CERT_FILE", sandbox.path("cert.pem"));
    let sent = trusting.assert();
    signal(proxy.id(), "TERM");
    proxy.wait().unwrap();
    assert_has(said, "no secure connection");
    assert_eq!(code, Some(2));
    sent.success();
    assert_eq!(fields(&remote.results(), &["/case", "/status"]), ["a pass"]);
}
