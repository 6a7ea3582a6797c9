//! Processes that are killed and disks that fill, with nothing lost.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{sample_runs::run, server::Server, support::*};

#[test]
fn a_server_killed_again_and_again_under_16_agents_loses_and_doubles_nothing() {
    let central = Sandbox::new();
    let mut server = Server::start(&central);
    let (url, address, token) = (
        server.url.clone(),
        server.address().to_owned(),
        server.token().to_owned(),
    );
    let results: String = (0..40).map(|case| format!("case-{case}:pass ")).collect();
    let agents = (0..16).map(|agent| {
        let sandbox = Sandbox::new();
        let runs = (1..=18).map(|day| {
            format!(
                "{}\n",
                run(&format!("{agent}-{day}"), day, "570.1", &results)
            )
        });
        sandbox.write("runs.jsonl", runs.collect::<String>());
        let mut upload = sandbox.process(&[
            "upload",
            "runs.jsonl",
            "--server",
            &url,
            "--patience",
            "300",
        ]);
        (
            upload.env("CLMATRIX_TOKEN", &token).spawn().unwrap(),
            sandbox,
        )
    });
    let agents: Vec<_> = agents.collect();

    // Each kill comes while documents are arriving. An agent drops a document once it is acknowledged.
    let mut random = fastrand::Rng::with_seed(1);
    for round in 1..=8 {
        eventually("more uploads", || {
            (server.log().matches("status=200").count() >= round * 20).then_some(())
        });
        thread::sleep(Duration::from_micros(random.u64(..20_000)));
        drop(server);
        server = Server::spawn(
            &central,
            central.process(&["serve", "--listen", &address]),
            token.clone(),
        );
    }
    for (mut agent, _sandbox) in agents {
        assert!(agent.wait().unwrap().success());
    }
    let runs = central.json(&["runs", "--json", "--limit", "1000"]);
    assert_eq!(
        fields(&runs, &["/tally/pass", "/finished"]),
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
    (0..60).for_each(|number| sandbox.cases(&[(&format!("c{number}"), "dawdle")]));
    let (mut random, mut printed) = (fastrand::Rng::with_seed(1), Vec::new());
    for round in 0..12 {
        let machine = format!("round-{round}");
        let mut agent = sandbox.running(misbehaving(), &["--machine", &machine]);
        let mut agent = agent
            .env("TMPDIR", sandbox.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(agent.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let early: Vec<_> = lines.by_ref().take(random.usize(..60)).collect();
        thread::sleep(Duration::from_micros(random.u64(..40_000)));
        agent.kill().unwrap();
        agent.wait().unwrap();
        let cases = early
            .into_iter()
            .chain(lines)
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(&line).ok());
        printed.extend(cases.map(|line| (machine.clone(), line["case"].clone())));
    }
    sandbox.run(misbehaving(), &["--only", "c0"]);
    let runs = sandbox.exported();
    assert!(printed.len() > 100 && runs.iter().all(|run| run["finished"] == true));
    assert!(
        sandbox
            .results()
            .iter()
            .all(|result| result["status"] == "pass")
    );
    for (machine, case) in printed {
        let run = runs.iter().find(|run| run["machine"] == machine).unwrap();
        assert!(
            run["results"]
                .as_array()
                .unwrap()
                .iter()
                .any(|result| result["case"] == case),
            "{machine} {case}"
        );
    }
}

/// A sandbox on a file system of 4 MiB.
struct SmallDisk(Sandbox);

impl SmallDisk {
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let mounted = Command::new("mount")
            .args(["-t", "tmpfs", "-o", "size=4m", "tmpfs"])
            .arg(sandbox.path(""))
            .status();
        assert!(mounted.unwrap().success(), "mounting needs root");
        Self(sandbox)
    }

    /// Leaves that many bytes free, and returns the file that takes the rest.
    fn fill(&self, free: u64) -> PathBuf {
        let ballast = self.0.path("ballast");
        fs::write(&ballast, vec![1; 5 << 20]).unwrap_err();
        let file = fs::File::options().write(true).open(&ballast).unwrap();
        file.set_len(file.metadata().unwrap().len() - free).unwrap();
        ballast
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        Command::new("umount")
            .arg("--lazy")
            .arg(self.0.path(""))
            .status()
            .unwrap();
    }
}

#[test]
#[ignore = "needs root"]
fn a_server_with_a_full_disk_acknowledges_nothing_and_recovers() {
    let disk = SmallDisk::new();
    let server = Server::start(&disk.0);
    assert_eq!(server.upload(&run("r1", 1, "570.1", "a:pass")).status, 200);
    let (ballast, second) = (disk.fill(0), run("r2", 2, "575.1", "a:fail"));
    assert_eq!(
        [server.upload(&second).status, server.get("/matrix").status],
        [507, 200]
    );
    fs::remove_file(ballast).unwrap();
    assert_eq!(server.upload(&second).json()["new_results"], 1);
    assert_eq!(disk.0.json(&["regressions", "--json"]).len(), 1);
}

#[test]
#[ignore = "needs root"]
fn an_agent_with_a_full_disk_stops_blames_nothing_and_recovers() {
    let disk = SmallDisk::new();
    (0..200).for_each(|number| disk.0.cases(&[(&format!("c{number}"), "")]));
    disk.0.import(&[run("r0", 1, "570.1", "")]);
    let ballast = disk.fill(96 << 10);
    let done = disk.0.running(misbehaving(), &[]).output().unwrap();
    assert_has(
        String::from_utf8_lossy(&done.stderr),
        "No space left on device",
    );
    assert_eq!(done.status.code(), Some(2));
    fs::remove_file(ballast).unwrap();
    disk.0.run(misbehaving(), &["--only", "c0"]);
    let (printed, stored) = (
        json_lines(&done),
        fields(&disk.0.results(), &["/case", "/status"]),
    );
    assert!(
        !printed.is_empty()
            && fields(&printed, &["/case", "/status"])
                .iter()
                .all(|it| stored.contains(it))
    );
    assert!(stored.iter().all(|result| result.ends_with(" pass")));
}

#[test]
#[ignore = "needs root"]
fn a_full_temporary_folder_is_not_the_drivers_fault() {
    let (disk, sandbox) = (SmallDisk::new(), Sandbox::new());
    sandbox.cases(&[("a", "*v += 1;")]);
    disk.fill(8 << 10);
    let done = sandbox
        .running(POCL, &[])
        .env("TMPDIR", disk.0.path(""))
        .output()
        .unwrap();
    assert_eq!(fields(&json_lines(&done), &["/status"]), ["blocked"]);
}
