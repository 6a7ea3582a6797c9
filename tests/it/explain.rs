//! Tests `clmatrix explain`, its page and its route, and the search of logs.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

const POST: &str = "Since the update <b>nothing</b> builds:\n\n> ptxas /tmp/x-81.ptx, line 4096; error :\n\
                    > Register allocation went round in circles\n\nAny idea?";

/// `link/a` breaks in 575.1 with a message, and is fixed in 580.1.
fn runs() -> [Value; 3] {
    let mut runs = three_versions();
    let failure = &mut runs[1]["results"][0];
    failure["log"] =
        "ptxas input, line 7; error : Register allocation went round in circles".into();
    failure["workarounds"] = json!([{"name": "no optimiser", "options": "-cl-opt-disable"}]);
    runs
}

fn clinfo(device: &str, driver: &str) -> String {
    format!("Platform Name  NVIDIA CUDA\nDevice Name  {device}\nDriver Version  {driver}\n")
}

fn explain(sandbox: &Sandbox, text: &str) -> Vec<Value> {
    sandbox.write("post.txt", text);
    sandbox.json(&["explain", "--json", "--no-reference", "post.txt"])
}

#[test]
fn a_post_finds_the_fault_with_its_versions_and_workaround() {
    let sandbox = Sandbox::new();
    sandbox.import(&runs());
    let matches = explain(&sandbox, POST);
    let fields = [
        "/case",
        "/matched_by",
        "/first_bad/driver",
        "/fixed_in/driver",
        "/workarounds/0/options",
    ];
    assert_eq!(
        sorted_fields(&matches, &fields),
        ["link/a message 575.1 580.1 -cl-opt-disable"]
    );

    let in_another_compiler = "clang -O0 says: Register allocation went round in circles";
    assert!(explain(&sandbox, in_another_compiler).is_empty());

    let on_fixed_driver = explain(
        &sandbox,
        &format!("{POST}\n{}", clinfo("NVIDIA H200", "580.1")),
    );
    assert_has(
        on_fixed_driver[0]["doubt"].to_string(),
        "is not known to have this fault",
    );
}

#[test]
fn a_version_that_was_never_recorded_is_an_inference_from_its_neighbours() {
    let sandbox = Sandbox::new();
    sandbox.import(&runs());
    for (device, driver, expected) in [
        ("NVIDIA H200", "575.1", &["link/a false"][..]),
        ("NVIDIA GeForce GTX 1650", "575.1", &["link/a true"]),
        ("NVIDIA H200", "575.1-2", &["link/a false"]),
        ("NVIDIA H200", "577.9", &["link/a true", "printf/b true"]),
        ("NVIDIA H200", "600.1", &["printf/b true"]),
        ("NVIDIA H200", "500.1", &[]),
    ] {
        let faults = explain(&sandbox, &clinfo(device, driver));
        assert_eq!(
            sorted_fields(&faults, &["/case", "/inferred"]),
            expected,
            "{driver}"
        );
    }

    sandbox.write(
        "post.txt",
        clinfo("Rocket", "1").replace("NVIDIA CUDA", "Acme"),
    );
    let answer = sandbox.stdout(&["explain", "--no-reference", "post.txt"]);
    assert_has(answer, "does not mean that it is sound");
}

#[test]
fn every_form_of_real_clinfo_gives_the_same_faults_without_any_database() {
    let sandbox = Sandbox::new();
    let answers = [&[][..], &["--raw"], &["--json"]].map(|flags| {
        let clinfo = Command::new("clinfo")
            .args(flags)
            .env("OCL_ICD_VENDORS", POCL)
            .output();
        let mut explain = sandbox.command(&["explain", "--json"]);
        explain
            .env_remove("CLMATRIX_DB")
            .env("XDG_DATA_HOME", sandbox.path("data"));
        json_lines(
            &explain
                .write_stdin(clinfo.unwrap().stdout)
                .output()
                .unwrap(),
        )
    });
    assert!(
        answers[0]
            .iter()
            .any(|fault| fault["fixed_in"]["driver"] == "5.0")
    );
    assert!(answers[0] == answers[1] && answers[0] == answers[2]);
    assert!(!sandbox.path("data").exists());
}

