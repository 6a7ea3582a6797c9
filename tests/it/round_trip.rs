//! Tests that `import` and `upload` take all that `export --format runs` writes.
//! The histories here are invented.

use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

const MIB: usize = 1 << 20;

fn sandbox_with_three_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    sandbox
}

fn marks(sandbox: &Sandbox) -> Vec<String> {
    let marked = sandbox.json(&["regressions", "--triaged", "--json"]);
    sorted_fields(
        &marked,
        &[
            "/case",
            "/mark/known",
            "/mark/ticket",
            "/mark/note",
            "/mark/promised",
        ],
    )
}

/// Uploads a file of the sandbox, and returns the stderr of `upload`.
fn upload(file: &str, from: &Sandbox, server: &Server) -> String {
    let mut upload = from.command(&["upload", file, "--server", &server.url]);
    let finished = upload
        .env("CLMATRIX_TOKEN", server.token())
        .assert()
        .success();
    stderr_text(finished.get_output())
}

#[test]
fn marks_travel_by_file_by_upload_and_by_download() {
    let first = sandbox_with_three_versions();
    first.stdout(&["ticket", "printf/b", "--known", "--promised", "590"]);
    first.stdout(&[
        "ticket",
        "link/a",
        "--ticket",
        "1234",
        "--note",
        "<b>sent</b>",
    ]);
    first.stdout(&["export", "--format", "runs", "--out", "runs.jsonl"]);
    let central = Sandbox::new();
    let server = Server::start(&central);
    upload("runs.jsonl", &first, &server);
    let third = Sandbox::new();
    third.import(&parse_json_lines(
        server.get("/export/runs").body.as_bytes(),
    ));
    assert_eq!(
        marks(&third),
        [
            "link/a false 1234 <b>sent</b> null",
            "printf/b true null null 590"
        ]
    );
    assert_eq!(third.exported_runs(), first.exported_runs());
}

#[test]
fn the_later_mark_holds_also_where_it_is_a_removal() {
    let first = sandbox_with_three_versions();
    first.import(&[sample_run("r4", 4, "590.1", "printf/b:hang")]);
    let export_after = |flags: &[&str]| {
        first.stdout(&[&["ticket", "printf/b"], flags].concat());
        first.exported_runs()
    };
    let oldest = export_after(&["--driver", "580.1", "--known"]);
    let newer = export_after(&["--driver", "590.1", "--known=false", "--ticket", "1"]);
    let removed = export_after(&["--driver", "590.1", "--clear"]);

    let second = Sandbox::new();
    second.import(&newer);
    second.import(&oldest);
    assert_eq!(marks(&second), ["printf/b false 1 null null"]);

    second.import(&removed);
    for sandbox in [&first, &second] {
        sandbox.import(&oldest);
        sandbox.import(&newer);
        assert_eq!(marks(sandbox), [""; 0]);
    }
}

