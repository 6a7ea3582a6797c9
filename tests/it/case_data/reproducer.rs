//! Compiles and runs reproducers on PoCL.

use assert_cmd::{Command, assert::Assert};

use crate::support::*;

/// Runs the reproducer of a case file, or of the id of a recorded case.
pub fn reproduce(sandbox: &Sandbox, case: &str) -> Assert {
    sandbox.write("repro.c", sandbox.stdout(&["repro", case]));
    compile_and_run(sandbox, "repro.c")
}

pub fn compile_and_run(sandbox: &Sandbox, file: &str) -> Assert {
    Command::new("cc")
        .args(["-std=c99", "-Wall", "-Wextra", "-Werror", file])
        .args(["-lOpenCL", "-lm", "-o", "repro"])
        .current_dir(sandbox.path(""))
        .assert()
        .success();

    Command::new(sandbox.path("repro"))
        .env("OCL_ICD_VENDORS", sandbox.write("one.icd", POCL))
        .env("POCL_CACHE_DIR", sandbox.path("cache"))
        .assert()
}

pub fn printed(finished: Assert) -> String {
    String::from_utf8_lossy(&finished.get_output().stdout).into_owned()
}
