//! What no real driver does on demand. The words in the kernels are those of `tests/icd/misbehave.c`.

use std::{fs, process::Stdio};

use crate::support::*;

fn started(sandbox: &Sandbox) -> Vec<String> {
    fs::read_to_string(sandbox.path("started"))
        .unwrap_or_default()
        .lines()
        .map(String::from)
        .collect()
}

fn assert_all_gone(pids: &[String]) {
    let is_gone = |pid| {
        fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
    };
    eventually("the workers' end", || {
        pids.iter().all(is_gone).then_some(())
    });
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
    sandbox.cases(&words.map(|word| (word, word)));
    assert_eq!(
        fields(
            &sandbox.run(misbehaving(), &["--timeout", "2"]),
            &["/case", "/status", "/phase", "/signal"]
        ),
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
    sandbox.write(
        "cases/a.cl",
        case("timeout = 600\nbuild.timeout = 0.5", "hang_build"),
    );
    assert_eq!(
        fields(&sandbox.run(misbehaving(), &[]), &["/message"]),
        ["the build had not ended after 0.5 s"]
    );
}

#[test]
fn slow_output_is_no_hang_but_endless_output_is() {
    let sandbox = Sandbox::new();
    for word in ["babble", "drip"] {
        sandbox.write(&format!("cases/{word}.cl"), case("timeout = 1.5", word));
    }
    assert_eq!(
        fields(&sandbox.run(misbehaving(), &[]), &["/case", "/status"]),
        ["babble hang", "drip pass"]
    );
}

#[test]
fn a_log_of_100_mb_is_cut_in_the_middle() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("log", "flood_log"), ("output", "flood_output")]);
    assert_eq!(
        fields(
            &sandbox.run(misbehaving(), &["--timeout", "300"]),
            &["/status"]
        ),
        ["fail", "pass"]
    );
    let results = sandbox.results();
    for log in [
        &results[0]["log"],
        &results[1]["stdout"],
        &results[1]["stderr"],
    ]
    .map(|it| it.as_str().unwrap())
    {
        assert!(log.len() <= 256 * 1024 && log.contains("left out"));
    }
}

#[test]
fn a_hang_takes_its_whole_process_tree_along() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "note_start fork_child hang_build")]);
    assert_eq!(
        fields(
            &sandbox.run(misbehaving(), &["--timeout", "2"]),
            &["/status"]
        ),
        ["hang"]
    );
    assert_eq!(started(&sandbox).len(), 6);
    assert_all_gone(&started(&sandbox));
}

#[test]
fn ctrl_c_keeps_what_has_finished_and_a_kill_leaves_no_process_either() {
    for name in ["INT", "TERM", "KILL"] {
        let sandbox = Sandbox::new();
        sandbox.cases(&[
            ("a", ""),
            ("b", "note_start fork_child hang_build"),
            ("c", ""),
        ]);
        let mut agent = sandbox.running(misbehaving(), &["--jobs", "1", "--timeout", "600"]);
        let mut agent = agent
            .env("TMPDIR", sandbox.path(""))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the hang", || (started(&sandbox).len() == 3).then_some(()));
        signal(agent.id(), name);
        assert_eq!(agent.wait().unwrap().code(), (name != "KILL").then_some(2));
        assert_all_gone(&started(&sandbox));
        let entries = fs::read_dir(sandbox.path(""))
            .unwrap()
            .map(|it| it.unwrap().file_name());
        assert_eq!(
            entries
                .filter(|it| it.to_str().unwrap().starts_with("clmatrix-"))
                .count(),
            0
        );
        if name != "KILL" {
            assert_eq!(
                fields(&sandbox.results(), &["/case", "/status"]),
                ["a pass"]
            );
        }
    }
}

#[test]
fn a_failure_counts_only_if_a_fresh_worker_fails_too() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "wrong_once"), ("b", "poison"), ("c", "victim")]);
    let lines = sandbox.run(misbehaving(), &["--jobs", "1"]);
    assert_eq!(
        fields(&lines, &["/case", "/status", "/attempts", "/flaky"]),
        ["a pass 2 true", "b pass 1 false", "c pass 2 false"]
    );
    assert_eq!(
        fields(
            &sandbox.results(),
            &["/attempts/0/status", "/attempts/0/fresh"]
        ),
        ["- -", "fail false", "fail true"]
    );
}

#[test]
fn a_driver_that_stops_working_is_not_blamed_for_the_cases_after() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", ""), ("b", "wedge"), ("c", "")]);
    let lines = sandbox.run(misbehaving(), &["--jobs", "1"]);
    assert_eq!(
        fields(&lines, &["/case", "/status"]),
        ["a pass", "b blocked", "c blocked"]
    );
    assert_has(
        lines[2]["message"].as_str().unwrap(),
        "no longer runs a trivial kernel",
    );
    assert_eq!(sandbox.results()[1]["attempts"][0]["status"], "crash");
}

#[test]
fn a_worker_is_reused_until_it_leaks() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[
        ("a", "note_start"),
        ("b", "note_start leak"),
        ("c", "note_start"),
    ]);
    sandbox.run(misbehaving(), &["--jobs", "1"]);
    let pids = started(&sandbox);
    assert!(pids[0] == pids[1] && pids[1] != pids[2], "{pids:?}");
}

#[test]
fn the_slowest_recorded_case_starts_first() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", ""), ("b", "hang_build")]);
    let order =
        || sandbox.run(misbehaving(), &["--jobs", "1", "--timeout", "1"])[0]["case"].clone();
    assert_eq!([order(), order()], ["a", "b"]);
}

#[test]
fn an_upgrade_is_summed_up_and_gates_ci_until_its_fault_is_known() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[
        ("breaks", "wrong_from_2"),
        ("stays", ""),
        ("was-bad", "crash_release"),
    ]);
    let run = |version, flags: &[&str]| {
        let done = sandbox
            .running(misbehaving(), flags)
            .env("MISBEHAVE_VERSION", version)
            .output()
            .unwrap();
        (
            done.status.code().unwrap(),
            String::from_utf8(done.stderr).unwrap(),
        )
    };
    assert_eq!(
        [
            run("1.0", &["--fail-on", "regression"]).0,
            run("1.0", &["--fail-on", "failure"]).0
        ],
        [0, 1]
    );
    assert_has(run("1.0", &["--if-changed"]).1, "nothing has changed");
    let (code, said) = run("2.0", &["--if-changed", "--fail-on", "regression"]);
    assert_has(said, "Since 1.0:\n    broke (1): breaks\n");
    assert_eq!(code, 1);
    sandbox.stdout(&["ticket", "breaks", "--known"]);
    assert_eq!(run("3.0", &["--fail-on", "regression"]).0, 0);
    sandbox.cases(&[("stays", "edited")]);
    assert_has(run("3.0", &["--if-changed"]).1, "1 pass");
}
