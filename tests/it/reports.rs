//! Bundles and their reproducers.

use std::{collections::BTreeMap, fs::File, io::read_to_string};

use assert_cmd::Command;

use crate::{invented::*, support::*};

fn bundle(sandbox: &Sandbox, flags: &[&str]) -> BTreeMap<String, String> {
    sandbox.stdout(&[&["report", "--out", "out.zip"], flags].concat());
    let mut zip = zip::ZipArchive::new(File::open(sandbox.path("out.zip")).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let file = zip.by_index(index).unwrap();
        (file.enclosed_name().unwrap().to_str().unwrap().to_owned(), read_to_string(file).unwrap())
    };
    (0..count).map(entry).collect()
}

/// Its exit status and what it printed.
fn reproduce(sandbox: &Sandbox, source: &str, driver: &str) -> (Option<i32>, String) {
    let mut compile = Command::new("cc");
    compile.args(["-std=c99", "-Wall", "-Wextra", "-Werror"]).arg(sandbox.write("repro.c", source));
    compile.args(["-lOpenCL", "-lm", "-o"]).arg(sandbox.path("repro")).assert().success();
    let mut repro = Command::new(sandbox.path("repro"));
    repro.current_dir(sandbox.path("")).env("OCL_ICD_VENDORS", sandbox.write("one.icd", driver));
    let done = repro.env("POCL_CACHE_DIR", sandbox.path("cache")).output().unwrap();
    (done.status.code(), String::from_utf8_lossy(&done.stdout).into_owned())
}

#[test]
fn a_bundle_has_all_that_a_vendor_needs_and_its_reproducer_shows_the_fault() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/wrong.cl",
        case("title = 'Ends \"*/ early??/'\nbuild.options = '-DN=7'", "*v = N;"),
    );
    sandbox.run(POCL, &[]);
    let files = bundle(&sandbox, &["wrong"]);
    let names = [
        "kernel/wrong.cl",
        "logs/bad.log",
        "options.txt",
        "report.md",
        "repro.c",
        "results.json",
        "system.json",
    ];
    assert_eq!(files.keys().collect::<Vec<_>>(), names);
    assert_has(&files["report.md"], "| 0 | `2` | `7` |");
    assert_has(&files["options.txt"], "-DN=7");
    let (status, printed) = reproduce(&sandbox, &files["repro.c"], POCL);
    assert_has(printed, "element 0: expected 2, actual 7");
    assert_eq!(status, Some(1));
    assert_eq!(reproduce(&sandbox, &files["repro.c"].replace("-DN=7", "-DN=2"), POCL).0, Some(0));
}

#[test]
fn a_reproducer_ends_itself_on_a_hang() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case("timeout = 2", "while (*(volatile global int *)v) {}"));
    assert_eq!(reproduce(&sandbox, &sandbox.stdout(&["repro", "a.cl"]), POCL).0, Some(124));
}

#[test]
fn reproducers_agree_with_the_agent_on_a_sample_of_the_corpus() {
    let sandbox = Sandbox::new();
    let all = fields(&sandbox.json(&["cases", "--json"]), &["/case"]);
    for (driver, step) in [(OCLGRIND, 5), (POCL, 29)] {
        let only = all.iter().step_by(step).flat_map(|case| ["--only", case]);
        for line in sandbox
            .json(&["run", "--json", "--icd", driver].into_iter().chain(only).collect::<Vec<_>>())
        {
            let (status, printed) = reproduce(
                &sandbox,
                &sandbox.stdout(&["repro", line["case"].as_str().unwrap()]),
                driver,
            );
            assert_eq!(
                (status == Some(0), status == Some(77)),
                (line["status"] == "pass", line["status"] == "skip"),
                "{line}\n{printed}"
            );
        }
    }
}

#[test]
fn a_report_names_the_versions_in_the_vendors_form_and_no_person() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let files = bundle(&sandbox, &["link/a", "--driver", "575"]);
    for part in [
        "nvidia-bug-report.sh",
        "| Last good | `570.1` |",
        "| First bad | `575.1` |",
        "| Fixed in | `580.1` |",
        "1 of 1 runs",
    ] {
        assert_has(&files["report.md"], part);
    }
    assert!(files.contains_key("logs/last-good.log"));
    assert!(files.values().all(|text| !text.contains("tester") && !text.contains("bench-1")));
    assert_has(&bundle(&sandbox, &["link/a", "--private"])["logs/bad.log"], "/home/tester");
    for (vendor, heading) in [
        ("intel", "## GPU hardware"),
        ("amd", "## ROCm version"),
        ("mesa", "## dmesg"),
        ("PoCL", "## PoCL and LLVM"),
    ] {
        assert_has(&bundle(&sandbox, &["link/a", "--vendor", vendor])["report.md"], heading);
    }
    let refusal =
        |driver| sandbox.refusal(&["report", "link/a", "--driver", driver, "--out", "x.zip"]);
    assert_has(refusal("57"), "several stacks match");
    assert_has(refusal("570"), "has not failed on");
}

#[test]
fn a_report_can_cover_all_open_faults_of_a_stack() {
    let sandbox = Sandbox::new();
    sandbox.import(&[run("r1", 1, "570.1", "a:fail ../../b:hang c:pass")]);
    let files = bundle(&sandbox, &["--driver", "570"]);
    assert_eq!(
        files.keys().filter(|it| it.ends_with("report.md")).collect::<Vec<_>>(),
        ["_/_/b/report.md", "a/report.md", "report.md"]
    );
}
