//! Tests commands and C programs as cases.

mod c_programs;
mod interposer;
mod project_file;
mod revisions;
mod test_suites;
mod verdicts;

use std::sync::LazyLock;

use serde_json::Value;

use crate::support::*;

/// Returns the path of the program of `tests/icd/application.c`, whose arguments say what it does.
fn application() -> &'static str {
    static PROGRAM: LazyLock<String> = LazyLock::new(|| compile_application("application"));
    &PROGRAM
}

/// Runs a command as the case `app` on a driver with one device, and returns its result.
fn exec(sandbox: &Sandbox, driver: &str, flags: &[&str], command: &[&str]) -> Value {
    let start = ["exec", "--json", "--name", "app", "--icd", driver];
    let mut results = sandbox.json(&[&start, flags, &["--"], command].concat());
    assert_eq!(results.len(), 1);
    results.remove(0)
}

/// Runs the test application with these steps, which are separated by spaces.
fn exec_steps(sandbox: &Sandbox, driver: &str, flags: &[&str], steps: &str) -> Value {
    let command: Vec<&str> = [application()]
        .into_iter()
        .chain(steps.split(' '))
        .collect();
    exec(sandbox, driver, flags, &command)
}

/// Returns a result as `status: message`.
fn summary(result: &Value) -> String {
    let text = |field: &str| result[field].as_str().unwrap();
    format!("{}: {}", text("status"), text("message"))
}
