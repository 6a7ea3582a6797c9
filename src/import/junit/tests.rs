//! Reads invented entries. `tests/it/junit.rs` imports files that the real tools wrote.

use itertools::Itertools;

use super::read;
use crate::{
    import::tool_results::TestResult,
    model::{Status, limits},
};

fn tests_in(suite: &str) -> Vec<TestResult> {
    let file = format!(r#"<testsuite name="suite">{suite}</testsuite>"#);
    read(file.as_bytes()).unwrap().tests
}

fn names_in(suite: &str) -> Vec<String> {
    tests_in(suite).into_iter().map(|test| test.name).collect()
}

fn error_of(file: &str) -> String {
    read(file.as_bytes()).err().unwrap().to_string()
}

#[test]
fn a_failures_message_tells_a_hang_a_crash_and_a_broken_set_up() {
    for (message, status) in [
        ("", Status::Fail),
        ("Timeout was not 5", Status::Fail),
        ("assert 'SEGFAULT' == 'ImportError'", Status::Fail),
        ("Failed: Timeout >2.0s", Status::Hang),
        ("Exit code 0xc0000409&#10;", Status::Crash),
        ("Exit code 0xc0000135&#10;", Status::Blocked),
        (
            "unknown file&#10;SEH exception with code 0xc0000005 thrown in the test body.",
            Status::Crash,
        ),
        (
            "unknown file&#10;SEH exception with code 0xc0000005 thrown in SetUp().",
            Status::Blocked,
        ),
        (
            "LogicError: clGetPlatformIDs failed: PLATFORM_NOT_FOUND_KHR",
            Status::Blocked,
        ),
    ] {
        let entry = format!(r#"<testcase name="a"><failure message="{message}"/></testcase>"#);
        assert_eq!(tests_in(&entry)[0].outcome.status, status, "{message}");
    }
}

#[test]
fn only_an_entry_that_says_nothing_against_it_is_a_pass() {
    for (rest, status) in [
        (r#"status="Passed">"#, Status::Pass),
        (
            "><flakyFailure><system-out>x</system-out></flakyFailure>",
            Status::Pass,
        ),
        ("><FAILURE/>", Status::Fail),
        ("><skipped/><error/><failure/>", Status::Fail),
        (r#"status="failed">"#, Status::Fail),
        (r#"status="notrun">"#, Status::Blocked),
        (r#"status="pending">"#, Status::Blocked),
        (r#"file="blur.cc" line="2">"#, Status::Blocked),
    ] {
        let entry = format!(r#"<testcase name="a" {rest}</testcase>"#);
        assert_eq!(tests_in(&entry)[0].outcome.status, status, "{rest}");
    }
}

#[test]
fn a_test_without_a_class_is_named_by_its_innermost_suite() {
    let suite =
        r#"<testsuite name="inner"><testcase name="a"/></testsuite><testcase name="a&#10;b"/>"#;
    assert_eq!(names_in(suite), ["inner/a", "suite/a b"]);
}

#[test]
fn a_test_that_is_named_like_its_module_is_not_the_module() {
    let suite = r#"<testcase classname="" name="blur"/><testcase classname="blur" name="blur"/>"#;
    assert_eq!(names_in(suite), ["blur", "blur/blur"]);
}

#[test]
fn a_repeated_name_has_its_worst_status_in_any_order() {
    let remarks = ["", "<skipped/>", "<error/>", "<failure/>"];
    let entries = remarks.map(|remark| format!(r#"<testcase name="a">{remark}</testcase>"#));
    for order in entries.iter().permutations(entries.len()) {
        let tests = tests_in(&order.iter().join(""));
        let statuses = tests.iter().map(|test| test.outcome.status);
        assert_eq!(statuses.collect_vec(), [Status::Fail]);
    }
}

#[test]
fn long_names_stay_apart_and_within_the_limit() {
    let long = "é".repeat(limits::NAME);
    let names = names_in(&format!(
        r#"<testcase name="{long}1"/><testcase name="{long}2"/>"#
    ));
    assert_eq!(names.len(), 2);
    assert!(names.iter().all(|name| name.len() < limits::NAME * 3 / 4));
}

#[test]
fn pyopencls_device_is_no_part_of_a_name() {
    let entries = ["pthread-haswell", "cpu-haswell"].map(|device| {
        format!(
            r#"<testcase classname="scan" name="sum[&lt;pyopencl.Device '{device}' on 'PoCL' at 0x5f&gt;-4]"/>"#
        )
    });
    let file = format!("<testsuite>{}</testsuite>", entries.concat());
    let results = read(file.as_bytes()).unwrap();

    assert_eq!(results.tests[0].name, "scan/sum[<pyopencl.Device>-4]");
    let devices = results
        .tested_devices
        .iter()
        .map(|device| &device.device_name);
    assert_eq!(devices.collect_vec(), ["pthread-haswell", "cpu-haswell"]);
}

#[test]
fn text_is_unescaped_and_big_output_keeps_its_ends() {
    let output = format!("first{}last", "x".repeat(2 * limits::LOG));
    let entry = format!(
        r#"<testcase name="a" time="nan"><failure>1 &lt; &#x32;<![CDATA[ & <b>]]>
        more</failure><system-err>{output}</system-err></testcase>"#
    );
    let outcome = tests_in(&entry).remove(0).outcome;

    assert_eq!(outcome.message.unwrap(), "1 < 2 & <b> more");
    assert_eq!(outcome.seconds, None);
    let stderr = outcome.stderr.unwrap();
    assert!(stderr.len() <= limits::LOG);
    assert!(stderr.starts_with("first") && stderr.ends_with("last"));
}

#[test]
fn a_run_starts_with_its_first_suite_that_began() {
    let file = r#"<testsuites>
        <testsuite timestamp="1970-01-01T01:00:00.000" hostname=""/>
        <testsuite timestamp="2026-03-02T11:00:00" hostname="bench"><testcase name="a"/></testsuite>
        <testsuite timestamp="2026-03-02T12:00:00+02:00"/></testsuites>"#;
    let results = read(file.as_bytes()).unwrap();
    assert_eq!(
        results.started.unwrap().to_string(),
        "2026-03-02 10:00:00 UTC"
    );
    assert_eq!(results.machine.unwrap(), "bench");
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused() {
    let file = r#"<testsuite><testcase name="a"/><testcase name="b"><failure><![CDATA[no]]></failure></testcase></testsuite>"#;
    for length in 0..file.len() {
        let error = error_of(&file[..length]);
        let ends_in_unknown_markup = file[..length].ends_with("<!");
        assert!(
            error == "it is cut off at line 1" || ends_in_unknown_markup,
            "{length}: {error}"
        );
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let good = r#"<testsuite><testcase name="a"/></testsuite>"#;
    let with_entity = r#"<!DOCTYPE a [<!ENTITY e "x">]><testsuite><system-out>&e;</system-out>"#;
    for (file, cause) in [
        ("<testsuites/>", "it holds no test"),
        ("<html/>", "it begins with <html>"),
        ("<testsuite>\n<testcase>\n</testsuite>", "at line 3"),
        (&good.repeat(2), "a second document begins"),
        (&format!("{good} done"), "text outside the document"),
        (with_entity, "unrecognized entity"),
        (&"<testsuite>".repeat(50_000), "it is cut off"),
    ] {
        let error = error_of(file);
        assert!(error.contains(cause), "{error}");
    }
}