#[test]
fn an_anonymous_export_has_nothing_that_people_wrote() {
    let sandbox = sandbox_with_three_versions();
    sandbox.stdout(&[
        "ticket",
        "printf/b",
        "--ticket",
        "https://secret.example",
        "--note",
        "secret",
    ]);
    sandbox.stdout(&["runs", "exclude", "r1", "--reason", "secret"]);
    let text = sandbox.stdout(&[
        "export",
        "--format",
        "runs",
        "--anonymous",
        "--with-excluded",
    ]);
    assert_has(&text, r#""excluded":"the reason is left out""#);
    assert!(!text.contains("secret"), "{text}");
}

#[test]
fn an_exclusion_travels_on_request_and_reaches_a_run_that_is_stored() {
    let first = sandbox_with_three_versions();
    let second = sandbox_with_three_versions();
    first.stdout(&["runs", "exclude", "r3", "--reason", "bad fan"]);
    assert_eq!(
        sorted_fields(&first.exported_runs(), &["/id"]),
        ["r1", "r2"]
    );

    second.import(&first.json(&["export", "--format", "runs", "--with-excluded"]));
    for command in ["runs", "regressions", "stacks"] {
        assert_eq!(
            second.json(&[command, "--json"]),
            first.json(&[command, "--json"])
        );
    }
}

#[test]
fn device_rules_travel_in_order_and_twice_is_once() {
    let first = sandbox_with_three_versions();
    for rule in [
        &["merge", "@1", "@2"][..],
        &["split", "@1"],
        &["merge", "@1", "@2"],
    ] {
        first.stdout(&[&["stacks"], rule].concat());
    }
    let second = Sandbox::new();
    second.import(&first.exported_runs());
    second.import(&first.exported_runs());
    let merge = json!({ "run": "r1", "same_as": "r2" });
    assert_eq!(
        second.exported_runs()[2]["device_rules"],
        json!([merge, { "run": "r1" }, merge])
    );
}

fn source_with_header(case: &str, header: &str) -> Value {
    json!({ "case": case, "revision": "1", "file": "a.cl", "text": "", "files": { "a.h": header } })
}

#[test]
fn a_run_that_is_larger_than_a_document_is_exported_in_parts_that_import_takes() {
    // JSON writes six bytes for each of these characters.
    let header = "\x01".repeat(MIB);
    let log = "\x01".repeat(MIB / 4);
    let first = Sandbox::new();
    let documents = (0..9).map(|number| {
        let case = format!("case-{number}");
        let mut document = sample_run("large", 1, "570.1", &format!("{case}:fail"));
        document["cases"] = json!([source_with_header(&case, &header)]);
        document["results"][0]["log"] = log.clone().into();
        document
    });
    first.import(&documents.collect::<Vec<_>>());
    let exported = first.stdout(&["export", "--format", "runs"]);
    assert!(exported.len() > 64 * MIB);
    assert!(exported.lines().all(|line| line.len() <= 8 * MIB));

    let second = Sandbox::new();
    second.write("runs.jsonl", exported);
    second.stdout(&["import", "runs.jsonl"]);
    assert_eq!(
        second.json(&["runs", "--json"]),
        first.json(&["runs", "--json"])
    );

    let server = Server::start(&second);
    assert!(server.get("/api/v1/cases/case-8").json()["source"]["files"]["a.h"] == header);
}

#[test]
fn an_upload_is_cut_by_size() {
    let agent = Sandbox::new();
    let central = Sandbox::new();
    let mut document = sample_run("large", 1, "570.1", "a:pass b:pass");
    document["cases"] = ["a", "b"]
        .map(|case| source_with_header(case, &"x".repeat(5 * MIB)))
        .into();
    agent.write("run.json", document.to_string());
    assert_has(
        upload("run.json", &agent, &Server::start(&central)),
        "Sent 2 documents",
    );

    let runs = central.json(&["runs", "--json"]);
    assert_eq!(
        sorted_fields(&runs, &["/tally/pass", "/finished"]),
        ["2 true"]
    );
}

#[test]
fn an_agent_uploads_a_case_whose_header_alone_would_fill_a_document() {
    let agent = Sandbox::new();
    let central = Sandbox::new();
    let server = Server::start(&central);
    // JSON writes six bytes for each of these, so one case alone is past the limit.
    agent.write(
        "cases/table.h",
        [b"//", &vec![1; 11 * MIB][..], b"\n"].concat(),
    );
    agent.write_cases(&[("a", "#include \"table.h\"")]);
    let mut command = agent.run_command(misbehaving_driver(), &["--server", &server.url]);
    command.env("CLMATRIX_TOKEN", server.token());
    assert!(command.output().unwrap().status.success());

    // The end of a run waits only so long for the server.
    let mut upload_the_rest = agent.command(&["upload", "--server", &server.url]);
    upload_the_rest
        .env("CLMATRIX_TOKEN", server.token())
        .assert()
        .success();

    let exported = central.exported_runs();
    assert_eq!(
        sorted_fields(&exported, &["/packed_cases/0/case", "/results/0/status"]),
        ["a pass"]
    );
}
