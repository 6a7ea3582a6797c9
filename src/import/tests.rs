//! Imports samples of each format. The samples are invented, in the shapes that the tools write.

use std::io::Cursor;

use itertools::Itertools;
use proptest::prelude::*;

use super::{ImportOverrides, clinfo, files::read_stream, parse_run_document};
use crate::{
    fuzz,
    model::{Run, Status},
};

const CLINFO: &str = "Number of platforms   2
  Platform Name       First
  Platform Version    OpenCL 1.2 one
  Platform Name       Second
  Platform Version    OpenCL 3.0 two

  Platform Name       First
Number of devices     1
  Device Name         Slow
  Device Version      OpenCL 1.2
  Driver Version      1.0
  Platform Name       Second
  Device Name         Fast
  Device Vendor ID    0x1
  Driver Version      2.0
  Device Type         GPU
NULL platform behavior
    Device Name       Slow
";
const PIGLIT: &str = r##"{"info": {"system": {"uname": "Linux bench 6.1.0 #1",
  "clinfo": "  Platform Name   P\n  Device Name   D\n  Driver Version   1.0"}},
 "time_elapsed": {"start": 1700000000.5, "end": 1700000009},
 "tests": {
  "program@a": {"result": "pass", "returncode": -11, "subtests": {"one": "pass", "__type__": "Subtests"}},
  "program@b": {"result": "fail", "returncode": 1, "subtests": {"two": "fail"}, "out": "#   Platform: P\n#   Device: D\n"},
  "program@c": {"result": "timeout", "returncode": -9, "time": {"start": 1, "end": 3}},
  "program@d": {"result": "incomplete"}}}"##;
const CTS: &str =
    r#"{"cmd": "./test_basic", "args": "", "results": {"if": "pass", "loop": "FAIL"}}"#;
const JUNIT: &str = r#"<?xml version="1.0"?><testsuites><testsuite timestamp="2026-03-02T10:00:00">
 <testcase classname="blur" name="a&amp;b" time="0.07"/>
 <testcase name="c"><failure message="Timeout"><![CDATA[no]]>&#10;</failure></testcase>
</testsuite></testsuites>"#;
const RUN: &str = r#"{"format": 1, "id": "a", "machine": "m", "started": "2026-03-02T10:00:00Z", "new": 1,
 "stack": {"platform_name": "P", "platform_version": "", "device_name": "D", "device_version": "",
           "driver_version": "1", "os": "Linux"},
 "results": [{"case": "a/b", "revision": "1", "status": "fail", "phase": "check", "seconds": 0.07}]}"#;

/// Returns the runs in a file with these contents, or the error as the user would read it.
fn import_with(file: impl Into<Vec<u8>>, overrides: &ImportOverrides) -> Result<Vec<Run>, String> {
    let mut runs = Vec::new();
    let mut on_run = |run| {
        runs.push(run);
        Ok(())
    };
    read_stream(Cursor::new(file.into()), overrides, &mut on_run)
        .map_err(|error| format!("{error:#}"))?;
    Ok(runs)
}

fn import(file: impl Into<Vec<u8>>) -> Result<Vec<Run>, String> {
    import_with(file, &ImportOverrides::default())
}

fn verdicts(run: &Run) -> Vec<(&str, Status)> {
    run.results
        .iter()
        .map(|result| (result.case.as_str(), result.outcome.status))
        .collect()
}

fn statuses(run: &Run) -> Vec<Status> {
    run.results
        .iter()
        .map(|result| result.outcome.status)
        .collect()
}

#[test]
fn clinfo_gives_each_device_its_own_platform() {
    let stacks = clinfo::parse_stacks(&CLINFO.replace('\n', "\r\n"));
    let devices = stacks.iter().map(|stack| {
        [
            &stack.platform_version,
            &stack.device_name,
            &stack.driver_version,
        ]
    });
    assert_eq!(
        devices.collect_vec(),
        [
            ["OpenCL 1.2 one", "Slow", "1.0"],
            ["OpenCL 3.0 two", "Fast", "2.0"]
        ]
    );
}

#[test]
fn piglit_has_one_verdict_a_test_and_keeps_the_crash_that_it_hides() {
    let run = import(PIGLIT).unwrap().remove(0);

    let expected = [Status::Crash, Status::Fail, Status::Hang, Status::Blocked];
    assert_eq!(statuses(&run), expected);
    assert_eq!(run.results[1].case.as_str(), "piglit/program/b");
    assert_eq!(run.machine, "bench");
    assert_eq!(run.stack.driver(), "1.0");
    assert_eq!(run.started.timestamp(), 1_700_000_000);
}

#[test]
fn piglit_results_merged_over_devices_blame_none() {
    let merged = PIGLIT.replace(
        r"Device: D\n",
        r"Device: D\n#   Platform: Q\n#   Device: E\n",
    );
    assert!(import(merged).unwrap_err().contains("several devices"));
}

#[test]
fn cts_needs_to_be_told_its_device() {
    assert!(import(CTS).unwrap_err().contains("--clinfo"));

    let mut overrides = ImportOverrides {
        clinfo: Some(CLINFO.into()),
        ..ImportOverrides::default()
    };
    let error = import_with(CTS, &overrides).unwrap_err();
    assert!(error.contains("--device: Slow (First 1.0), Fast (Second 2.0)"));

    overrides.device = Some("fast".into());
    let run = import_with(CTS, &overrides).unwrap().remove(0);
    assert_eq!(
        verdicts(&run),
        [
            ("cts/basic/if", Status::Pass),
            ("cts/basic/loop", Status::Fail)
        ]
    );
    assert_eq!(run.stack.driver(), "2.0");
}