#[test]
fn a_real_drivers_fault_matches_and_real_mistakes_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write_case("mistakes/name", "", "v[0] = count;");
    sandbox.write_case("mistakes/call", "", "sqrt(1, 2);");
    sandbox.write_case("mistakes/syntax", "", "int a = 1 int b;");
    sandbox.write_case("mistakes/link", "", "int helper(int); v[0] = helper(1);");
    sandbox.write_case("mistakes/space", "", "local int l; private int *p = &l;");
    for driver in [POCL, RUSTICL, OCLGRIND] {
        sandbox.run_cases(driver, &[]);
    }
    sandbox.stdout(&["run", "--icd", RUSTICL, "constant/array-of-strings"]);

    let empty_sandbox = Sandbox::new();
    let server = Server::start(&empty_sandbox);
    for result in sandbox.stored_results() {
        let logs =
            ["message", "log", "stderr"].map(|field| result[field].as_str().unwrap_or_default());
        let matches = server
            .send("POST", "/api/v1/explain", &[], logs.join("\n").as_bytes())
            .json();
        let cases = sorted_fields(matches.as_array().unwrap(), &["/case"]);
        let case = result["case"].as_str().unwrap().to_owned();
        let is_as_expected = if case.starts_with("mistakes/") {
            cases.is_empty()
        } else {
            cases.contains(&case)
        };
        assert!(is_as_expected, "{result} matches {cases:?}");
    }
}

#[test]
fn the_dashboard_answers_a_stranger_as_the_command_does_and_keeps_nothing() {
    let (sandbox, server) = Server::with_runs(&runs());
    let answer = server.send(
        "POST",
        "/api/v1/explain?reference=false",
        &[],
        POST.as_bytes(),
    );
    assert_eq!(answer.json(), Value::from(explain(&sandbox, POST)));

    let page = server.post_form("/explain?reference=false", &[("text", POST)], "");
    assert_has(page.text(), "fixed in 580.1");
    assert!(!page.body.contains("<b>nothing"));

    assert!(!server.log().contains("Any idea"));
    for name in ["clmatrix.db", "clmatrix.db-wal"] {
        let bytes = fs::read(sandbox.db().with_file_name(name)).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("Any idea"));
    }

    let private = Server::start_with(&sandbox, &["--private"]);
    assert_eq!(
        private
            .send("POST", "/api/v1/explain", &[], POST.as_bytes())
            .status,
        401
    );
}

#[test]
fn a_text_past_the_limit_is_refused() {
    let (sandbox, server) = Server::with_runs(&runs());
    let text = "a".repeat((1 << 20) + 1);
    sandbox.write("long.txt", &text);
    assert_has(
        sandbox.error_message(&["explain", "long.txt"]),
        "limit of 1 MiB",
    );
    let reply = server.post_form("/explain", &[("text", &text)], "");
    assert_eq!(reply.status, 413);
    assert_has(reply.text(), "limit of 1 MiB");
}

#[test]
fn the_search_finds_messages_logs_and_references() {
    let mut runs = runs();
    runs[2]["cases"] = json!([{
        "case": "hang/c", "revision": "1", "title": "C", "refs": ["https://example.org/issues/4711"],
        "file": "c.cl", "text": "",
    }]);
    let (_sandbox, server) = Server::with_runs(&runs);
    for (search, case) in [
        ("link+FAILED", "link/a"),
        ("circles+register", "link/a"),
        ("issues/4711", "hang/c"),
    ] {
        let matrix = server.get(&format!("/api/v1/matrix?q={search}")).json();
        assert_eq!(
            sorted_fields(matrix["rows"].as_array().unwrap(), &["/case"]),
            [case]
        );
    }
    assert_has(server.get("/regressions?q=circles").text(), "link/a");
}
