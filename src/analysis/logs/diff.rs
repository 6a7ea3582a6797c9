//! Compares logs without what differs from one run to the next anyway.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::text::pattern;

/// With placeholders for temporary paths and addresses.
pub fn without_noise(log: &str) -> String {
    let temporary = pattern!(
        r#"(?i)(?:[a-z]:)?[^\s:'"(<\[]*[/\\](?:tmp|temp|\.cache|kcache|clmatrix-\w+)[/\\](?:[^\s:'"()>\]]*[/\\])?([^\s:'"()>\]]*)"#
    );
    // A backtrace is worth little without the names of its libraries.
    let log = temporary.replace_all(log, |found: &regex::Captures| match &found[1] {
        name if pattern!(r"^lib.*\.so\b").is_match(name) => format!("<temporary>/{name}"),
        _ => "<temporary>".to_owned(),
    });
    // Intel's compiler names each source by a counter of the process.
    let log = pattern!(r"(?m)(^|: )\d+:(\d+:\d+:)").replace_all(&log, "$1<source>:$2");
    pattern!(r"0x[[:xdigit:]]{9,}")
        .replace_all(&log, "<address>")
        .into_owned()
}

#[derive(Debug, PartialEq, Eq)]
pub enum DiffLine {
    Same(String),
    Removed(String),
    Added(String),
    /// Lines that are the same are left out here.
    Gap,
}

/// Empty where they say the same.
pub fn diff(good: &str, bad: &str) -> Vec<DiffLine> {
    let [good, bad] = [good, bad].map(without_noise);
    let [good, bad] = [&good, &bad].map(|log| log.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(300))
        .diff_slices(&good, &bad);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(3) {
        if !lines.is_empty() {
            lines.push(DiffLine::Gap);
        }
        lines.extend(
            hunk.iter()
                .flat_map(|op| diff.iter_changes(op))
                .map(|change| {
                    let text = change.value().to_string();
                    match change.tag() {
                        ChangeTag::Equal => DiffLine::Same(text),
                        ChangeTag::Delete => DiffLine::Removed(text),
                        ChangeTag::Insert => DiffLine::Added(text),
                    }
                }),
        );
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
        assert_eq!(
            diff(good, bad)
                .iter()
                .filter(|it| !matches!(it, DiffLine::Same(_)))
                .count(),
            1
        );
        assert_eq!(
            diff(good, bad).last(),
            Some(&DiffLine::Added("error".into()))
        );
        assert_eq!(
            without_noise("/tmp/a/libcl.so.2(+0x1f)"),
            "<temporary>/libcl.so.2(+0x1f)"
        );
        assert_ne!(without_noise("got 0xffff"), without_noise("got 0xfffe"));
    }
}
