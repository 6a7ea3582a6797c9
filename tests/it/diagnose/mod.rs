//! Tests `diagnose` with small applications, on real faults of Debian's PoCL.

mod faulty_applications;
mod faulty_drivers;

use std::{process, sync::LazyLock};

use serde_json::Value;

use crate::support::*;

/// The application of `tests/icd/one_kernel.c`, with one kernel and one habit.
struct Application {
    sandbox: Sandbox,
    habit: &'static str,
}

impl Application {
    /// `body` starts on line 3 of the source. The right results are those of `right_driver`.
    fn new(body: &str, habit: &'static str, right_driver: &str) -> Self {
        Self::with_results_of(body, body, habit, right_driver)
    }

    /// The right results are those of another kernel, which does what the author has meant.
    fn with_results_of(body: &str, meant_body: &str, habit: &'static str, driver: &str) -> Self {
        let application = Self {
            sandbox: Sandbox::new(),
            habit,
        };
        application.write_kernel(meant_body);
        let flags = [
            "exec",
            "--name",
            "first",
            "--icd",
            driver,
            "--fail-on",
            "failure",
        ];
        let command = ["--", program(), "k.cl", "right.bin"];
        let arguments = [&flags[..], &command].concat();
        application.sandbox.command(&arguments).assert().success();
        application.write_kernel(body);
        application
    }

    fn write_kernel(&self, body: &str) {
        let head = "kernel void k(global int *out, global int *in) {\n\
                    int i = get_global_id(0), me = get_local_id(0);";
        self.sandbox.write("k.cl", format!("{head}\n{body}\n}}\n"));
    }

    fn diagnose_command(&self, flags: &[&str]) -> process::Command {
        let start = ["diagnose", "--json", "--out", "found"];
        let command = ["--", program(), "k.cl", "right.bin", self.habit];
        self.sandbox
            .std_command(&[&start, flags, &command].concat())
    }

    fn diagnose_with(&self, flags: &[&str]) -> Value {
        let output = self.diagnose_command(flags).output().unwrap();
        assert!(output.status.success(), "{}", stderr_text(&output));
        json_lines(&output).pop().unwrap()
    }

    fn diagnose_against_oclgrind(&self) -> Value {
        self.diagnose_with(&["--icd", POCL, "--reference-icd", OCLGRIND])
    }

    fn diagnose(&self) -> Value {
        self.diagnose_with(&["--icd", POCL, "--reference-icd", RUSTICL])
    }
}

fn program() -> &'static str {
    static PROGRAM: LazyLock<String> = LazyLock::new(|| compile_application("one_kernel"));
    &PROGRAM
}

#[track_caller]
fn assert_concludes(result: &Value, conclusion: &str, part_of_reason: &str) {
    assert_eq!(result["conclusion"], conclusion, "{result:#}");
    assert_has(result["reason"].as_str().unwrap(), part_of_reason);
    if conclusion != "driver" {
        assert_eq!(result["report"], Value::Null);
    }
}
