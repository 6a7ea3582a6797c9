//! Decides what a test's entry says about the driver.
//!
//! JUnit XML knows only failures, errors and skips. The tools tell the rest in their messages.

use itertools::Itertools;

use super::xml::{Remark, RemarkKind, TestCase};
use crate::{
    model::{Outcome, Status, limits},
    text::pattern,
};

/// A message is cut after this many characters. The log has all of it.
const MAX_MESSAGE_CHARS: usize = 200;

/// CTest has only this message for a test that exits with an error. Older releases have none.
const CTEST_FAILED: &str = "Failed";

struct Verdict {
    status: Status,
    message: String,
}

pub fn outcome(test: TestCase) -> Outcome {
    // Of equally bad remarks the first is taken, since the others often follow from it.
    let verdicts = test.remarks.iter().rev().map(|remark| judge(&test, remark));
    let worst = verdicts.max_by_key(|verdict| severity(verdict.status));
    let verdict = worst.unwrap_or_else(|| judge_by_attributes(&test));

    let details = test.remarks.iter().map(details).join("\n\n");
    let adds_nothing = [verdict.message.as_str(), CTEST_FAILED].contains(&details.trim());
    let is_log_needed = !adds_nothing || details.len() > MAX_MESSAGE_CHARS;
    Outcome {
        seconds: seconds(&test),
        message: non_blank(&one_line(&verdict.message)),
        log: if is_log_needed {
            non_blank(&details)
        } else {
            None
        },
        stdout: non_blank(&test.stdout),
        stderr: non_blank(&test.stderr),
        ..Outcome::from_status(verdict.status)
    }
}

/// Ranks what is said of one test. A pass is lowest, because pytest writes an attempt that is
/// repeated as if it had passed.
pub fn severity(status: Status) -> u8 {
    match status {
        Status::Pass => 0,
        Status::Skip => 1,
        Status::Blocked => 2,
        Status::Fail => 3,
        Status::Hang => 4,
        Status::Crash => 5,
    }
}

fn judge(test: &TestCase, remark: &Remark) -> Verdict {
    let message = message(test, remark);
    let status = match remark.kind {
        RemarkKind::Failure if test.is_in_clmatrix_export => exported_failure_status(remark),
        RemarkKind::Failure if is_no_real_test(test) => Status::Blocked,
        RemarkKind::Failure if names_a_broken_set_up(&message) => Status::Blocked,
        RemarkKind::Failure => failure_status(remark.attributes.text("message")),
        RemarkKind::Error if names_a_crashed_pytest_process(&message) => Status::Crash,
        RemarkKind::Error => Status::Blocked,
        RemarkKind::Skipped if ctest_could_not_run(test, &message) => Status::Blocked,
        RemarkKind::Skipped => Status::Skip,
    };
    Verdict { status, message }
}

/// Judges a test that has no remark. That is a pass, unless an attribute says otherwise.
fn judge_by_attributes(test: &TestCase) -> Verdict {
    let verdict = |status, message: &str| Verdict {
        status,
        message: message.to_owned(),
    };
    if is_only_listed(test) {
        return verdict(Status::Blocked, "the test was listed, and not run");
    }

    let status = test.attributes.text("status").to_lowercase();
    let result = test.attributes.text("result").to_lowercase();
    match (status.as_str(), result.as_str()) {
        ("disabled", _) | (_, "suppressed") => verdict(Status::Skip, "disabled"),
        ("skip" | "skipped", _) | (_, "skipped") => verdict(Status::Skip, ""),
        ("fail" | "failed" | "failure", _) => verdict(Status::Fail, ""),
        ("" | "run" | "pass" | "passed" | "success", _) => verdict(Status::Pass, ""),
        _ => verdict(Status::Blocked, &format!("its status is `{status}`")),
    }
}

/// `--gtest_list_tests` writes a file too, which says only where each test is defined.
fn is_only_listed(test: &TestCase) -> bool {
    let has = |name| test.attributes.has(name);
    has("line") && !has("classname") && !has("time") && !has("status")
}

/// GoogleTest makes up a test for a failed global set-up, and for a suite that has no parameters.
fn is_no_real_test(test: &TestCase) -> bool {
    test.attributes.text("name").is_empty()
        || test.attributes.text("classname") == "GoogleTestVerification"
}

