//! Reads what suites of the CTS print.
//!
//! The harness prints `NAME...` before a test, and a verdict with the same name after it. Tests
//! print lines such as `IF test passed` too, and may leave a line open, on which the verdict lands.

use std::mem;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{arguments, program};
use crate::{
    import::tool_results::{self, TestResult, TestedDevice, ToolResults},
    model::{Outcome, Status},
    text::{pattern, unquoted},
};

/// The harness does not print its suite's name, so that is known only from a command line above.
pub const UNKNOWN_SUITE: &str = "unknown-suite";

pub fn is_console_output(text: &str) -> bool {
    let harness_line = pattern!(
        r"(?x) Compute\s Device\s Name\s = | Initializing\s random\s seed\s to
             | (?: PASSED | FAILED ) \s (?: \d+\s of\s \d+\s )? (?: sub- )? tests? \."
    );
    harness_line.is_match(text)
}

pub fn read(text: &str) -> Result<ToolResults> {
    let text = console::strip_ansi_codes(text).replace('\u{a0}', " ");
    let mut reader = Reader::default();
    for line in text.split(['\n', '\r']) {
        // `ctest -V` puts the number of its own test before each line.
        let margin = pattern!(r"^\d+: ")
            .find(line)
            .map_or(0, |found| found.end());
        reader.read_line(unquoted(&line[margin..]));
    }
    reader.end_suite();

    ensure!(
        !reader.finished.is_empty(),
        "it has no test's verdict, such as `NAME passed`. A suite that is skipped, or that fails \
         as it starts, prints none"
    );
    Ok(ToolResults {
        tool: "cts",
        tests: tool_results::without_repeats(reader.finished)?,
        tested_devices: reader.devices.into_iter().unique().collect(),
        ..ToolResults::default()
    })
}

#[derive(Default)]
struct Reader<'a> {
    devices: Vec<TestedDevice>,
    command: Option<Command<'a>>,
    /// The current suite has had these verdicts.
    tests: Vec<TestResult>,
    /// These names have been announced since the last verdict. All but one are a test's own words.
    announced: Vec<&'a str>,
    /// These lines have come since the first of those.
    output: Vec<&'a str>,
    finished: Vec<TestResult>,
}

