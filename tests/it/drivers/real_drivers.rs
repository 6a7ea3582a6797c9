//! Installs real drivers from this machine's mirrors.

use assert_cmd::Command;
use serde_json::Value;

use crate::support::*;

fn json_in_lab(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let mut command = sandbox.std_command(arguments);
    command
        .env("CLMATRIX_DRIVERS", lab())
        .env_remove("RUSTICL_ENABLE");
    json_lines(Command::from_std(command).assert().success().get_output())
}

#[test]
#[ignore = "downloads drivers"]
fn slow_the_newest_rusticl_runs_a_kernel_and_a_program_in_its_own_root() {
    let sandbox = Sandbox::new();
    let cases = ["buffer/fill-sub-buffer", "host/event-names-its-command"];
    let results = json_in_lab(
        &sandbox,
        &[
            "run",
            "--json",
            "--with",
            "rusticl@latest",
            cases[0],
            cases[1],
        ],
    );
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass", "pass"]);

    sandbox.stdout(&["run", "--icd", RUSTICL, cases[0]]);
    let [installed, of_the_system] = &sandbox.exported_runs()[..] else {
        panic!("two runs")
    };
    let files = |run: &Value| run["stack"]["conditions"]["files"].clone();
    for part in ["driver library", "libLLVM", "libclc"] {
        assert!(files(installed)[part].is_string(), "{part}");
        assert_ne!(files(installed)[part], files(of_the_system)[part], "{part}");
    }
}

#[test]
#[ignore = "downloads drivers"]
fn slow_opencvs_blur_is_bisected() {
    let script = project_file("reference/applications/opencv.py");
    let command = [
        "/usr/bin/python3",
        script.to_str().unwrap(),
        "gaussian-blur",
    ];
    let bisect = [
        &["bisect", "--family", "pocl", "--json", "--"][..],
        &command,
    ]
    .concat();
    let found = json_in_lab(&Sandbox::new(), &bisect);
    assert_eq!(
        sorted_fields(&found, &["/last_good/driver", "/first_bad/driver"]),
        ["6.0 7.1"]
    );
}
