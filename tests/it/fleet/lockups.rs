//! A machine that goes down. The reboot is simulated: the agent is killed, and its journal gets
//! another boot's id.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use crate::{server::Server, support::*};

fn on_gpu(sandbox: &Sandbox, flags: &[&str]) -> std::process::Command {
    let mut command = sandbox.running(misbehaving(), &[&["--timeout", "600"], flags].concat());
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    command.env("MISBEHAVE", "gpu").env("PATH", path);
    command
}

fn run(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    fields(
        &json_lines(&on_gpu(sandbox, flags).output().unwrap()),
        &["/case", "/status", "/lockup"],
    )
}

/// With what `journalctl` will print of the earlier boot.
fn sandbox(kernel_log: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", ""), ("b", "note_start hang_build"), ("c", "")]);
    let journalctl = sandbox.write("bin/journalctl", format!("#!/bin/sh\necho '{kernel_log}'"));
    fs::set_permissions(journalctl, fs::Permissions::from_mode(0o755)).unwrap();
    sandbox
}

fn freeze(sandbox: &Sandbox, flags: &[&str], reboot: bool) {
    freeze_during(on_gpu(sandbox, flags), sandbox, reboot);
}

fn freeze_during(mut command: std::process::Command, sandbox: &Sandbox, reboot: bool) {
    let mut agent = command
        .env("TMPDIR", sandbox.path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the case's start", || {
        fs::remove_file(sandbox.path("started")).ok()
    });
    agent.kill().unwrap();
    agent.wait().unwrap();
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap();
    for journal in fs::read_dir(sandbox.path("clmatrix.db.agent/journal"))
        .unwrap()
        .filter(|_| reboot)
    {
        let journal = journal.unwrap().path();
        let text = fs::read_to_string(&journal)
            .unwrap()
            .replace(boot.trim(), "earlier");
        fs::write(journal, text + "{\"finished\":{\"ru\0\0\0").unwrap();
    }
}

#[test]
fn a_lock_up_is_suspected_until_a_retry_confirms_it_and_is_then_left_out() {
    let sandbox = sandbox("usb 1-1: new device");
    freeze(&sandbox, &[], true);
    assert_eq!(
        run(&sandbox, &[]),
        ["a pass null", "b blocked suspected", "c pass null"]
    );
    assert_eq!(
        fields(
            sandbox.exported()[0]["results"].as_array().unwrap(),
            &["/case", "/status"]
        ),
        ["a pass", "b blocked"]
    );
    assert_has(Server::start(&sandbox).get("/").body, "Suspected lock-up");
    assert!(sandbox.json(&["regressions", "--all", "--json"]).is_empty());

    freeze(&sandbox, &["--retry-lockups"], true);
    assert_eq!(
        run(&sandbox, &[]),
        ["a pass null", "b blocked confirmed", "c pass null"]
    );
    assert_eq!(
        fields(
            &sandbox.json(&["regressions", "--all", "--json"]),
            &["/case", "/status"]
        ),
        ["b hang"]
    );
}

#[test]
fn the_earlier_boots_kernel_log_confirms_a_lock_up() {
    let log = "amdgpu 0000:03:00.0: amdgpu: ring comp_1.0.0 timeout, signaled seq=4";
    let sandbox = sandbox(log);
    freeze(&sandbox, &[], true);
    assert_eq!(run(&sandbox, &[])[1], "b blocked confirmed");
    assert_eq!(
        fields(&sandbox.results()[1..2], &["/status", "/kernel_log"]),
        [format!("hang {log}")]
    );
}

#[test]
fn an_agent_that_was_only_killed_blames_no_case() {
    let sandbox = sandbox("");
    freeze(&sandbox, &[], false);
    run(&sandbox, &["--only", "c"]);
    assert_eq!(
        fields(&sandbox.results(), &["/case", "/status"]),
        ["a pass", "c pass"]
    );
}

#[test]
fn a_case_that_can_lock_a_machine_needs_a_flag_on_a_gpu_only() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/a.cl", case("tags = ['locks-machine']", ""));
    assert_eq!(
        [run(&sandbox, &[]), run(&sandbox, &["--allow-lockups"])],
        [["a skip null"], ["a pass null"]]
    );
    assert_eq!(sandbox.run(misbehaving(), &[])[0]["status"], "pass");
}

/// `check`, `reduce` or `workaround` of the case that hangs, on the GPU.
fn investigating(sandbox: &Sandbox, command: &str) -> std::process::Command {
    let mut args = vec![
        command,
        "cases/b.cl",
        "--icd",
        misbehaving(),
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
    let mut command = sandbox.process(&args);
    command.env("MISBEHAVE", "gpu");
    command
}

#[test]
fn every_command_remembers_a_lock_up_and_then_leaves_the_case_out() {
    for command in ["check", "reduce", "workaround"] {
        let sandbox = sandbox("");
        sandbox.cases(&[("b", "int note_start, hang_build; *v += 1;")]);
        freeze_during(investigating(&sandbox, command), &sandbox, true);
        let again = investigating(&sandbox, command).output().unwrap();
        let said = String::from_utf8([again.stdout, again.stderr].concat()).unwrap();
        assert_has(said, "--retry-lockups runs it again");
        assert!(!sandbox.path("started").exists(), "{command} ran it again");
        fs::rename(sandbox.path("cases/b.cl"), sandbox.path("cases/b2.cl")).unwrap();
        assert_eq!(run(&sandbox, &[])[1], "b2 blocked suspected");
    }
}

/// Leaves a journal that says `b` was running at a freeze, though the store has its result.
fn lose_the_journals_end(sandbox: &Sandbox) -> std::path::PathBuf {
    freeze(sandbox, &[], true);
    let journal = fs::read_dir(sandbox.path("clmatrix.db.agent/journal"))
        .unwrap()
        .next();
    let journal = journal.unwrap().unwrap().path();
    let text = fs::read_to_string(&journal).unwrap();
    let entry = |name| {
        let mut entries = text
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok());
        entries
            .rfind(|entry: &serde_json::Value| entry[name].is_object())
            .unwrap()[name]
            .clone()
    };
    let (mut run, source) = (entry("run"), entry("starting")["source"].clone());
    run["results"] =
        serde_json::json!([{ "case": "b", "revision": source["revision"], "status": "pass" }]);
    sandbox.import(&[run]);
    journal
}

#[test]
fn a_result_that_the_store_has_and_the_journal_lost_is_no_lock_up() {
    let sandbox = sandbox("");
    lose_the_journals_end(&sandbox);
    assert_eq!(run(&sandbox, &["--only", "c"]), ["c pass null"]);
    assert_eq!(
        fields(&sandbox.results(), &["/case", "/status"]),
        ["a pass", "b pass", "c pass"]
    );
}

#[test]
fn a_journal_that_contradicts_the_store_is_set_aside_and_stops_nothing() {
    let sandbox = sandbox("");
    let journal = lose_the_journals_end(&sandbox);
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(
        &journal,
        text.replace("\"machine\":\"", "\"machine\":\"other "),
    )
    .unwrap();
    assert_eq!(run(&sandbox, &["--only", "c"]), ["c pass null"]);
    assert!(journal.with_extension("refused").exists());
}
