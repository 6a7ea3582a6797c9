//! Tests `clmatrix hunt` on real drivers.

use std::{
    collections::HashSet,
    fs,
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::support::*;

// A change to the generator needs other seeds.
/// Oclgrind 21.10 takes the wrong arm of a `switch` in this kernel.
const SEED_THAT_OCLGRIND_FAILS: &str = "630279124182";
/// This kernel crashes PoCL 3.1, and takes long to reduce.
const SEED_THAT_CRASHES_POCL: &str = "1020243092733";

fn file_names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn hunt_one_kernel(sandbox: &Sandbox, flags: &[&str]) -> Vec<Value> {
    let hunt = [
        "hunt",
        "--out",
        "found",
        "--json",
        "--icd",
        OCLGRIND,
        "--kernels",
        "1",
    ];
    sandbox.json(&[&hunt[..], &["--seed", SEED_THAT_OCLGRIND_FAILS], flags].concat())
}

#[test]
fn oclgrind_finds_nothing_undefined_in_generated_kernels_and_agrees_with_most_answers() {
    let sandbox = Sandbox::new();
    for folder in ["cases", "again"] {
        sandbox.stdout(&["hunt", "--out", folder, "--generate", "60", "--seed", "9"]);
    }
    for name in file_names(&sandbox, "cases") {
        assert_eq!(
            sandbox.read(&format!("cases/{name}")),
            sandbox.read(&format!("again/{name}"))
        );
    }

    let flags = [
        "--env",
        "OCLGRIND_DATA_RACES=1",
        "--env",
        "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable",
    ];
    let results = sandbox.run_cases(OCLGRIND, &flags);
    // Oclgrind has faults of its own, as in `mad_sat` and in `&&` on vectors.
    let passes = results.iter().filter(|result| result["status"] == "pass");
    assert!(passes.count() >= 55, "{results:?}");
    for result in sandbox.stored_results() {
        assert!(result["error"].is_null(), "{result}");
        assert!(
            !result["stderr"].to_string().contains("Kernel: "),
            "{result}"
        );
    }
}

#[test]
fn a_finding_is_small_fails_when_run_and_is_known_to_the_next_hunt() {
    let sandbox = Sandbox::new();
    let findings = hunt_one_kernel(&sandbox, &["--reference-icd", POCL]);
    let [finding] = findings.as_slice() else {
        panic!("{findings:?}");
    };
    assert_eq!(finding["seed"].to_string(), SEED_THAT_OCLGRIND_FAILS);
    assert!(finding["lines"].as_u64().unwrap() <= 15 && finding["fully_reduced"] == true);
    assert_has(finding["passes_on"].to_string(), "PoCL");
    assert!(finding["device"].is_string() && finding["driver"].is_string());

    let case_file = finding["case_file"].as_str().unwrap();
    let results = sandbox.json(&["run", "--json", "--icd", OCLGRIND, case_file]);
    assert_eq!(results[0]["status"], finding["status"]);
    sandbox.stdout(&["report", case_file, "--out", "report.zip"]);

    let with_note = format!("{}// My note.\n", sandbox.read(case_file));
    sandbox.write(case_file, &with_note);
    let again = hunt_one_kernel(&sandbox, &[]);
    assert_eq!(again[0]["known"], results[0]["case"]);
    assert_eq!(file_names(&sandbox, "found").len(), 1);
    assert_eq!(sandbox.read(case_file), with_note);
}

#[test]
fn ctrl_c_keeps_what_was_being_reduced() {
    let sandbox = Sandbox::new();
    let args = [
        "hunt",
        "--out",
        "found",
        "--json",
        "--icd",
        POCL,
        "--jobs",
        "1",
        "--kernels",
        "1",
        "--no-oclgrind",
    ];
    let mut command = sandbox.std_command(&args);
    command.args(["--seed", SEED_THAT_CRASHES_POCL]);
    let hunt = command.stdout(Stdio::piped()).spawn().unwrap();

    // Each crash ends a worker. The first is the search's, and the second the kernel's by itself.
    let children = format!("-P{}", hunt.id());
    let mut workers = HashSet::new();
    wait_until("the reduction", || {
        let listed = Command::new("pgrep")
            .arg(&children)
            .output()
            .unwrap()
            .stdout;
        workers.extend(String::from_utf8_lossy(&listed).lines().map(String::from));
        workers.len() > 6
    });
    send_signal(hunt.id(), "INT");

    let output = hunt.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_eq!(json_lines(&output).len(), 1);
    assert_eq!(file_names(&sandbox, "found").len(), 1);
}

#[test]
fn a_hunt_without_a_verdict_is_an_error_and_no_all_clear() {
    let sandbox = Sandbox::new();
    sandbox.write("wedged", "");
    let hunt = [
        "hunt",
        "--out",
        "found",
        "--icd",
        misbehaving_driver(),
        "--no-oclgrind",
    ];
    let error = sandbox.error_message(&hunt);
    assert_has(&error, "cannot run a trivial kernel");
    assert_has(&error, "no kernel has had a verdict");
}

#[test]
fn what_a_gpu_was_running_when_a_hunt_ended_abruptly_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "found/running.txt",
        case_text("tags = ['locks-machine']", ""),
    );
    let warning = sandbox.stderr(&["hunt", "--out", "found", "--generate", "1", "--seed", "1"]);
    assert_has(warning, "an earlier hunt ended abruptly");
    assert_eq!(file_names(&sandbox, "found"), ["doubtful", "seed-1.cl"]);
    assert!(file_names(&sandbox, "found/doubtful")[0].starts_with("lock-up-"));
}
