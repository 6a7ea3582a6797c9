//! Imports files in the forms in which people post them. The samples are invented.

use itertools::Itertools;

use super::{ImportOverrides, clinfo, files::read_stream};
use crate::model::{DeviceKind, Run, Stack};

const CONSOLE: &str = "$ ./test_basic --wimpy gpu
 Initializing random seed to 0.
Compute Device Name = Rocket, Mk 2, Compute Device Vendor = Acme, Compute Device Version = OpenCL 3.0
if...
IF test passed
if passed
local_id...
get_local_id passed
ERROR: wrong at 3.local_id FAILED
images...
images test not supported
FAILED 1 of 2 tests.
C:\\cts>Test_API.exe
1D...
1D passed
queues...
Testing...
Segmentation fault (core dumped)
";

const AMD_CLINFO: &str = "  Platform Version:\t\t OpenCL 2.1 AMD-APP (3516.0)
  Platform Name:\t\t AMD Accelerated Parallel Processing
  Platform Version:\t\t OpenCL 3.0 CUDA 12.0.94
  Platform Name:\t\t NVIDIA CUDA

  Platform Name:\t\t AMD Accelerated Parallel Processing
  Device Type:\t\t CL_DEVICE_TYPE_GPU
  Board name:\t\t Radeon
  Name:\t\t gfx90c
  Driver version:\t\t 3516.0 (PAL,HSAIL)
  Version:\t\t OpenCL 2.0 AMD-APP (3516.0)
  Platform Name:\t\t NVIDIA CUDA
  Device Type:\t\t CL_DEVICE_TYPE_GPU
  Name:\t\t GeForce
  Driver version:\t\t 527.56
  Version:\t\t OpenCL 3.0 CUDA
";

fn with_driver() -> ImportOverrides {
    ImportOverrides {
        stack: Stack {
            platform_name: "P".into(),
            device_name: "D".into(),
            driver_version: "1".into(),
            ..Stack::default()
        },
        ..ImportOverrides::default()
    }
}

fn import(file: &str, overrides: &ImportOverrides) -> Result<Run, String> {
    let mut runs = Vec::new();
    let mut on_run = |run| {
        runs.push(run);
        Ok(())
    };
    read_stream(file.as_bytes(), overrides, &mut on_run).map_err(|error| format!("{error:#}"))?;
    Ok(runs.remove(0))
}

fn describe(run: &Run) -> String {
    let results = run.results.iter();
    results
        .map(|result| format!("{} {}", result.case, result.outcome.status))
        .join(", ")
}

fn verdicts(file: &str) -> String {
    describe(&import(file, &with_driver()).unwrap())
}

#[test]
fn the_console_gives_only_the_verdicts_of_the_harness() {
    let expected = "cts/basic/if@wimpy pass, cts/basic/local_id@wimpy fail, \
                    cts/basic/images@wimpy skip, cts/api/1D pass, cts/api/queues crash";
    assert_eq!(verdicts(CONSOLE), expected);
    let in_a_reply = CONSOLE.lines().map(|line| format!("> {line}\r\n")).join("");
    assert_eq!(
        verdicts(&format!("\u{feff}Hello,\r\n{in_a_reply}")),
        expected
    );

    let cut_off = CONSOLE.replace("Segmentation fault (core dumped)\n", "");
    assert!(verdicts(&cut_off).ends_with("queues blocked"));
    let garbled = CONSOLE.replace("local_id FAILED", "local_id FAI");
    assert!(verdicts(&garbled).contains("local_id@wimpy blocked"));
    assert_eq!(verdicts(&CONSOLE.replace(' ', "\u{a0}")), expected);
    let under_ctest = CONSOLE.lines().map(|line| format!("12: {line}\n")).join("");
    assert_eq!(verdicts(&under_ctest), expected);
}

#[test]
fn a_suite_without_a_command_neither_hides_a_crash_nor_takes_the_name_before_it() {
    let console = format!("{CONSOLE}Compute Device Name = Rocket, Mk 2\nsin...\nsin passed");
    assert!(verdicts(&console).ends_with("cts/api/queues crash, cts/unknown-suite/sin pass"));
}

#[test]
fn a_console_without_a_command_takes_its_suite_from_the_flag() {
    let console = "Compute Device Name = Rocket\nif passed\nloop FAILED\n";
    assert_eq!(
        verdicts(console),
        "cts/unknown-suite/if pass, cts/unknown-suite/loop fail"
    );
    let overrides = ImportOverrides {
        suite: Some("test_basic".into()),
        ..with_driver()
    };
    let run = import(console, &overrides).unwrap();
    assert_eq!(describe(&run), "cts/basic/if pass, cts/basic/loop fail");
}

