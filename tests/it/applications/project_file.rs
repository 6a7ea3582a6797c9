//! Tests `clmatrix.toml`.

use std::{fs, os::unix::fs::PermissionsExt};

use super::application;
use crate::support::*;

/// Writes a project with a kernel, and a command that fails from version 2 of the driver on.
fn write_project(sandbox: &Sandbox, folder: &str, more: &str) {
    sandbox.write(&format!("{folder}kernels/k.cl"), case_text("", ""));
    let script = format!(
        "test $A$B = 12 && {} list context build=wrong_from_2 launch",
        application()
    );
    sandbox.write(&format!("{folder}test.sh"), script);
    let text = format!(
        "cases = ['kernels']\nenv.A = '1'\n\n[[command]]\nname = 'app'\nrun = ['sh', 'test.sh']\n\
         env.B = '2'\nmust_print = 'result 1'\n{more}"
    );
    sandbox.write(
        &format!("{folder}clmatrix.toml"),
        format!("\u{feff}{text}").replace('\n', "\r\n"),
    );
}

#[test]
fn run_tests_the_project_in_the_working_folder_and_first_says_what_it_runs() {
    let sandbox = Sandbox::new();
    write_project(&sandbox, "", "");
    let run = ["run", "--json", "--icd", misbehaving_driver()];
    let output = sandbox.command(&run).output().unwrap();
    assert!(
        stderr_text(&output)
            .starts_with("Using clmatrix.toml; --no-project ignores it.\n  app runs: sh test.sh\n")
    );
    assert_eq!(
        sorted_fields(&json_lines(&output), &["/case", "/status"]),
        ["app pass", "k pass"]
    );

    let cases_with =
        |flags: &[&str]| sorted_fields(&sandbox.json(&[&run, flags].concat()), &["/case"]);
    assert_eq!(cases_with(&["app"]), ["app"]);
    assert_eq!(cases_with(&["kernels"]), ["k"]);
    assert_has(
        sandbox.error_message(&["run", "--no-project", "app"]),
        "no case matches `app`",
    );
}

#[test]
fn a_project_elsewhere_or_with_more_time_is_the_same_revision() {
    let sandbox = Sandbox::new();
    write_project(&sandbox, "one/", "");
    write_project(&sandbox, "two/", "timeout = 50");
    let result = |file| {
        let results = sandbox.json(&[
            "run",
            "app",
            "--json",
            "--icd",
            misbehaving_driver(),
            "--project",
            file,
        ]);
        sorted_fields(&results, &["/status", "/revision"]).remove(0)
    };
    assert!(result("one/clmatrix.toml").starts_with("pass"));
    assert_eq!(result("one/clmatrix.toml"), result("two/clmatrix.toml"));
}

#[test]
fn a_known_fault_opens_the_gate_only_on_its_driver() {
    let sandbox = Sandbox::new();
    write_project(&sandbox, "", "[[known]]\ncase = 'app'\non = 'other 2.1'");
    for (version, status) in [("2.1", 0), ("2.10", 1)] {
        let mut run =
            sandbox.command(&["run", "--fail-on", "failure", "--icd", misbehaving_driver()]);
        run.env("MISBEHAVE_VERSION", version).assert().code(status);
    }
}

#[test]
fn a_file_that_anyone_may_write_is_used_only_when_it_is_named() {
    let sandbox = Sandbox::new();
    write_project(&sandbox, "", "");
    fs::set_permissions(
        sandbox.path("clmatrix.toml"),
        fs::Permissions::from_mode(0o666),
    )
    .unwrap();
    assert_has(sandbox.error_message(&["run"]), "anyone may write to it");
    let results = sandbox.json(&[
        "run",
        "--json",
        "--project",
        "clmatrix.toml",
        "--icd",
        misbehaving_driver(),
    ]);
    assert_eq!(results.len(), 2);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    for (more, expected) in [
        (
            "timout = 5",
            "clmatrix.toml:9: unknown key `timout`; did you mean `timeout`?",
        ),
        ("timeout = -1", "clmatrix.toml:4: a timeout must be"),
        ("must_not_print = '('", "clmatrix.toml:4: regex parse error"),
        (
            "[[command]]\nname = 'app'\nrun = ['true']",
            "clmatrix.toml:9: two commands have the name `app`",
        ),
        (
            "[[command]]\nname = 'b'\nrun = []",
            "clmatrix.toml:9: `run` is empty",
        ),
        (
            "[[command]]\nname = 'b'\nrun = ['./nope']",
            "the command `b`: there is no program `./nope`",
        ),
        (
            "[[command]]\nname = 'k'\nrun = ['true']",
            "two cases have the id `k`",
        ),
    ] {
        write_project(&sandbox, "", more);
        assert_has(sandbox.error_message(&["run"]), expected);
    }
}
