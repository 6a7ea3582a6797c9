//! Tests the bundles for vendors, and compiles and runs their reproducers.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::read_to_string,
};

use assert_cmd::Command;

use crate::{sample_runs::*, support::*};

/// Runs `clmatrix report`, and returns the files of the zip by their paths.
fn bundle(sandbox: &Sandbox, flags: &[&str]) -> BTreeMap<String, String> {
    sandbox.stdout(&[&["report", "--out", "out.zip"], flags].concat());
    let mut zip = zip::ZipArchive::new(File::open(sandbox.path("out.zip")).unwrap()).unwrap();

    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let file = zip.by_index(index).unwrap();
        let path = file.enclosed_name().unwrap().to_str().unwrap().to_owned();
        files.insert(path, read_to_string(file).unwrap());
    }
    files
}

/// How a reproducer ended.
struct Reproduction {
    exit_code: Option<i32>,
    stdout: String,
}

/// Compiles a reproducer, with warnings as errors, and runs it on this driver.
fn reproduce(sandbox: &Sandbox, source: &str, driver: &str) -> Reproduction {
    Command::new("cc")
        .args(["-std=c99", "-Wall", "-Wextra", "-Werror"])
        .arg(sandbox.write("repro.c", source))
        .args(["-lOpenCL", "-lm", "-o"])
        .arg(sandbox.path("repro"))
        .assert()
        .success();

    let output = Command::new(sandbox.path("repro"))
        .current_dir(sandbox.path(""))
        .env("OCL_ICD_VENDORS", sandbox.write("one.icd", driver))
        .env("POCL_CACHE_DIR", sandbox.path("cache"))
        .output()
        .unwrap();
    Reproduction {
        exit_code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
    }
}

#[test]
fn a_bundle_has_all_that_a_vendor_needs_and_its_reproducer_shows_the_fault() {
    let sandbox = Sandbox::new();
    sandbox.write_case(
        "wrong",
        "title = 'Ends \"*/ early??/'\nbuild.options = '-DN=7'",
        "*v = N;",
    );
    sandbox.run_cases(POCL, &[]);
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

    let Reproduction { exit_code, stdout } = reproduce(&sandbox, &files["repro.c"], POCL);
    assert_has(stdout, "element 0: expected 2, actual 7");
    assert_eq!(exit_code, Some(1));

    let corrected = files["repro.c"].replace("-DN=7", "-DN=2");
    assert_eq!(reproduce(&sandbox, &corrected, POCL).exit_code, Some(0));
}

#[test]
fn a_reproducer_ends_itself_on_a_hang() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.cl",
        case_text("timeout = 2", "while (*(volatile global int *)v) {}"),
    );
    let source = sandbox.stdout(&["repro", "a.cl"]);
    assert_eq!(reproduce(&sandbox, &source, POCL).exit_code, Some(124));
}

