//! Reads lines of `name,Status`: deqp-runner's results, and Mesa's lists of expected failures.

use anyhow::{Context, Result};

use super::tool_results::{self, TestResult, ToolResults};
use crate::{
    model::{Outcome, Status},
    text::pattern,
};

pub const TOOL: &str = "deqp-runner";

pub fn is_list(text: &str) -> bool {
    let mut lines = trimmed_lines(text);
    let first_entry = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first_entry.is_some_and(|line| parse_entry(line).is_some())
}

pub fn read(text: &str) -> Result<ToolResults> {
    let mut tests = Vec::new();
    let mut comments = Vec::new();
    for (number, line) in (1..).zip(trimmed_lines(text)) {
        if let Some(comment) = line.strip_prefix('#') {
            comments.push(comment.trim());
            continue;
        }
        if !line.is_empty() {
            let mut test = parse_entry(line).with_context(|| {
                format!("line {number} is not a name and a status, as in `api@clfinish,Fail`")
            })?;
            // Mesa's lists quote a failure's log above it.
            if test.outcome.status.is_failure() && !comments.is_empty() {
                test.outcome.message = Some(comments[0].to_owned());
                test.outcome.log = Some(comments.join("\n"));
            }
            tests.push(test);
        }
        comments.clear();
    }

    // Only `results.csv` has times, and it alone has every test.
    let has_times = tests.iter().any(|test| test.outcome.seconds.is_some());
    Ok(ToolResults {
        tool: TOOL,
        tests: tool_results::without_repeats(tests)?,
        has_whole_ids: true,
        leaves_out_passes: !has_times,
        ..ToolResults::default()
    })
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    let is_padding = |character: char| character.is_whitespace() || ",;".contains(character);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(move |line| line.trim_matches(is_padding))
}

fn parse_entry(line: &str) -> Option<TestResult> {
    // A spreadsheet may have saved the file again, with its own separator and quotes.
    let entry = pattern!(
        r#"(?x) ^ "? (?<name> [^,"]+? ) "? [,;\t] \s* "? (?<status> [\w()]+ ) "? \s*
           (?: [,;\t] \s* "? (?<seconds> \d [\d.,]*? ) "? )? $"#
    );
    let found = entry.captures(line)?;
    let mut outcome = parse_status(&found["status"])?;
    let seconds = found.name("seconds");
    outcome.seconds = seconds.and_then(|text| text.as_str().replace(',', ".").parse().ok());

    // These are the ids that piglit's own results get.
    let name = found["name"].trim();
    let id = if name.contains('@') {
        format!("piglit/{}", name.replace('@', "/"))
    } else {
        format!("deqp/{name}")
    };
    Some(TestResult { name: id, outcome })
}

fn parse_status(word: &str) -> Option<Outcome> {
    let lower_case = word.to_lowercase();
    let result = match lower_case.strip_prefix("unexpectedimprovement(") {
        Some(rest) => rest.strip_suffix(')')?,
        None => &lower_case,
    };
    let status = match result {
        "pass" | "unexpectedpass" => Status::Pass,
        "fail" | "expectedfail" => Status::Fail,
        "crash" => Status::Crash,
        "timeout" => Status::Hang,
        "skip" => Status::Skip,
        "flake" | "knownflake" | "missing" | "warn" => Status::Blocked,
        _ => return None,
    };

    let mut outcome = Outcome::from_status(status);
    if status == Status::Blocked {
        outcome.message = Some(format!("deqp-runner has no verdict: {word}"));
    }
    Some(outcome)
}
