//! Tests `clmatrix capture` on the scenes of `tests/icd/captured.c`.

mod endings;
mod selection;
mod steps;

use std::{fs, process, sync::LazyLock};

use assert_cmd::Command;

use crate::support::*;

fn application() -> &'static str {
    static PROGRAM: LazyLock<String> = LazyLock::new(|| {
        let program = format!("{}/captured", env!("CARGO_TARGET_TMPDIR"));

        // Another test process may be running the program, so it is replaced in one step.
        let new_build = format!("{program}.{}", process::id());
        Command::new("cc")
            .arg(project_file("tests/icd/captured.c"))
            .args(["-lOpenCL", "-pthread", "-o", &new_build])
            .assert()
            .success();
        fs::rename(new_build, &program).unwrap();
        program
    });
    &PROGRAM
}

/// Returns the arguments that capture these scenes, separated by spaces, into the folder `cases`.
fn capture_args<'a>(driver: &'a str, flags: &[&'a str], scenes: &'a str) -> Vec<&'a str> {
    let start = ["capture", "--out", "cases", "--icd", driver];
    let mut args = [&start, flags, &["--", application()]].concat();
    args.extend(scenes.split(' '));
    args
}

/// Captures the scenes, and returns what the command prints.
fn capture(sandbox: &Sandbox, driver: &str, flags: &[&str], scenes: &str) -> String {
    sandbox.stdout(&capture_args(driver, flags, scenes))
}

/// Returns the names of the launches in the folder `cases`, as in `0001-add`.
fn captured_launches(sandbox: &Sandbox) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(sandbox.path("cases")).unwrap() {
        let file_name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = file_name.strip_prefix("launch-") {
            names.push(name.trim_end_matches(".cl").to_owned());
        }
    }
    names.sort();
    names
}

fn assert_all_pass(sandbox: &Sandbox, driver: &str) {
    let results = sandbox.run_cases(driver, &[]);
    assert!(!results.is_empty());
    for result in results {
        assert_eq!(result["status"], "pass", "{result}");
    }
}
