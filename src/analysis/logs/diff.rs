//! Compares two logs, and ignores what differs from one run to the next anyway.

use std::{borrow::Cow, time::Duration};

use regex::Captures;
use similar::{ChangeTag, TextDiff};

use crate::text::pattern;

/// After this long, the comparison settles for a diff that is not the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_millis(300);
/// This many unchanged lines are shown on each side of a change.
const CONTEXT_LINES: usize = 3;

/// Replaces temporary paths, the numbers of sources, and addresses with placeholders.
pub fn without_noise(log: &str) -> String {
    let log = without_temporary_paths(log);

    // Intel's compiler names each source by a counter of the process.
    let numbered_source = pattern!(r"(?m)(^|: )\d+:(\d+:\d+:)");
    let log = numbered_source.replace_all(&log, "$1<source>:$2");

    let address = pattern!(r"0x[[:xdigit:]]{9,}");
    address.replace_all(&log, "<address>").into_owned()
}

fn without_temporary_paths(log: &str) -> Cow<'_, str> {
    let temporary_path = pattern!(concat!(
        r#"(?i)(?:[a-z]:)?[^\s:'"(<\[]*"#,
        r"[/\\](?:tmp|temp|\.cache|kcache|clmatrix-\w+)[/\\]",
        r#"(?:[^\s:'"()>\]]*[/\\])?"#,
        r#"(?<file_name>[^\s:'"()>\]]*)"#,
    ));
    temporary_path.replace_all(log, |found: &Captures| {
        let file_name = &found["file_name"];
        // A backtrace is worth little without the names of its libraries.
        let is_library = pattern!(r"^lib.*\.so\b").is_match(file_name);
        if is_library {
            format!("<temporary>/{file_name}")
        } else {
            "<temporary>".to_owned()
        }
    })
}

#[derive(Debug, PartialEq, Eq)]
pub enum DiffLine {
    Same(String),
    Removed(String),
    Added(String),
    /// Lines that are the same in both logs are left out here.
    Gap,
}

/// Returns the lines that differ, with some context. It returns none if the logs say the same.
pub fn diff(good_log: &str, bad_log: &str) -> Vec<DiffLine> {
    let good_log = without_noise(good_log);
    let bad_log = without_noise(bad_log);
    let good_lines: Vec<_> = good_log.lines().collect();
    let bad_lines: Vec<_> = bad_log.lines().collect();
    let diff = TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_slices(&good_lines, &bad_lines);

    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(DiffLine::Gap);
        }
        for change in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
            let text = change.value().to_string();
            lines.push(match change.tag() {
                ChangeTag::Equal => DiffLine::Same(text),
                ChangeTag::Delete => DiffLine::Removed(text),
                ChangeTag::Insert => DiffLine::Added(text),
            });
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temporary_paths_addresses_and_counters_are_no_difference() {
        let good =
            "/home/a/.cache/pocl/kcache/tempfile_x1.cl:3:1: note at 0x7f12aa003000\n4:2:9: hm";
        let bad = "/tmp/clmatrix-Zk/tempfile_Q9.cl:3:1: note at 0x55d0c0ffee00\n17:2:9: hm\nerror";

        let lines = diff(good, bad);
        let changed = lines
            .iter()
            .filter(|line| !matches!(line, DiffLine::Same(_)));
        assert_eq!(changed.count(), 1);
        assert_eq!(lines.last(), Some(&DiffLine::Added("error".into())));
    }

    #[test]
    fn names_of_libraries_and_short_numbers_are_no_noise() {
        assert_eq!(
            without_noise("/tmp/a/libcl.so.2(+0x1f)"),
            "<temporary>/libcl.so.2(+0x1f)"
        );
        assert_ne!(without_noise("got 0xffff"), without_noise("got 0xfffe"));
    }
}