#[test]
fn a_console_of_two_runs_or_of_another_device_is_refused() {
    let twice = format!("{CONSOLE}{}", CONSOLE.replace("if passed", "if FAILED"));
    assert!(
        import(&twice, &with_driver())
            .unwrap_err()
            .contains("both `pass` and `fail`")
    );

    let overrides = ImportOverrides {
        clinfo: Some(AMD_CLINFO.into()),
        ..ImportOverrides::default()
    };
    assert!(
        import(CONSOLE, &overrides)
            .unwrap_err()
            .contains("clinfo does not list")
    );
    let run = import(&CONSOLE.replace("Rocket, Mk 2", "GeForce"), &overrides).unwrap();
    assert_eq!(run.stack.driver_version, "527.56");
}

#[test]
fn both_shapes_of_the_golden_file_give_the_ids_of_a_suites_own_file() {
    let by_arguments = r#"{"test_basic": {"": {"if": "pass"}, "--wimpy": {"if": "fail"}}}"#;
    assert_eq!(
        verdicts(by_arguments),
        "cts/basic/if pass, cts/basic/if@wimpy fail"
    );
    assert_eq!(
        verdicts(r#"{"test_basic": {"if": "skip"}}"#),
        "cts/basic/if skip"
    );
}

#[test]
fn clvk_names_its_device_and_a_suite_that_did_not_start_accuses_nobody() {
    let file = r#"{"system-info": {"deviceName": "Arc", "driverInfo": "Mesa 26.1.4"}, "test-results": {
        "API": {"retcode": 1, "results": {"a": "pass", "b": "fail"}},
        "Images (Kernel)": {"retcode": 1, "results": {"1D": "fail", "2D": "fail"}},
        "SPIR": {"retcode": 0}, "SVM": {"retcode": -11}}}"#;
    let run = import(file, &ImportOverrides::default()).unwrap();
    assert_eq!(run.stack.driver_version, "Mesa 26.1.4");
    assert_eq!(
        describe(&run),
        "clvk/api/a pass, clvk/api/b fail, clvk/images-kernel/1D blocked, \
         clvk/images-kernel/2D blocked, clvk/svm blocked"
    );
}

#[test]
fn a_list_of_failures_gives_its_failures_and_no_pass() {
    let list = (0..30)
        .map(|n| format!("# Wrong at {n}\r\nprogram@t{n},Fail\r\n\r\n"))
        .join("");
    let run = import(&list, &with_driver()).unwrap();
    assert_eq!(describe(&run).matches(" fail").count(), 30);
    assert_eq!(
        run.results[1].outcome.message.as_deref(),
        Some("Wrong at 1")
    );

    // In a file of all results, so many failures without a pass mean a broken set-up.
    assert!(!verdicts(&list.replace("Fail", "Fail,0.5")).contains(" fail"));
}

#[test]
fn each_status_of_deqp_runner_is_read() {
    let results = "a@1,Pass,0.1\na@2,ExpectedFail,1\na@3,UnexpectedImprovement(Pass),1\n\
                   a@4,timeout,60\na@5,Flake,1\nKHR-x.y,Crash,0";
    assert_eq!(
        verdicts(results),
        "piglit/a/1 pass, piglit/a/2 fail, piglit/a/3 pass, piglit/a/4 hang, \
         piglit/a/5 blocked, deqp/KHR-x.y crash"
    );
    assert_eq!(
        verdicts("\"a@1\";\"Pass\";0,5;\r;;\ra@2\tFail"),
        "piglit/a/1 pass, piglit/a/2 fail"
    );
    let error = import("a@1,Pass\na@2,Odd", &with_driver()).unwrap_err();
    assert!(error.contains("line 2"), "{error}");
}

#[test]
fn a_file_without_results_is_told_for_what_it_is() {
    for (file, advice) in [
        (AMD_CLINFO, "--clinfo"),
        ("# Flaky\nprogram@execute@clz\n", "flakes or skips"),
        ("k.cl:3:1: error: no", "clmatrix explain"),
        ("kernel void k() {}", "clmatrix new"),
        ("<!DOCTYPE html><html></html>", "raw file"),
        ("PK\x03\x04", "archive"),
        ("SQLite format 3\0", "clmatrix export"),
    ] {
        let error = import(file, &with_driver()).unwrap_err();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn amds_clinfo_is_read_also_once_a_forum_has_squeezed_it() {
    let squeezed = AMD_CLINFO.replace("\t\t ", " ").replace("\n  ", "\n> ");
    for output in [
        AMD_CLINFO,
        &format!("{squeezed}\nDriver version 999 fails too."),
    ] {
        let stacks = clinfo::parse_stacks(output);
        let [amd, nvidia] = stacks.as_slice() else {
            panic!("{stacks:?}");
        };
        assert_eq!(
            [&amd.device_name, &amd.driver_version],
            ["gfx90c", "3516.0 (PAL,HSAIL)"]
        );
        assert_eq!(amd.device_kind, Some(DeviceKind::Gpu));
        assert_eq!(nvidia.platform_version, "OpenCL 3.0 CUDA 12.0.94");
        assert_eq!(
            [&nvidia.device_version, &nvidia.driver_version],
            ["OpenCL 3.0 CUDA", "527.56"]
        );
    }
}