/// Imports a file as the CTS prints it, with nothing escaped. `results` is `test:status ...`.
fn cts_run(cmd: &[u8], args: &str, results: &str) -> Run {
    let results = results
        .split(' ')
        .map(|result| format!("\"{}\"", result.replace(':', "\": \"")))
        .join(",");
    let rest = format!("\",\r\n\t\"args\": \"{args}\",\r\n\t\"results\": {{{results}}}\r\n}}\r\n");
    let file = [b"{\r\n\t\"cmd\": \"", cmd, rest.as_bytes()].concat();

    let overrides = ImportOverrides {
        clinfo: Some(CLINFO.into()),
        device: Some("slow".into()),
        ..ImportOverrides::default()
    };
    import_with(file, &overrides).unwrap().remove(0)
}

#[test]
fn a_cts_suite_has_the_same_ids_on_windows() {
    for cmd in [
        &b"/opt/cts/test_basic"[..],
        br"C:\cts\test_basic.exe",
        br".\test_basic.exe",
        br"\test_basic.exe",
        br"\\share\new\bin\TEST_BASIC.EXE",
        br"C:\\escaped\\test_basic.exe",
        b"C:\\Users\\T\xe9ster\\test_basic",
    ] {
        for cache in [r"C:\temp", r"C:\My Cache\", "/cache"] {
            let args = format!("--compilation-cache-path {cache} --compilation-mode binary");
            let run = cts_run(cmd, &args, "if:pass");
            assert_eq!(
                verdicts(&run),
                [("cts/basic/if@compilation-mode=binary", Status::Pass)]
            );
        }
    }
}

#[test]
fn failures_count_only_if_the_suite_is_seen_to_have_started() {
    let twenty_and_a_skip = (0..20).map(|number| format!("t{number}:fail ")).join("") + "z:skip";
    for (results, first_status) in [
        ("a:fail b:fail", Status::Blocked),
        ("basic:fail", Status::Blocked),
        (&twenty_and_a_skip, Status::Blocked),
        ("a:fail", Status::Fail),
        ("a:fail b:skip", Status::Fail),
        ("a:fail b:pass", Status::Fail),
    ] {
        let run = cts_run(b"test_basic", "", results);
        assert_eq!(statuses(&run)[0], first_status, "{results}");
    }
}

/// If an id changed, each file that is imported again would become a second run.
#[test]
fn a_files_run_keeps_its_id_in_every_release() {
    let overrides = ImportOverrides {
        clinfo: Some(CLINFO.into()),
        device: Some("slow".into()),
        ..ImportOverrides::default()
    };
    for (file, id) in [
        (CTS, "3c30c801-160a-5bf0-94bf-02f91d6c9aee"),
        (JUNIT, "d702f748-883d-539f-8120-d9cebfa77d11"),
    ] {
        let run = import_with(file, &overrides).unwrap().remove(0);
        assert_eq!(run.id.as_str(), id);
    }
}

#[test]
fn piglits_dmesg_fail_is_a_failure_only_where_the_test_failed() {
    for (code, status) in [
        (1, Status::Fail),
        (0, Status::Blocked),
        (-11, Status::Crash),
    ] {
        let test = format!(r#""dmesg-fail", "returncode": {code}"#);
        let file = PIGLIT.replace(r#""incomplete""#, &test);
        let run = import(file).unwrap().remove(0);
        assert_eq!(statuses(&run)[3], status);
    }
}

#[test]
fn the_way_a_file_is_saved_changes_no_run() {
    for sample in [RUN, PIGLIT] {
        let expected = import(sample).unwrap();

        let utf16 = format!("\u{feff}{sample}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect_vec();
        let crlf = format!("\u{feff}\r\n{}\r\n\r\n", sample.replace('\n', "\r\n")).into_bytes();
        let compressed = zstd::encode_all(sample.as_bytes(), 0).unwrap();
        let in_array = format!("[{sample}]").into_bytes();

        for file in [utf16, crlf, compressed, in_array] {
            assert_eq!(import(file).unwrap(), expected);
        }
    }
}

#[test]
fn a_file_of_several_chunks_is_read_whole_and_its_error_has_the_files_line() {
    let long_field = format!("\"new\": \"{}\"", "x".repeat(999_999));
    let long_run = RUN.replace("\"new\": 1", &long_field) + "\n";

    assert_eq!(import(long_run.repeat(10)).unwrap().len(), 10);
    assert_eq!(
        import(long_run.repeat(10) + "?").unwrap_err(),
        "it is not JSON: expected value at line 41"
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (text, cause) in [
        (RUN[..100].to_owned(), "it is cut off"),
        ("case,status".into(), "it is not JSON"),
        (" \n".into(), "it holds no run"),
        (
            format!("{RUN}{}", RUN.replace("machine", "host")),
            "document 2: not a run document: missing field `machine`",
        ),
        (
            RUN.replace("\"fail\"", "\"broken\""),
            "unknown status `broken`",
        ),
        (
            r#"{"format": 2, "shape": "new"}"#.into(),
            "upgrade clmatrix",
        ),
    ] {
        let error = import(text).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn no_damage_to_a_results_file_panics(
        text in prop_oneof![fuzz::damaged(RUN), fuzz::damaged(PIGLIT), fuzz::damaged(CTS), fuzz::damaged(JUNIT)],
        clinfo in fuzz::damaged(CLINFO),
    ) {
        let overrides = ImportOverrides {
            clinfo: Some(String::from_utf8_lossy(&clinfo).into()),
            device: Some("fast".into()),
            ..ImportOverrides::default()
        };
        for run in import_with(text, &overrides).unwrap_or_default() {
            prop_assert_eq!(parse_run_document(&serde_json::to_vec(&run).unwrap()).unwrap(), run);
        }
    }
}