struct Command<'a> {
    program: &'a str,
    args: &'a str,
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) {
        let device_line =
            pattern!(r"Compute Device Name = (?<name>.*?)(?:, Compute Device Vendor.*)?$");
        let suite_start = pattern!(r"^(?:Initializing random seed|Random seed:)");

        if let Some(command) = parse_command(line) {
            self.end_suite();
            self.command = Some(command);
        } else if suite_start.is_match(line) {
            self.end_suite_if_begun();
        } else if let Some(found) = device_line.captures(line) {
            self.end_suite_if_begun();
            self.devices.push(TestedDevice {
                platform_name: None,
                device_name: found["name"].trim().to_owned(),
            });
        } else if pattern!(r"^\[?(?:\.{3,}|…)\]?$").is_match(line) {
            // Whoever posted this has left lines out, and the announced test may have ended there.
            self.announced.clear();
            self.output.clear();
        } else if pattern!(r"^\w+\.\.\.$").is_match(line) {
            self.announced.push(line.trim_end_matches('.'));
        } else if !line.is_empty() && !self.read_verdict(line) && !self.announced.is_empty() {
            self.output.push(line);
            let crash = pattern!(r"(?i)segmentation fault|core dumped|^aborted|^bus error");
            if crash.is_match(line) {
                self.add_test(self.announced[0].to_owned(), Status::Crash);
            }
        }
    }

    fn end_suite_if_begun(&mut self) {
        if !self.tests.is_empty() || !self.announced.is_empty() {
            self.end_suite();
        }
    }

    /// Returns whether the line is a verdict of the harness.
    fn read_verdict(&mut self, line: &'a str) -> bool {
        let verdict = pattern!(
            r"(?x) ^ (?<start> .*? \w ) \x20
              (?<verdict> passed $ | FAILED $ | skipped\ \(requires
                        | test\ not\ supported $ | test\ currently\ not\ implemented $ )"
        );
        // The harness waits for the queue only after it has printed the verdict.
        if line.starts_with("clFinish failed")
            && self.announced.is_empty()
            && let Some(test) = self.tests.last_mut()
        {
            test.outcome.status = Status::Fail;
            test.outcome.message = Some(line.to_owned());
            return true;
        }

        let Some(found) = verdict.captures(line) else {
            return false;
        };
        let status = match &found["verdict"] {
            "passed" => Status::Pass,
            "FAILED" => Status::Fail,
            _ => Status::Skip,
        };
        let Some(name) = self.test_named_by(&found["start"], status) else {
            return false;
        };

        // A test may have printed the same words before the harness did.
        if self.announced.is_empty() {
            self.tests.pop_if(|test| test.name == name);
        }
        // A test's own words come after its name, so an earlier name is of a test without a verdict.
        if let Some(&unfinished) = self.announced.first().filter(|first| **first != name) {
            self.add_test(unfinished.to_owned(), Status::Blocked);
        }
        self.add_test(name, status);
        true
    }

    fn test_named_by(&self, start: &str, status: Status) -> Option<String> {
        // People also post only the verdicts.
        if self.announced.is_empty() {
            let is_name = pattern!(r"^\w+$").is_match(start) && !start.eq_ignore_ascii_case("test");
            return is_name.then(|| start.to_owned());
        }

        let is_meant = |name: &&&str| match start.strip_suffix(**name) {
            // The test `local_id` prints `get_local_id passed` of one of its parts.
            Some(before) => status != Status::Pass || !pattern!(r"\w$").is_match(before),
            None => false,
        };
        let name = self.announced.iter().find(is_meant)?;
        Some((*name).to_owned())
    }

    fn add_test(&mut self, name: String, status: Status) {
        let mut outcome = Outcome::from_status(status);
        if status == Status::Blocked {
            outcome.message = Some("the output has no verdict of this test".into());
        } else if status.is_failure() && !self.output.is_empty() {
            let complaint = pattern!(r"(?i)error|fail|fault|abort");
            let first_complaint = self.output.iter().find(|line| complaint.is_match(line));
            outcome.message = first_complaint.map(|line| (*line).to_owned());
            outcome.stdout = Some(self.output.join("\n"));
        }
        self.tests.push(TestResult { name, outcome });
        self.announced.clear();
        self.output.clear();
    }

    fn end_suite(&mut self) {
        // The test may have hung, or the paste may simply end here.
        if let Some(name) = self.announced.first() {
            self.add_test((*name).to_owned(), Status::Blocked);
        }

        let tests = mem::take(&mut self.tests);
        let is_test_name = |word: &str| tests.iter().any(|test| test.name == word);
        let (suite, id_suffix) = match self.command.take() {
            Some(Command { program, args }) => (
                program::suite_name(program),
                arguments::id_suffix(args, is_test_name),
            ),
            None => (UNKNOWN_SUITE.to_owned(), String::new()),
        };
        for test in tests {
            let name = format!("{suite}/{}{id_suffix}", test.name);
            self.finished.push(TestResult { name, ..test });
        }
    }
}

/// Reads a line such as `$ ./test_basic if` or `C:\cts>test_basic.exe if`.
fn parse_command(line: &str) -> Option<Command<'_>> {
    let command = pattern!(
        r"(?x) ^ (?: (?<prompt> [^$\#>]* [$\#>] | \+ ) \s* )? (?: \w+ = \S* \s+ )*
          (?<folder> \S* [/\\] )? (?: conformance_ )? (?<program> (?i: test_\w+ (?<exe> \.exe )? ) )
          (?: \s+ (?<args> [^|>]*? ) )? \s* (?: 2? [|>] .* )? $"
    );
    let found = command.captures(line)?;

    // A test may print a line that begins with `test_`.
    let signs = ["prompt", "folder", "exe"];
    if signs.iter().all(|sign| found.name(sign).is_none()) {
        return None;
    }
    Some(Command {
        program: found.name("program")?.as_str(),
        args: found.name("args").map_or("", |args| args.as_str()),
    })
}
