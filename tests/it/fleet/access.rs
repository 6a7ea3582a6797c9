//! Who may read and write.

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn a_token_is_stored_hashed_and_works_until_it_is_revoked() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let token = sandbox.stdout(&["token", "create", "bench"]);
    let post = |token: &str| {
        let document = run("r1", 1, "570.1", "a:pass").to_string();
        server
            .send(
                "POST",
                "/api/v1/runs",
                &[("authorization", &format!("Bearer {}", token.trim()))],
                document.as_bytes(),
            )
            .status
    };
    assert_eq!(
        [
            post(&token),
            post("clm_guess"),
            server.send("POST", "/api/v1/runs", &[], b"{}").status
        ],
        [200, 401, 401]
    );
    sandbox.stdout(&["backup", "copy.db"]);
    assert!(
        !String::from_utf8_lossy(&std::fs::read(sandbox.path("copy.db")).unwrap())
            .contains(token.trim())
    );
    sandbox.stdout(&["token", "revoke", "bench"]);
    assert_eq!(post(&token), 401);
    assert!(!server.log().contains(token.trim()));
}

#[test]
fn the_form_needs_a_sign_in_and_refuses_other_sites() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let server = Server::start(&sandbox);
    let form = [("run", "3"), ("case", "printf/b"), ("ticket", "4711")];
    let tickets = || {
        fields(
            &sandbox.json(&["regressions", "--json", "--open"]),
            &["/mark/ticket"],
        )
    };
    assert_has(
        server.post_form("/marks", &form, "").header("location"),
        "/sign-in",
    );
    let cookie = server.sign_in();
    for from_elsewhere in [
        ("origin", "https://other.example"),
        ("sec-fetch-site", "cross-site"),
    ] {
        let headers = [
            ("cookie", cookie.as_str()),
            ("content-type", "application/x-www-form-urlencoded"),
            from_elsewhere,
        ];
        assert_eq!(
            server
                .send("POST", "/marks", &headers, b"run=3&case=printf/b&ticket=1")
                .status,
            403
        );
    }
    assert_eq!(tickets(), ["-"]);
    assert_eq!(server.post_form("/marks", &form, &cookie).status, 303);
    assert_eq!(tickets(), ["4711"]);
    let elsewhere = [("token", server.token()), ("next", "//other.example")];
    assert_eq!(
        server
            .post_form("/sign-in", &elsewhere, "")
            .header("location"),
        "/"
    );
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
