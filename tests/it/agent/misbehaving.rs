//! Tests what no real driver does on demand.
//! The words in the kernels are those of `tests/icd/misbehave.c`.

use std::{fs, process::Stdio};

use crate::support::*;

/// Returns the ids of the processes that the driver has noted, which `note_start` asks it to do.
fn started_pids(sandbox: &Sandbox) -> Vec<String> {
    fs::read_to_string(sandbox.path("started"))
        .unwrap_or_default()
        .lines()
        .map(String::from)
        .collect()
}

fn assert_all_gone(pids: &[String]) {
    let is_gone = |pid| match fs::read_to_string(format!("/proc/{pid}/stat")) {
        // A zombie has ended, though nobody has waited for it yet.
        Ok(stat) => stat.contains(") Z "),
        Err(_) => true,
    };
    wait_until("the workers' end", || pids.iter().all(is_gone));
}

#[test]
fn the_run_goes_on_after_whatever_a_driver_does() {
    let sandbox = Sandbox::new();
    let words = [
        "be_killed",
        "chatter",
        "crash_release",
        "exit_quietly",
        "full_disk",
        "hang_build",
        "plain",
    ];
    sandbox.write_cases(&words.map(|word| (word, word)));
    let results = sandbox.run_cases(misbehaving_driver(), &["--timeout", "2"]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/phase", "/signal"]),
        [
            "be_killed blocked build SIGKILL",
            "chatter pass check null",
            "crash_release crash release SIGSEGV",
            "exit_quietly crash build exit code 0",
            "full_disk blocked build null",
            "hang_build hang build null",
            "plain pass check null",
        ]
    );
}

#[test]
fn a_build_has_a_deadline_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write_case("a", "timeout = 600\nbuild.timeout = 0.5", "hang_build");
    let results = sandbox.run_cases(misbehaving_driver(), &[]);
    assert_eq!(
        sorted_fields(&results, &["/message"]),
        ["the build had not ended after 0.5 s"]
    );
}

#[test]
fn slow_output_is_no_hang_but_endless_output_is() {
    let sandbox = Sandbox::new();
    for word in ["babble", "drip"] {
        sandbox.write(
            &format!("cases/{word}.cl"),
            case_text("timeout = 1.5", word),
        );
    }
    let results = sandbox.run_cases(misbehaving_driver(), &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["babble hang", "drip pass"]
    );
}

#[test]
fn a_log_of_100_mb_is_cut_in_the_middle() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("log", "flood_log"), ("output", "flood_output")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--timeout", "300"]);
    assert_eq!(sorted_fields(&results, &["/status"]), ["fail", "pass"]);

    let results = sandbox.stored_results();
    let logs = [
        &results[0]["log"],
        &results[1]["stdout"],
        &results[1]["stderr"],
    ];
    for log in logs {
        let log = log.as_str().unwrap();
        assert!(log.len() <= 256 * 1024 && log.contains("left out"));
    }
}

#[test]
fn a_hang_takes_its_whole_process_tree_along() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "note_start fork_child hang_build")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--timeout", "2"]);
    assert_eq!(sorted_fields(&results, &["/status"]), ["hang"]);
    assert_eq!(started_pids(&sandbox).len(), 6);
    assert_all_gone(&started_pids(&sandbox));
}

#[test]
fn ctrl_c_keeps_what_has_finished_and_a_kill_leaves_no_process_either() {
    for name in ["INT", "TERM", "KILL"] {
        let sandbox = Sandbox::new();
        sandbox.write_cases(&[
            ("a", ""),
            ("b", "note_start fork_child hang_build"),
            ("c", ""),
        ]);
        let mut agent =
            sandbox.run_command(misbehaving_driver(), &["--jobs", "1", "--timeout", "600"]);
        let mut agent = agent
            .env("TMPDIR", sandbox.path(""))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the hang", || started_pids(&sandbox).len() == 3);
        send_signal(agent.id(), name);
        let expected_code = if name == "KILL" { None } else { Some(2) };
        assert_eq!(agent.wait().unwrap().code(), expected_code);
        assert_all_gone(&started_pids(&sandbox));
        let temporary_folders = fs::read_dir(sandbox.path(""))
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .filter(|file_name| file_name.to_str().unwrap().starts_with("clmatrix-"));
        assert_eq!(temporary_folders.count(), 0);
        if name != "KILL" {
            assert_eq!(
                sorted_fields(&sandbox.stored_results(), &["/case", "/status"]),
                ["a pass"]
            );
        }
    }
}

#[test]
fn a_failure_counts_only_if_a_fresh_worker_fails_too() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "wrong_once"), ("b", "poison"), ("c", "victim")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--jobs", "1"]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/attempts", "/flaky"]),
        ["a pass 2 true", "b pass 1 false", "c pass 2 false"]
    );
    assert_eq!(
        sorted_fields(
            &sandbox.stored_results(),
            &["/attempts/0/status", "/attempts/0/fresh"]
        ),
        ["- -", "fail false", "fail true"]
    );
}

#[test]
fn a_driver_that_stops_working_is_not_blamed_for_the_cases_after() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", ""), ("b", "wedge"), ("c", "")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--jobs", "1"]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["a pass", "b blocked", "c blocked"]
    );
    assert_has(
        results[2]["message"].as_str().unwrap(),
        "no longer runs a trivial kernel",
    );
    assert_eq!(
        sandbox.stored_results()[1]["attempts"][0]["status"],
        "crash"
    );
}

#[test]
fn a_worker_is_reused_until_it_leaks() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[
        ("a", "note_start"),
        ("b", "note_start leak"),
        ("c", "note_start"),
    ]);
    sandbox.run_cases(misbehaving_driver(), &["--jobs", "1"]);
    let pids = started_pids(&sandbox);
    assert!(pids[0] == pids[1] && pids[1] != pids[2], "{pids:?}");
}

#[test]
fn the_slowest_recorded_case_starts_first() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", ""), ("b", "hang_build")]);
    let first_case = || {
        sandbox.run_cases(misbehaving_driver(), &["--jobs", "1", "--timeout", "1"])[0]["case"]
            .clone()
    };
    assert_eq!([first_case(), first_case()], ["a", "b"]);
}

#[test]
fn an_upgrade_is_summed_up_and_gates_ci_until_its_fault_is_known() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[
        ("breaks", "wrong_from_2"),
        ("stays", ""),
        ("was-bad", "crash_release"),
    ]);
    let run = |version, flags: &[&str]| {
        let mut command = sandbox.run_command(misbehaving_driver(), flags);
        command.env("MISBEHAVE_VERSION", version).output().unwrap()
    };
    let exit_code = |version, flags: &[&str]| run(version, flags).status.code().unwrap();

    let on_regression = exit_code("1.0", &["--fail-on", "regression"]);
    let on_failure = exit_code("1.0", &["--fail-on", "failure"]);
    assert_eq!([on_regression, on_failure], [0, 1]);

    let unchanged = run("1.0", &["--if-changed"]);
    assert_has(stderr_text(&unchanged), "nothing has changed");

    let upgraded = run("2.0", &["--if-changed", "--fail-on", "regression"]);
    assert_has(
        stderr_text(&upgraded),
        "Since 1.0:\n    broke (1): breaks\n",
    );
    assert_eq!(upgraded.status.code(), Some(1));

    sandbox.stdout(&["ticket", "breaks", "--known"]);
    assert_eq!(exit_code("3.0", &["--fail-on", "regression"]), 0);

    sandbox.write_cases(&[("stays", "edited")]);
    assert_has(stderr_text(&run("3.0", &["--if-changed"])), "1 pass");
}
