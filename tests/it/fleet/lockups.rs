//! Tests a machine that locks up during a case.
//!
//! The reboot is simulated: the agent is killed, and its journal gets the id of another boot.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{server::Server, support::*};

/// Prepares a run in which the test driver is a GPU, and `journalctl` is the sandbox's own.
fn gpu_command(sandbox: &Sandbox, flags: &[&str]) -> Command {
    let mut command = sandbox.run_command(
        misbehaving_driver(),
        &[&["--timeout", "600"], flags].concat(),
    );
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    command.env("MISBEHAVE", "gpu").env("PATH", path);
    command
}

/// Returns each case with its status and its lock-up.
fn run_on_gpu(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let output = gpu_command(sandbox, flags).output().unwrap();
    sorted_fields(&json_lines(&output), &["/case", "/status", "/lockup"])
}

/// Case `b` hangs in this sandbox, and `journalctl` prints `kernel_log` for the earlier boot.
fn sandbox_with_hang(kernel_log: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", ""), ("b", "note_start hang_build"), ("c", "")]);
    let journalctl = sandbox.write("bin/journalctl", format!("#!/bin/sh\necho '{kernel_log}'"));
    fs::set_permissions(journalctl, fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn freeze_and_reboot(sandbox: &Sandbox, flags: &[&str]) {
    kill_during_case(gpu_command(sandbox, flags), sandbox);
    simulate_reboot(sandbox);
}

fn kill_during_case(mut command: Command, sandbox: &Sandbox) {
    let mut agent = command
        .env("TMPDIR", sandbox.path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_for("the case's start", || {
        fs::remove_file(sandbox.path("started")).ok()
    });
    agent.kill().unwrap();
    agent.wait().unwrap();
}

/// Dates each journal to an earlier boot, and ends it in a torn line, as a power cut would.
fn simulate_reboot(sandbox: &Sandbox) {
    let boot_id = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap();
    for entry in fs::read_dir(sandbox.path("clmatrix.db.agent/journal")).unwrap() {
        let journal = entry.unwrap().path();
        let text = fs::read_to_string(&journal).unwrap();
        let text = text.replace(boot_id.trim(), "earlier");
        fs::write(journal, text + "{\"finished\":{\"ru\0\0\0").unwrap();
    }
}

#[test]
fn a_lock_up_is_suspected_until_a_retry_confirms_it_and_is_then_left_out() {
    let sandbox = sandbox_with_hang("usb 1-1: new device");
    freeze_and_reboot(&sandbox, &[]);
    assert_eq!(
        run_on_gpu(&sandbox, &[]),
        ["a pass null", "b blocked suspected", "c pass null"]
    );
    assert_eq!(
        sorted_fields(
            sandbox.exported_runs()[0]["results"].as_array().unwrap(),
            &["/case", "/status"]
        ),
        ["a pass", "b blocked"]
    );
    assert_has(Server::start(&sandbox).get("/").body, "Suspected lock-up");
    assert!(sandbox.json(&["regressions", "--all", "--json"]).is_empty());

    freeze_and_reboot(&sandbox, &["--retry-lockups"]);
    assert_eq!(
        run_on_gpu(&sandbox, &[]),
        ["a pass null", "b blocked confirmed", "c pass null"]
    );

    let regressions = sandbox.json(&["regressions", "--all", "--json"]);
    assert_eq!(
        sorted_fields(&regressions, &["/case", "/status"]),
        ["b hang"]
    );
}

#[test]
fn the_earlier_boots_kernel_log_confirms_a_lock_up() {
    let log = "amdgpu 0000:03:00.0: amdgpu: ring comp_1.0.0 timeout, signaled seq=4";
    let sandbox = sandbox_with_hang(log);
    freeze_and_reboot(&sandbox, &[]);
    assert_eq!(run_on_gpu(&sandbox, &[])[1], "b blocked confirmed");
    assert_eq!(
        sorted_fields(&sandbox.stored_results()[1..2], &["/status", "/kernel_log"]),
        [format!("hang {log}")]
    );
}

#[test]
fn an_agent_that_was_only_killed_blames_no_case() {
    let sandbox = sandbox_with_hang("");
    kill_during_case(gpu_command(&sandbox, &[]), &sandbox);
    run_on_gpu(&sandbox, &["--only", "c"]);
    assert_eq!(
        sorted_fields(&sandbox.stored_results(), &["/case", "/status"]),
        ["a pass", "c pass"]
    );
}

#[test]
fn a_case_that_can_lock_a_machine_needs_a_flag_on_a_gpu_only() {
    let sandbox = Sandbox::new();
    sandbox.write_case("a", "tags = ['locks-machine']", "");
    assert_eq!(
        [
            run_on_gpu(&sandbox, &[]),
            run_on_gpu(&sandbox, &["--allow-lockups"])
        ],
        [["a skip null"], ["a pass null"]]
    );
    assert_eq!(
        sandbox.run_cases(misbehaving_driver(), &[])[0]["status"],
        "pass"
    );
}

/// Prepares `check`, `reduce` or `workaround` of the case that hangs, on the GPU.
fn investigation_command(sandbox: &Sandbox, command: &str) -> Command {
    let mut args = vec![
        command,
        "cases/b.cl",
        "--icd",
        misbehaving_driver(),
        "--timeout",
        "600",
    ];
    match command {
        "check" => args.push("--no-oclgrind"),
        "reduce" => args.extend([
            "--no-oclgrind",
            "--reference-icd",
            OCLGRIND,
            "--out",
            "o.cl",
        ]),
        _ => {}
    }
    let mut command = sandbox.std_command(&args);
    command.env("MISBEHAVE", "gpu");
    command
}

#[test]
fn every_command_remembers_a_lock_up_and_then_leaves_the_case_out() {
    for command in ["check", "reduce", "workaround"] {
        let sandbox = sandbox_with_hang("");
        sandbox.write_cases(&[("b", "int note_start, hang_build; *v += 1;")]);
        kill_during_case(investigation_command(&sandbox, command), &sandbox);
        simulate_reboot(&sandbox);

        let again = investigation_command(&sandbox, command).output().unwrap();
        let printed = String::from_utf8([again.stdout, again.stderr].concat()).unwrap();
        assert_has(printed, "--retry-lockups runs it again");
        assert!(!sandbox.path("started").exists(), "{command} ran it again");
        fs::rename(sandbox.path("cases/b.cl"), sandbox.path("cases/b2.cl")).unwrap();
        assert_eq!(run_on_gpu(&sandbox, &[])[1], "b2 blocked suspected");
    }
}

/// Leaves a journal that says `b` was running at a freeze, though the store has its result.
fn lose_the_journals_end(sandbox: &Sandbox) -> PathBuf {
    freeze_and_reboot(sandbox, &[]);
    let journal = fs::read_dir(sandbox.path("clmatrix.db.agent/journal"))
        .unwrap()
        .next();
    let journal = journal.unwrap().unwrap().path();
    let text = fs::read_to_string(&journal).unwrap();
    let entries: Vec<Value> = text
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let last_entry = |name| {
        let entry = entries.iter().rfind(|entry| entry[name].is_object());
        &entry.unwrap()[name]
    };

    let mut run = last_entry("run").clone();
    let source = &last_entry("starting")["source"];
    run["results"] = json!([{ "case": "b", "revision": source["revision"], "status": "pass" }]);
    sandbox.import(&[run]);
    journal
}

#[test]
fn a_result_that_the_store_has_and_the_journal_lost_is_no_lock_up() {
    let sandbox = sandbox_with_hang("");
    lose_the_journals_end(&sandbox);
    assert_eq!(run_on_gpu(&sandbox, &["--only", "c"]), ["c pass null"]);
    assert_eq!(
        sorted_fields(&sandbox.stored_results(), &["/case", "/status"]),
        ["a pass", "b pass", "c pass"]
    );
}

#[test]
fn a_journal_that_contradicts_the_store_is_set_aside_and_stops_nothing() {
    let sandbox = sandbox_with_hang("");
    let journal = lose_the_journals_end(&sandbox);
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(
        &journal,
        text.replace("\"machine\":\"", "\"machine\":\"other "),
    )
    .unwrap();
    assert_eq!(run_on_gpu(&sandbox, &["--only", "c"]), ["c pass null"]);
    assert!(journal.with_extension("refused").exists());
}

#[test]
fn workers_of_a_gpu_build_side_by_side_and_launch_one_at_a_time() {
    let sandbox = Sandbox::new();
    // Each of the first two builds ends only once the other has begun.
    sandbox.write_cases(&[
        ("a", "meet_left needs_card"),
        ("b", "meet_right needs_card"),
    ]);
    for id in ["c", "d", "e", "f", "g", "h"] {
        sandbox.write_cases(&[(id, "needs_card")]);
    }
    let results = run_on_gpu(&sandbox, &["--jobs", "4"]);
    assert_eq!(results.len(), 8);
    assert!(results.iter().all(|result| result.ends_with("pass null")));
    assert!(!sandbox.path("collided").exists());
}

#[test]
fn a_lock_up_among_several_workers_is_charged_to_the_case_on_the_card() {
    let log = "amdgpu 0000:03:00.0: amdgpu: ring comp_1.0.0 timeout, signaled seq=4";
    let sandbox = sandbox_with_hang(log);
    sandbox.write_cases(&[
        ("a", "meet_left wait_for_release"),
        ("b", "meet_right hang_launch"),
    ]);
    freeze_and_reboot(&sandbox, &["--jobs", "3"]);
    sandbox.write("released", "");
    assert_eq!(
        run_on_gpu(&sandbox, &[]),
        ["a pass null", "b blocked confirmed", "c pass null"]
    );
}

#[test]
fn after_a_lock_up_among_builds_the_next_run_takes_one_case_at_a_time() {
    let sandbox = sandbox_with_hang("");
    sandbox.write_cases(&[
        ("a", "meet_left wait_for_release"),
        ("c", "meet_right wait_for_release"),
    ]);
    let mut agent = gpu_command(&sandbox, &["--jobs", "2", "--only", "a", "--only", "c"])
        .env("TMPDIR", sandbox.path(""))
        .spawn()
        .unwrap();
    wait_until("both builds", || {
        sandbox.path("left").exists() && sandbox.path("right").exists()
    });
    agent.kill().unwrap();
    agent.wait().unwrap();
    simulate_reboot(&sandbox);

    sandbox.write("released", "");
    freeze_and_reboot(&sandbox, &["--jobs", "3"]);
    assert_eq!(
        run_on_gpu(&sandbox, &[]),
        ["a pass null", "b blocked suspected", "c pass null"]
    );
}

#[test]
fn a_card_that_takes_one_process_or_is_short_of_room_fails_no_case() {
    for variable in ["MISBEHAVE_ALONE", "MISBEHAVE_GIB"] {
        let sandbox = Sandbox::new();
        sandbox.write_cases(&[("a", "dawdle"), ("b", "dawdle"), ("c", "dawdle")]);
        if variable == "MISBEHAVE_GIB" {
            sandbox.write_cases(&[("b", "short_once")]);
        }
        let mut command = gpu_command(&sandbox, &["--jobs", "3"]);
        let results = json_lines(&command.env(variable, "64").output().unwrap());
        assert_eq!(
            sorted_fields(&results, &["/status", "/attempts"]),
            ["pass 1"; 3],
            "{variable}"
        );
    }
}
