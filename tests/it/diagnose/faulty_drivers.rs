//! Each kind of a driver's fault ends in a case that tells the drivers apart, and in a zip.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use assert_cmd::Command;
use serde_json::Value;

use super::{Application, assert_concludes};
use crate::support::*;

/// PoCL loses the values of this kernel, although no work-item takes either `return`.
const MISCOMPILED: &str = "local int box[16];
if (in[me] < 0) { out[me] = -1; return; }
box[me] = in[i];
barrier(CLK_LOCAL_MEM_FENCE);
if (box[15 - me] > 9999) { out[me + 4] = -2; return; }
out[get_global_id(0)] = box[15 - me];
if (me == 0) out[i] = 9;";

/// A launch of this kernel crashes PoCL.
const CRASHING: &str = "local int box[16];
int sum = 0;
for (int n = 0; n < me; n++) { if (in[n] < 0) return; sum += in[n]; }
box[me] = sum;
barrier(CLK_LOCAL_MEM_FENCE);
out[i] = box[15 - me];";

/// Interrupts the reducer, which has tests of its own, as soon as it starts.
fn diagnose_until_reduction(application: &Application) -> Value {
    let mut command = application.diagnose_command(&[
        "--icd",
        POCL,
        "--reference-icd",
        RUSTICL,
        "--budget",
        "150",
    ]);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        if line.unwrap().starts_with("Reducing") {
            send_signal(child.id(), "INT");
        }
    }
    json_lines(&child.wait_with_output().unwrap())
        .pop()
        .unwrap()
}

/// Returns the text of the report.
#[track_caller]
fn assert_is_ready_for_vendor(application: &Application, result: &Value, status: &str) -> String {
    let case_file = result["case_file"].as_str().unwrap();
    for (driver, status) in [(POCL, status), (RUSTICL, "pass")] {
        let results = application
            .sandbox
            .json(&["run", "--json", case_file, "--icd", driver]);
        assert_eq!(results[0]["status"], status);
    }

    let zip = application.sandbox.path(result["report"].as_str().unwrap());
    let mut unzip = Command::new("unzip");
    let unzipped = unzip.arg("-p").arg(zip).arg("report.md").assert().success();
    String::from_utf8(unzipped.get_output().stdout.clone()).unwrap()
}

#[test]
fn wrong_values_are_proven_on_the_application_and_ctrl_c_keeps_the_report() {
    let application = Application::new(MISCOMPILED, "", RUSTICL);
    let result = diagnose_until_reduction(&application);
    assert_concludes(&result, "driver", "computes the kernel k wrongly");
    assert_eq!(result["kernel"], "k");

    let report = assert_is_ready_for_vendor(&application, &result, "fail");
    assert_has(report, "put in for k, the application passes on PoCL");
}

#[test]
#[ignore = "slow"]
fn slow_wrong_values_are_found_although_the_application_checks_nothing() {
    let result = diagnose_until_reduction(&Application::new(MISCOMPILED, "no-check", RUSTICL));
    assert_concludes(&result, "driver", "computes the kernel k wrongly");
}

#[test]
#[ignore = "slow"]
fn slow_wrong_printed_output_is_found() {
    let body = "if (i == 42) printf(\"[%+ d]\\n\", in[i]);";
    let application = Application::new(body, "", RUSTICL);
    let result = diagnose_until_reduction(&application);
    assert_concludes(&result, "driver", "[ +42]");
    assert_is_ready_for_vendor(&application, &result, "fail");
}

#[test]
#[ignore = "slow"]
fn slow_a_fault_in_a_late_launch_is_found() {
    let result = diagnose_until_reduction(&Application::new(MISCOMPILED, "many-launches", RUSTICL));
    assert_concludes(&result, "driver", "computes the kernel k wrongly");
}

#[test]
fn a_crash_in_a_launch_is_proven_on_the_application() {
    let application = Application::new(CRASHING, "", RUSTICL);
    let result = diagnose_until_reduction(&application);
    assert_concludes(&result, "driver", "the kernel k crashes");
    assert_has(result["evidence"].to_string(), "the application passes");
    assert_is_ready_for_vendor(&application, &result, "crash");
}

#[test]
fn a_compilers_abort_is_reduced() {
    let body = "out[i] = table[in[1]];
}
constant int table[] = {3, 4};
void unused() {";
    let body = format!(
        "extern constant int table[];
{body}"
    );
    let application = Application::new(&body, "", POCL);
    let result = application.diagnose_with(&["--icd", RUSTICL, "--reference-icd", POCL]);
    assert_concludes(&result, "driver", "the build of a program crashes");
    assert!(result["report"].is_string(), "{result:#}");

    let case = application
        .sandbox
        .read(result["case_file"].as_str().unwrap());
    assert!(
        case.contains("table[]") && !case.contains("unused"),
        "{case}"
    );
}

#[test]
#[ignore = "slow"]
fn slow_a_refusal_is_the_drivers_fault_only_against_two_families() {
    let body = "out[i] = __FAST_RELAXED_MATH__;";
    let application = Application::with_results_of(body, "", "-cl-fast-relaxed-math", POCL);
    let one_family = ["--icd", OCLGRIND, "--reference-icd", POCL, "--budget", "30"];
    let result = application.diagnose_with(&one_family);
    assert_concludes(&result, "undecided", "two families");

    let result =
        application.diagnose_with(&[&one_family[..], &["--reference-icd", RUSTICL]].concat());
    assert_concludes(&result, "driver", "refuses a program");
    assert_eq!(result["line"]["number"], 3);
}

#[test]
#[ignore = "slow"]
fn slow_a_build_that_hangs_ends_in_a_report() {
    let application = Application::new("int hang_build;\nout[i] = 1;", "", POCL);
    let drivers = ["--icd", misbehaving_driver(), "--reference-icd", POCL];
    let limits = ["--timeout", "3", "--budget", "90"];
    let result = application.diagnose_with(&[drivers, limits].concat());
    assert_concludes(&result, "driver", "hangs");
    assert!(result["report"].is_string(), "{result:#}");
}

#[test]
fn without_oclgrind_no_kernel_is_known_to_be_valid() {
    let application = Application::new(MISCOMPILED, "", RUSTICL);
    // PoCL needs a linker, and nothing else is to be found.
    let tools = application.sandbox.path("tools");
    std::fs::create_dir(&tools).unwrap();
    std::os::unix::fs::symlink("/usr/bin/ld", tools.join("ld")).unwrap();

    let mut command = application.diagnose_command(&["--icd", POCL, "--reference-icd", RUSTICL]);
    let result = json_lines(&command.env("PATH", tools).output().unwrap()).remove(0);
    assert_concludes(&result, "undecided", "`clmatrix drivers install oclgrind`");
    assert!(result["case_file"].is_string());
}

#[test]
fn a_budget_that_is_used_up_gives_no_verdict() {
    let application = Application::new(MISCOMPILED, "", RUSTICL);
    let result = application.diagnose_with(&["--icd", POCL, "--budget", "0.01"]);
    assert_concludes(&result, "undecided", "--budget gives more");
}
