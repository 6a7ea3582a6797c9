//! Tests who may read from a server and write to it.

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn a_token_is_stored_hashed_and_works_until_it_is_revoked() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = sandbox.stdout(&["token", "create", "bench"]);
    let upload_with = |token: &str| {
        let document = sample_run("r1", 1, "570.1", "a:pass").to_string();
        let bearer = format!("Bearer {}", token.trim());
        let headers = [("authorization", bearer.as_str())];
        let reply = server.send("POST", "/api/v1/runs", &headers, document.as_bytes());
        reply.status
    };
    let valid = upload_with(&token);
    let guessed = upload_with("clm_guess");
    let missing = server.send("POST", "/api/v1/runs", &[], b"{}").status;
    assert_eq!([valid, guessed, missing], [200, 401, 401]);
    sandbox.stdout(&["backup", "copy.db"]);
    let database = std::fs::read(sandbox.path("copy.db")).unwrap();
    assert!(!String::from_utf8_lossy(&database).contains(token.trim()));
    sandbox.stdout(&["token", "revoke", "bench"]);
    assert_eq!(upload_with(&token), 401);
    assert!(!server.log().contains(token.trim()));
}

#[test]
fn the_form_needs_a_sign_in_and_refuses_other_sites() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let server = Server::start(&sandbox);
    let form = [("run", "3"), ("case", "printf/b"), ("ticket", "4711")];
    let tickets = || {
        sorted_fields(
            &sandbox.json(&["regressions", "--json", "--open"]),
            &["/mark/ticket"],
        )
    };
    assert_has(
        server.post_form("/marks", &form, "").header("location"),
        "/sign-in",
    );

    let cookie = server.sign_in();
    for cross_site_header in [
        ("origin", "https://other.example"),
        ("sec-fetch-site", "cross-site"),
    ] {
        let headers = [
            ("cookie", cookie.as_str()),
            ("content-type", "application/x-www-form-urlencoded"),
            cross_site_header,
        ];
        let reply = server.send("POST", "/marks", &headers, b"run=3&case=printf/b&ticket=1");
        assert_eq!(reply.status, 403);
    }
    assert_eq!(tickets(), ["-"]);
    assert_eq!(server.post_form("/marks", &form, &cookie).status, 303);
    assert_eq!(tickets(), ["4711"]);

    let redirect_to_other_site = [("token", server.token()), ("next", "//other.example")];
    let reply = server.post_form("/sign-in", &redirect_to_other_site, "");
    assert_eq!(reply.header("location"), "/");
}

#[test]
fn a_write_behind_a_proxy_passes_only_from_the_servers_own_pages() {
    let sandbox = Sandbox::new();
    let public_url = "https://clmatrix.example.com";
    let server = Server::start_with(&sandbox, &["--public-url", public_url]);
    let sign_out = |headers: &[(&str, &str)]| server.send("POST", "/sign-out", headers, b"");
    let public_host = ("host", "clmatrix.example.com");
    let own_origin = ("origin", public_url);

    // A browser that sends `Sec-Fetch-Site` does not need the proxy to pass on the host.
    let same_origin = ("sec-fetch-site", "same-origin");
    assert_eq!(sign_out(&[own_origin, same_origin]).status, 303);
    assert_eq!(sign_out(&[own_origin, public_host]).status, 303);
    // Agents and other programs send neither header.
    assert_eq!(sign_out(&[public_host]).status, 303);

    for from_elsewhere in [
        ("origin", "https://other.example"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
    ] {
        let page = sign_out(&[public_host, from_elsewhere]);
        assert_eq!(page.status, 403);
        assert_has(page.header("content-type"), "text/html");
        assert_has(&page.body, "comes from another site");

        let json = server.post("/api/v1/runs", &[from_elsewhere], b"{}").json();
        assert_has(json["error"].as_str().unwrap(), "comes from another site");
    }
}

#[test]
fn a_private_server_shows_strangers_nothing() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let server = Server::start_with(&sandbox, &["--private"]);
    let cookie = server.sign_in();
    for path in [
        "/",
        "/cases/link/a",
        "/export/runs",
        "/bundles/3",
        "/feed.atom",
        "/metrics",
        "/api/v1/regressions",
    ] {
        assert!(matches!(server.get(path).status, 303 | 401), "{path}");
        assert_eq!(
            server.send("GET", path, &[("cookie", &cookie)], b"").status,
            200,
            "{path}"
        );
    }
    assert_eq!(server.get("/healthz").status, 200);
}
