//! Compares the output that a page shows with what a command printed.
//!
//! The two must be the same, with these exceptions:
//!
//! - Blank lines and the width of spaces do not count, since a table is as wide as its contents.
//! - `…` in a page stands for any text within the line. Alone on a line, it stands for any lines.
//! - What [`VARYING`] lists is read as `…`, so that a page can show a real CPU name, time or date.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

const ANYTHING: &str = "…";

/// Each entry is a pattern for text that depends on the machine or the day, and how it is read.
const VARYING: [(&str, &str); 6] = [
    (r"(\w+-\w+-)?AMD EPYC", "…"),
    (r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", "…"),
    (r"\bin \d+s\b", "in …"),
    // These are the versions that Debian happens to ship.
    (r"\b3\.1(\+debian)?\b", "…"),
    (r"Oclgrind 21\.10", "Oclgrind …"),
    (r"LLVM [\d.]+", "LLVM …"),
];

/// Returns whether the page's text is a true account of what was printed.
pub fn agrees(shown: &str, printed: &str) -> bool {
    let mut pattern = String::new();
    for line in tidy_lines(shown) {
        if line == ANYTHING {
            pattern += r"(.*\n)*";
        } else {
            pattern += &line_pattern(&line);
            pattern += r"\n";
        }
    }

    let printed: String = tidy_lines(printed).map(|line| line + "\n").collect();
    let whole = Regex::new(&format!("^{pattern}$")).unwrap();
    whole.is_match(&printed)
}

/// Returns what the page should show. A line that the page already has right keeps its spelling,
/// so that a diff holds only real differences.
pub fn corrected(shown: &str, printed: &str) -> String {
    let mut text = String::new();
    for printed_line in printed.trim_matches('\n').lines() {
        let agreeing_line = shown
            .lines()
            .filter(|line| line.trim() != ANYTHING)
            .find(|line| agrees(line, printed_line));
        text += agreeing_line.unwrap_or(printed_line).trim_end();
        text += "\n";
    }
    text
}

/// Returns the lines that are not blank, with single spaces between their words.
fn tidy_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(|line| line.split_whitespace().join(" "))
        .filter(|line| !line.is_empty())
}

fn line_pattern(line: &str) -> String {
    static RULES: LazyLock<[(Regex, &str); VARYING.len()]> =
        LazyLock::new(|| VARYING.map(|(pattern, reading)| (Regex::new(pattern).unwrap(), reading)));

    let mut line = line.to_owned();
    for (varying, reading) in RULES.iter() {
        line = varying.replace_all(&line, *reading).into_owned();
    }
    line.split(ANYTHING).map(regex::escape).join(".*")
}

#[test]
fn only_what_varies_is_passed_over() {
    for (shown, printed, expected) in [
        ("a  b\n\nc", "a b\nc\n\n", true),
        ("on AMD EPYC: 1 pass", "on Xeon Gold: 1 pass", true),
        ("on AMD EPYC: 1 pass", "on AMD EPYC: 1 fail", false),
        ("6 lines in 54s", "6 lines in 7s", true),
        ("6 lines in 54s", "7 lines in 54s", false),
        ("a\n…\nd", "a\nb\nc\nd", true),
        ("a …", "a b\nc", false),
        ("a", "a\nb", false),
        ("a.c", "abc", false),
        ("", "a", false),
    ] {
        assert_eq!(agrees(shown, printed), expected, "{shown:?}, {printed:?}");
    }
}
