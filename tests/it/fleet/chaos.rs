//! Tests that nothing is lost when processes are killed and disks fill up.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{sample_runs::sample_run, server::Server, support::*};

#[test]
fn a_server_killed_again_and_again_under_16_agents_loses_and_doubles_nothing() {
    let central = Sandbox::new();
    let mut server = Server::start(&central);
    let url = server.url.clone();
    let address = server.address().to_owned();
    let token = server.token().to_owned();

    let results: String = (0..40).map(|case| format!("case-{case}:pass ")).collect();
    let mut agents = Vec::new();
    for agent in 0..16 {
        let mut documents = String::new();
        for day in 1..=18 {
            let document = sample_run(&format!("{agent}-{day}"), day, "570.1", &results);
            documents += &format!("{document}\n");
        }
        let sandbox = Sandbox::new();
        sandbox.write("runs.jsonl", documents);

        let mut upload = sandbox.std_command(&[
            "upload",
            "runs.jsonl",
            "--server",
            &url,
            "--patience",
            "300",
        ]);
        let process = upload.env("CLMATRIX_TOKEN", &token).spawn().unwrap();
        agents.push((process, sandbox));
    }

    // Each kill comes while documents are arriving. An agent drops a document once it is acknowledged.
    let mut random = fastrand::Rng::with_seed(1);
    for round in 1..=8 {
        wait_until("more uploads", || {
            server.log().matches("status=200").count() >= round * 20
        });
        thread::sleep(Duration::from_micros(random.u64(..20_000)));
        drop(server);
        let serve = central.std_command(&["serve", "--listen", &address]);
        server = Server::spawn(&central, serve, token.clone());
    }
    for (mut agent, _sandbox) in agents {
        assert!(agent.wait().unwrap().success());
    }
    let runs = central.json(&["runs", "--json", "--limit", "1000"]);
    assert_eq!(
        sorted_fields(&runs, &["/tally/pass", "/finished"]),
        ["40 true"; 288]
    );
    assert_eq!(
        server.get("/api/v1/cases/case-7").json()["cells"][0]["passes"],
        288
    );
}

#[test]
fn an_agent_killed_at_random_moments_loses_no_finished_result() {
    let sandbox = Sandbox::new();
    for number in 0..60 {
        sandbox.write_cases(&[(&format!("c{number}"), "dawdle")]);
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut printed = Vec::new();
    for round in 0..12 {
        let machine = format!("round-{round}");
        let mut agent = sandbox.run_command(misbehaving_driver(), &["--machine", &machine]);
        let mut agent = agent
            .env("TMPDIR", sandbox.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let mut lines = BufReader::new(agent.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let before_kill: Vec<_> = lines.by_ref().take(random.usize(..60)).collect();
        thread::sleep(Duration::from_micros(random.u64(..40_000)));
        agent.kill().unwrap();
        agent.wait().unwrap();

        // The kill may have cut the last line short.
        for line in before_kill.into_iter().chain(lines) {
            if let Ok(result) = serde_json::from_str::<serde_json::Value>(&line) {
                printed.push((machine.clone(), result["case"].clone()));
            }
        }
    }

    // The next run recovers what the last killed agent has left.
    sandbox.run_cases(misbehaving_driver(), &["--only", "c0"]);
    let runs = sandbox.exported_runs();
    assert!(printed.len() > 100 && runs.iter().all(|run| run["finished"] == true));

    let stored = sandbox.stored_results();
    assert!(stored.iter().all(|result| result["status"] == "pass"));

    for (machine, case) in printed {
        let run = runs.iter().find(|run| run["machine"] == machine).unwrap();
        let results = run["results"].as_array().unwrap();
        assert!(
            results.iter().any(|result| result["case"] == case),
            "{machine} {case}"
        );
    }
}

/// A sandbox on a file system of 4 MiB.
struct SmallDisk {
    sandbox: Sandbox,
}

impl SmallDisk {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let mounted = Command::new("mount")
            .args(["-t", "tmpfs", "-o", "size=4m", "tmpfs"])
            .arg(sandbox.path(""))
            .status();
        assert!(mounted.unwrap().success(), "mounting needs root");
        Self { sandbox }
    }

    /// Leaves that many bytes free, and returns the file that takes the rest.
    fn fill(&self, free_bytes: u64) -> PathBuf {
        let ballast = self.sandbox.path("ballast");
        fs::write(&ballast, vec![1; 5 << 20]).unwrap_err();
        let file = fs::File::options().write(true).open(&ballast).unwrap();
        file.set_len(file.metadata().unwrap().len() - free_bytes)
            .unwrap();
        ballast
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        Command::new("umount")
            .arg("--lazy")
            .arg(self.sandbox.path(""))
            .status()
            .unwrap();
    }
}

#[test]
#[ignore = "needs root"]
fn a_server_with_a_full_disk_acknowledges_nothing_and_recovers() {
    let disk = SmallDisk::new();
    let server = Server::start(&disk.sandbox);
    assert_eq!(
        server
            .upload(&sample_run("r1", 1, "570.1", "a:pass"))
            .status,
        200
    );

    let ballast = disk.fill(0);
    let second = sample_run("r2", 2, "575.1", "a:fail");
    assert_eq!(
        [server.upload(&second).status, server.get("/matrix").status],
        [507, 200]
    );

    fs::remove_file(ballast).unwrap();
    assert_eq!(server.upload(&second).json()["new_results"], 1);
    assert_eq!(disk.sandbox.json(&["regressions", "--json"]).len(), 1);
}

#[test]
#[ignore = "needs root"]
fn an_agent_with_a_full_disk_stops_blames_nothing_and_recovers() {
    let disk = SmallDisk::new();
    for number in 0..200 {
        disk.sandbox.write_cases(&[(&format!("c{number}"), "")]);
    }
    disk.sandbox.import(&[sample_run("r0", 1, "570.1", "")]);
    let ballast = disk.fill(96 << 10);
    let finished = disk
        .sandbox
        .run_command(misbehaving_driver(), &[])
        .output()
        .unwrap();
    assert_has(
        String::from_utf8_lossy(&finished.stderr),
        "No space left on device",
    );
    assert_eq!(finished.status.code(), Some(2));

    fs::remove_file(ballast).unwrap();
    disk.sandbox
        .run_cases(misbehaving_driver(), &["--only", "c0"]);
    let printed = sorted_fields(&json_lines(&finished), &["/case", "/status"]);
    let stored = sorted_fields(&disk.sandbox.stored_results(), &["/case", "/status"]);
    assert!(!printed.is_empty() && printed.iter().all(|result| stored.contains(result)));
    assert!(stored.iter().all(|result| result.ends_with(" pass")));
}

#[test]
#[ignore = "needs root"]
fn a_full_temporary_folder_is_not_the_drivers_fault() {
    let disk = SmallDisk::new();
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "*v += 1;")]);
    disk.fill(8 << 10);
    let finished = sandbox
        .run_command(POCL, &[])
        .env("TMPDIR", disk.sandbox.path(""))
        .output()
        .unwrap();
    let results = json_lines(&finished);
    assert_eq!(sorted_fields(&results, &["/status"]), ["blocked"]);
}
