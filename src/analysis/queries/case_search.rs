//! Matches a case against the words in a search box.

use crate::{analysis::History, model::CaseId};

/// Returns whether every word of the search is in the case's id, title or tags, in upper or lower
/// case. A plural finds its singular too. An empty search matches every case.
pub fn matches(history: &History, case: &CaseId, search: &str) -> bool {
    if search.trim().is_empty() {
        return true;
    }

    let tags = match history.catalog.cases.get(case) {
        Some(info) => info.tags.join(" "),
        None => String::new(),
    };
    let text = format!("{case} {} {tags}", history.title(case)).to_lowercase();
    let search = search.to_lowercase();
    search
        .split_whitespace()
        .all(|word| text.contains(singular(word)))
}

/// A short word keeps its `s`, or `abs` would find `table`.
fn singular(word: &str) -> &str {
    match word.strip_suffix('s') {
        Some(stem) if stem.len() > 3 => stem,
        _ => word,
    }
}
