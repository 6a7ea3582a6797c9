//! Installs the invented drivers of the test's own mirror.

use std::{fs, net::TcpListener, process::Stdio};

use assert_cmd::Command;

use super::mirror::{Answer, BROKEN_VERSION, Mirror};
use crate::support::*;

fn listed(mirror: &Mirror, flags: &str) -> Vec<String> {
    let entries = mirror.json(&format!("drivers list intel-cpu {flags}"));
    sorted_fields(&entries, &["/family", "/version", "/installed"])
}

#[test]
fn a_driver_is_listed_installed_by_its_first_use_and_removed() {
    let mirror = Mirror::with_versions(&["1.0", "2.0", "2.1"]);
    assert_has(
        mirror.output("drivers install --dry-run intel-cpu@1", 0),
        "ocl-icd 1 (Invented-1.0)",
    );
    assert_eq!(mirror.download_count("1.0"), 0);

    mirror.sandbox.write_case("a", "", "*v = 2;");
    let first_use = mirror.output("run cases --with intel-cpu@1", 0);
    assert_has(
        &first_use,
        "Downloading intel-cpu@1.0 (licence: Invented-1.0): 2 packages",
    );
    assert_has(&first_use, "1 pass");
    let stack = &mirror.sandbox.exported_runs()[0]["stack"];
    assert_has(
        stack["packages"].as_str().unwrap(),
        "intel-cpu@1.0 from conda-forge",
    );
    assert_has(
        mirror.output("devices --with intel-cpu@2", 2),
        "could be intel-cpu@2.0 or intel-cpu@2.1",
    );

    mirror.publish(&["3.0"]);
    assert_has(
        mirror.output("drivers install intel-cpu@3", 0),
        "intel-cpu@3.0 is installed",
    );
    assert_eq!(
        listed(&mirror, "--json"),
        ["intel-cpu 1.0 true", "intel-cpu 3.0 true"]
    );

    assert_has(
        mirror.output("drivers remove intel-cpu", 2),
        "name the one to remove",
    );
    mirror.output("drivers remove intel-cpu@1 intel-cpu@3.0", 0);
    assert_eq!(listed(&mirror, "--json"), ["intel-cpu 3.0 false"]);
    assert!(mirror.folders().is_empty());
}

#[test]
fn each_failure_names_its_cause_and_leaves_nothing() {
    let mirror = Mirror::with_versions(&["1.0", "1.1", BROKEN_VERSION]);
    mirror.set_answer("1.0", Answer::File(b"other bytes".to_vec()));
    mirror.set_answer("1.1", Answer::Missing);
    for (version, cause) in [
        ("1.0", "does not match its checksum"),
        ("1.1", "has left the mirror"),
        (BROKEN_VERSION, "does not work on this machine"),
        (
            "9",
            "is not on the mirror, or has left it; intel-cpu has 1.0, 1.1, 1.7",
        ),
    ] {
        assert_has(
            mirror.output(&format!("drivers install intel-cpu@{version}"), 2),
            cause,
        );
        assert!(mirror.folders().is_empty(), "{cause}");
    }
}

#[test]
fn without_a_network_an_installed_driver_works_and_another_is_explained() {
    let mut mirror = Mirror::with_versions(&["1.0", "2.0"]);
    mirror.output("drivers install intel-cpu@1", 0);

    let closed_port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    mirror.url = format!("http://user:secret@{closed_port}");
    assert_has(mirror.output("devices --with intel-cpu@1", 0), "1.0");
    let error = mirror.output("drivers install intel-cpu@2", 2);
    assert_has(&error, "cannot reach");
    assert!(!error.contains("secret"));
}

#[test]
fn the_mirror_of_a_condarc_is_used() {
    let mirror = Mirror::with_versions(&["1.0"]);
    let settings = format!(
        "\u{feff}mirrored_channels:\r\n  conda-forge:\r\n    - {}/\r\n",
        mirror.url
    );
    let mut command = mirror.std_command("drivers install intel-cpu");
    command
        .env_remove("CLMATRIX_CONDA_MIRROR")
        .env("MAMBARC", mirror.sandbox.write("condarc", settings));
    Command::from_std(command).assert().success();
    assert_eq!(mirror.download_count("1.0"), 1);
}

#[test]
fn installations_at_the_same_time_download_once() {
    let mirror = Mirror::with_versions(&["1.0"]);
    let start = || {
        mirror
            .std_command("drivers install intel-cpu@1.0")
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut installation in [start(), start(), start()] {
        assert!(installation.wait().unwrap().success());
    }
    assert_eq!(mirror.download_count("1.0"), 1);
    assert_eq!(mirror.folders(), ["intel-cpu-1.0"]);
}

#[test]
fn an_installation_that_is_ended_is_no_driver_and_is_swept_away() {
    let mirror = Mirror::with_versions(&["1.0", "2.0"]);
    mirror.set_answer("1.0", Answer::Stalled);
    for (earlier_downloads, signal) in ["-INT", "-KILL"].into_iter().enumerate() {
        let mut installation = mirror
            .std_command("drivers install intel-cpu@1.0")
            .spawn()
            .unwrap();
        wait_until("the download", || {
            mirror.download_count("1.0") > earlier_downloads
        });
        Command::new("kill")
            .args([signal, &installation.id().to_string()])
            .assert()
            .success();
        assert!(!installation.wait().unwrap().success());
        assert_eq!(listed(&mirror, "--json")[0], "intel-cpu 1.0 false");
        assert_eq!(mirror.folders().is_empty(), signal == "-INT");
    }
    mirror.output("drivers install intel-cpu@2.0", 0);
    assert_eq!(mirror.folders(), ["intel-cpu-2.0"]);
}

#[test]
#[ignore = "needs root"]
fn a_full_disk_is_named() {
    let mirror = Mirror::with_versions(&["1.0"]);
    let folder = mirror.sandbox.path("drivers");
    fs::create_dir(&folder).unwrap();
    Command::new("mount")
        .args(["-t", "tmpfs", "-o", "size=64k", "none"])
        .arg(&folder)
        .assert()
        .success();
    let output = mirror
        .std_command("drivers install intel-cpu@1.0")
        .output()
        .unwrap();
    let folders = mirror.folders();
    Command::new("umount").arg(&folder).assert().success();

    assert_has(stderr_text(&output), "is too full for intel-cpu@1.0");
    assert!(folders.is_empty());
}