#[test]
fn reproducers_agree_with_the_agent_on_a_sample_of_the_corpus() {
    let sandbox = Sandbox::new();
    let all_cases = sorted_fields(&sandbox.json(&["cases", "--json"]), &["/case"]);
    let (programs, kernels): (Vec<_>, Vec<_>) = all_cases
        .into_iter()
        .partition(|case| case.starts_with("host/"));
    for (driver, cases, step) in [
        (OCLGRIND, &kernels, 17),
        (POCL, &kernels, 89),
        (POCL, &programs, 29),
    ] {
        let only = cases.iter().step_by(step).flat_map(|case| ["--only", case]);
        let mut args = vec!["run", "--json", "--icd", driver];
        args.extend(only);

        for result in sandbox.json(&args) {
            let source = sandbox.stdout(&["repro", result["case"].as_str().unwrap()]);
            let Reproduction { exit_code, stdout } = reproduce(&sandbox, &source, driver);
            assert_eq!(
                (exit_code == Some(0), exit_code == Some(77)),
                (result["status"] == "pass", result["status"] == "skip"),
                "{result}\n{stdout}"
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
    assert!(
        files
            .values()
            .all(|text| !text.contains("tester") && !text.contains("bench-1"))
    );
    assert_has(
        &bundle(&sandbox, &["link/a", "--private"])["logs/bad.log"],
        "/home/tester",
    );

    for (vendor, heading) in [
        ("intel", "## GPU hardware"),
        ("amd", "## ROCm version"),
        ("mesa", "## dmesg"),
        ("PoCL", "## PoCL and LLVM"),
    ] {
        assert_has(
            &bundle(&sandbox, &["link/a", "--vendor", vendor])["report.md"],
            heading,
        );
    }
    let error_on_driver =
        |driver| sandbox.error_message(&["report", "link/a", "--driver", driver, "--out", "x.zip"]);
    assert_has(error_on_driver("57"), "several stacks match");
    assert_has(error_on_driver("570"), "has not failed on");
}

#[test]
fn a_report_can_cover_all_open_faults_of_a_stack() {
    let sandbox = Sandbox::new();
    sandbox.import(&[sample_run("r1", 1, "570.1", "a:fail ../../b:hang c:pass")]);
    let files = bundle(&sandbox, &["--driver", "570"]);
    let reports: Vec<_> = files
        .keys()
        .filter(|path| path.ends_with("report.md"))
        .collect();
    assert_eq!(reports, ["_/_/b/report.md", "a/report.md", "report.md"]);
}

#[test]
fn a_zip_stands_alone_and_names_nobody() {
    let sandbox = Sandbox::new();
    let home = sandbox.path("home/tester").display().to_string();
    sandbox.write(
        "home/tester/inc/n.h",
        "// By tester\n#include \"../m.h\"\n#define N M",
    );
    sandbox.write(
        "home/tester/m.h",
        "#warning seen\n#define M (TWO + (STRANGE))",
    );
    sandbox.write(
        "shared/two.h",
        format!("// From {home}/two.h on RENDER-07\n#define TWO 2"),
    );
    // Only PoCL defines this macro, so that it stands for the bad driver and Oclgrind for the good one.
    sandbox.write(
        "home/tester/odd.h",
        "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define STRANGE 1\n#else\n#define STRANGE 0\n#endif",
    );
    let header = format!(
        "title = 'As on render-07'\nbuild.options = '-I {home}/inc -I ../shared -I /data/none'"
    );
    let includes =
        format!("#include <n.h>\n#include <two.h>\n#include \"{home}/odd.h\"\nkernel void");
    sandbox.write(
        "cases/tester-sum.cl",
        case_text(&header, "*v = N;").replace("kernel void", &includes),
    );
    let cache = format!("POCL_CACHE_DIR={home}/cache");
    let flags = [
        "--machine",
        "render-07.acme.example",
        "--label",
        "render-07_gpu0",
        "--env",
        &cache,
    ];
    assert_eq!(sandbox.run_cases(POCL, &flags)[0]["status"], "fail");
    assert_eq!(sandbox.run_cases(OCLGRIND, &[])[0]["status"], "pass");

    for folder in ["home", "shared", "cases"] {
        fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }

    let files = bundle(&sandbox, &["tester-sum", "--device", "pocl"]);
    let exported = sandbox.stdout(&["export", "--format", "runs", "--anonymous"]);
    // An export keeps the ids of cases, which tie its runs together.
    let exported = exported.replace("\"tester-sum\"", "");
    let all = format!(
        "{files:?} {:?} {exported}",
        bundle(&sandbox, &["--device", "pocl"])
    );
    let root = sandbox.path("").display().to_string();
    for private in ["tester", "render-07", "acme", "/data/", &root] {
        assert!(
            !all.to_lowercase().contains(&private.to_lowercase()),
            "{private} is in {all}"
        );
    }
    assert_has(&files["report.md"], "- **pass**: Oclgrind");
    assert!(!files["report.md"].contains("no driver has been seen to pass"));

    let vendor = Sandbox::new();
    let Reproduction { exit_code, stdout } = reproduce(&vendor, &files["repro.c"], POCL);
    assert_has(stdout, "element 0: expected 2, actual 3");
    assert_eq!(exit_code, Some(1));
    assert_eq!(
        reproduce(&vendor, &files["repro.c"], OCLGRIND).exit_code,
        Some(0)
    );

    for (name, text) in &files {
        vendor.write(name, text);
    }
    assert_eq!(
        vendor.json(&["run", "kernel", "--json", "--icd", OCLGRIND])[0]["status"],
        "pass"
    );
}

#[test]
fn a_reproducer_has_room_for_a_whole_image_of_which_one_pixel_is_compared() {
    let sandbox = Sandbox::new();
    let image = "{ image = 'float', size = [256, 256], expect = [1, 2, 3, 4] }";
    let header = format!("launch = [{{ kernel = 'k', global = [1], args = [{image}] }}]");
    let kernel =
        "kernel void k(write_only image2d_t i) { write_imagef(i, (int2)0, (float4)(1, 2, 3, 4)); }";
    sandbox.write("a.cl", format!("/*+++\n{header}\n+++*/\n{kernel}"));
    let source = sandbox.stdout(&["repro", "a.cl"]);
    assert_eq!(reproduce(&sandbox, &source, OCLGRIND).exit_code, Some(0));
}

#[test]
fn a_weakness_is_not_called_a_violation() {
    let sandbox = Sandbox::new();
    sandbox.write_case("slow", "tags = ['weakness']\nspec = 'Building'", "*v = 3;");
    sandbox.run_cases(OCLGRIND, &[]);
    let files = bundle(&sandbox, &[]);
    assert_has(&files["report.md"], "| weakness (fail) |");

    let report = &files["slow/report.md"];
    assert_has(report, "# slow: weakness (fail) on");
    assert_has(report, "No clause of the specification forbids it");
    assert!(
        !report.contains("correct driver") && !report.contains("Specification:"),
        "{report}"
    );
}

#[test]
fn a_report_of_an_import_says_where_its_test_is() {
    let sandbox = Sandbox::new();
    let mut named = sample_run("r2", 2, "570.1", "b:fail");
    named["agent"] = "piglit".into();
    sandbox.import(&[sample_run("r1", 1, "570.1", "a:fail"), named]);
    let report = |case| bundle(&sandbox, &[case]).remove("report.md").unwrap();
    assert_has(
        report("a"),
        "Run the test `a` of the suite that this result comes from.",
    );
    assert_has(report("b"), "Run `b` with piglit.");
}

#[test]
fn a_report_says_which_header_release_0_1_did_not_record() {
    let sandbox = Sandbox::new();
    let stored = fs::read(project_file("tests/fixtures/0.1/header-sources.jsonl")).unwrap();
    let source = parse_json_lines(&stored).remove(0);
    let mut failed = sample_run("r1", 1, "570.1", "folder:fail");
    failed["results"][0]["revision"] = source["revision"].clone();
    failed["cases"] = vec![source].into();
    sandbox.import(&[failed]);
    let files = bundle(&sandbox, &["folder"]);
    assert_has(
        &files["report.md"],
        "the header `n.h` was not recorded with the case",
    );
    assert!(files.contains_key("repro.c") && files.values().all(|text| !text.contains("tester")));
}
