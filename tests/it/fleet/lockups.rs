//! A machine that goes down. The reboot is simulated: the agent is killed, and its journal gets
//! another boot's id.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use crate::{server::Server, support::*};

fn on_gpu(sandbox: &Sandbox, flags: &[&str]) -> std::process::Command {
    let mut command = sandbox.running(misbehaving(), &[&["--timeout", "600"], flags].concat());
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    command.env("MISBEHAVE", "gpu").env("PATH", path);
    command
}

fn run(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    fields(&json_lines(&on_gpu(sandbox, flags).output().unwrap()), &["/case", "/status", "/lockup"])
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
    let mut agent = on_gpu(sandbox, flags)
        .env("TMPDIR", sandbox.path(""))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the case's start", || fs::remove_file(sandbox.path("started")).ok());
    agent.kill().unwrap();
    agent.wait().unwrap();
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap();
    for journal in
        fs::read_dir(sandbox.path("clmatrix.db.agent/journal")).unwrap().filter(|_| reboot)
    {
        let journal = journal.unwrap().path();
        let text = fs::read_to_string(&journal).unwrap().replace(boot.trim(), "earlier");
        fs::write(journal, text + "{\"finished\":{\"ru\0\0\0").unwrap();
    }
}

#[test]
fn a_lock_up_is_suspected_until_a_retry_confirms_it_and_is_then_left_out() {
    let sandbox = sandbox("usb 1-1: new device");
    freeze(&sandbox, &[], true);
    assert_eq!(run(&sandbox, &[]), ["a pass null", "b blocked suspected", "c pass null"]);
    assert_eq!(
        fields(sandbox.exported()[0]["results"].as_array().unwrap(), &["/case", "/status"]),
        ["a pass", "b blocked"]
    );
    assert_has(Server::start(&sandbox).get("/").body, "Suspected lock-up");
    assert!(sandbox.json(&["regressions", "--all", "--json"]).is_empty());

    freeze(&sandbox, &["--retry-lockups"], true);
    assert_eq!(run(&sandbox, &[]), ["a pass null", "b blocked confirmed", "c pass null"]);
    assert_eq!(
        fields(&sandbox.json(&["regressions", "--all", "--json"]), &["/case", "/status"]),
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
    assert_eq!(fields(&sandbox.results(), &["/case", "/status"]), ["a pass", "c pass"]);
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