fn names_a_broken_set_up(message: &str) -> bool {
    let missing_part = pattern!(
        r"^(ModuleNotFound|Import)Error\b|error while loading shared libraries|PLATFORM_NOT_FOUND_KHR"
    );
    let googletest_fixture =
        pattern!(r" thrown in (SetUp\(\)|TearDown\(\)|the test fixture's \w+)\.$");
    missing_part.is_match(message) || googletest_fixture.is_match(message)
}

fn exported_failure_status(remark: &Remark) -> Status {
    match remark.attributes.text("type") {
        "hang" => Status::Hang,
        "crash" => Status::Crash,
        _ => Status::Fail,
    }
}

fn failure_status(message: &str) -> Status {
    let timeout = pattern!(r"^Timeout$|^Failed: Timeout \(?>");
    let ctest_crash = pattern!(concat!(
        "^(SEGFAULT|ILLEGAL|NUMERICAL|OTHER_FAULT|(Subprocess|Child) aborted|Bus error|SIGTRAP",
        "|SIGSYS|Datatype misalignment|In-page error|Invalid handle|Noncontinuable exception",
        "|Invalid disposition|Array bounds exceeded|Stack overflow|Exit code 0xc[[:xdigit:]]{7})$",
    ));
    let googletest_crash = pattern!(r"(?m)^SEH exception with code ");
    // With these codes Windows is out of memory, or cannot load the program or one of its DLLs.
    let ctest_not_started =
        pattern!(r"^(BAD_COMMAND|Not Run|Exit code 0xc0000(017|07b|135|139|142))$");
    let ctest_ended_from_outside =
        pattern!(r"^(INTERRUPT|(Subprocess|Child) (killed|terminated)|SIG[A-Z0-9]+|Signal \d+)$");

    if timeout.is_match(message) {
        Status::Hang
    } else if ctest_not_started.is_match(message) {
        Status::Blocked
    } else if ctest_crash.is_match(message) || googletest_crash.is_match(message) {
        Status::Crash
    } else if ctest_ended_from_outside.is_match(message) {
        Status::Blocked
    } else if message.starts_with("[XPASS(strict)]") {
        // pytest fails a test that was expected to fail and passed. The driver did nothing wrong.
        Status::Pass
    } else {
        Status::Fail
    }
}

/// pytest-xdist and pytest-forked report a process that died as an error in the test's set-up.
fn names_a_crashed_pytest_process(message: &str) -> bool {
    // These signals are SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
    let crashed = pattern!(r"worker '\w+' crashed while running|CRASHED with signal ([4-8]|11)\b");
    crashed.is_match(message)
}

/// CTest also calls a test skipped if its program, a file or a fixture is missing.
fn ctest_could_not_run(test: &TestCase, message: &str) -> bool {
    test.attributes.text("status") == "notrun" && !message.starts_with("SKIP_")
}

/// Returns the words that best say why the test did not pass.
fn message(test: &TestCase, remark: &Remark) -> String {
    let mut message = remark.attributes.text("message");
    if message.is_empty() {
        message = remark.text.trim();
    }

    let says_nothing = message.is_empty() || message == CTEST_FAILED;
    let is_lone_failure = remark.kind == RemarkKind::Failure && test.remarks.len() == 1;
    if says_nothing && is_lone_failure {
        let last_line = test.stdout.trim_end().lines().next_back();
        return last_line.unwrap_or(message).to_owned();
    }

    let googletest_location = pattern!(r"^(.*\.\w+:\d+|unknown file)(\n|$)");
    googletest_location.replace(message, "").into_owned()
}

fn details(remark: &Remark) -> &str {
    if remark.text.trim().is_empty() {
        remark.attributes.text("message")
    } else {
        &remark.text
    }
}

fn seconds(test: &TestCase) -> Option<f64> {
    let seconds: f64 = test.attributes.text("time").parse().ok()?;
    (seconds.is_finite() && seconds >= 0.0).then_some(seconds)
}

fn one_line(text: &str) -> String {
    let line = text.split_whitespace().join(" ");
    line.chars().take(MAX_MESSAGE_CHARS).collect()
}

fn non_blank(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| limits::clip_log(text.as_bytes()))
}
