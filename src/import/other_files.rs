//! Says what a file that holds no results looks like, and what to do with it.

use super::clinfo;
use crate::text::pattern;

pub fn describe(text: &str) -> Option<&'static str> {
    let is_archive = text.starts_with("PK\x03\x04") || text.contains("\0ustar");
    let is_web_page = pattern!(r"(?i)^\s*<(?:!doctype html|html)").is_match(text);
    let is_log = pattern!(r"(?i)error|assertion|backtrace|segmentation fault|\bXid\b");

    let description = if text.starts_with("SQLite format 3") {
        "it is a database. Write its runs to a file with `clmatrix export --db FILE --format runs`, \
         and import that"
    } else if is_archive {
        "it is an archive. Unpack it, and import the folder"
    } else if is_web_page {
        "it is a web page. Download the file itself, which a forge calls the raw file"
    } else if text.starts_with("version https://git-lfs") {
        "it is a pointer of Git LFS. `git lfs pull` gets the file itself"
    } else if clinfo::is_short_list(text) || !clinfo::parse_stacks(text).is_empty() {
        "it looks like the output of clinfo, which holds no results. Give it with --clinfo beside \
         a file of results, or ask `clmatrix explain` what is broken on that driver"
    } else if is_list_of_names(text) {
        "it looks like Mesa's list of flakes or skips, which holds no results. Import the list of \
         failures, or deqp-runner's results.csv"
    } else if text.contains("#beginTestCaseResult") {
        "it looks like a log of dEQP. Import the results.csv that deqp-runner writes"
    } else if is_log.is_match(text) {
        "it looks like a log, and holds no results. `clmatrix explain` looks for known faults in it"
    } else if pattern!(r"\b(?:__)?kernel\s+void\b").is_match(text) {
        "it looks like a kernel. `clmatrix new` makes a case of it, and `clmatrix run` runs that"
    } else {
        return None;
    };
    Some(description)
}

fn is_list_of_names(text: &str) -> bool {
    let test_name = pattern!(r"^(?:[\w.*-]+@|dEQP-|KHR-)[^,]*$");
    let lines = text.lines().map(str::trim);
    let mut entries = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    entries.next().is_some_and(|line| test_name.is_match(line))
}
