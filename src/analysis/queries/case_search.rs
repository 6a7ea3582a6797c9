//! Matches a case against the words in a search box.

use itertools::Itertools;

use crate::{analysis::History, model::CaseId};

/// Returns whether every word of the search is in what the history has of the case, or in the logs
/// of one of its failures. An empty search matches every case.
pub fn matches(history: &History, case: &CaseId, search: &str) -> bool {
    search.trim().is_empty()
        || history.cases_found_in_logs.contains(case)
        || has_all_words(&searched_text(history, case), search)
}

/// Returns the case's id, title, tags and references, and the messages of its faults.
pub fn searched_text(history: &History, case: &CaseId) -> String {
    let mut texts = vec![case.as_str(), history.title(case)];
    if let Some(info) = history.catalog.cases.get(case) {
        texts.extend(info.tags.iter().chain(&info.refs).map(String::as_str));
    }
    let failing_cells = history.faults_of(case).flat_map(|(_, fault)| &fault.bad);
    texts.extend(failing_cells.filter_map(|bad| bad.cell().message.as_deref()));
    texts.into_iter().unique().join("\n")
}

/// Upper and lower case are the same, and a plural finds its singular too.
pub fn has_all_words(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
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
