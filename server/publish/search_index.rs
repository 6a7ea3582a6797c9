//! Writes what `static/search.js` searches. It is a script, since a page in a folder can fetch no JSON.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::site_map;
use crate::{
    analysis::{History, queries::case_search},
    model::CaseId,
    store::Store,
    text::{pattern, shortened},
};

/// The index has this much of the distinct words in a case's logs.
const MAX_LOG_BYTES_PER_CASE: usize = 4096;

#[derive(Serialize)]
struct Entry<'a> {
    case: &'a CaseId,
    title: &'a str,
    page: String,
    text: String,
    faults: Vec<FaultTag>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct FaultTag {
    driver: String,
    is_fixed: bool,
}

pub fn script(store: &Store) -> Result<String> {
    let history = store.history()?;
    let mut entries = Vec::new();
    for case in history.cases() {
        let text = case_search::searched_text(&history, case);
        entries.push(Entry {
            case,
            title: history.title(case),
            page: site_map::case_file(case).path,
            text: format!("{text}\n{}", words_of_logs(store, &history, case)?).to_lowercase(),
            faults: fault_tags(&history, case),
        });
    }
    Ok(format!(
        "window.clmatrixCases = {};\n",
        serde_json::to_string(&entries)?
    ))
}

fn words_of_logs(store: &Store, history: &History, case: &CaseId) -> Result<String> {
    let mut failures = Vec::new();
    for (_, fault) in history.faults_of(case) {
        failures.extend(store.failures_of(fault)?);
    }
    let logs = failures.iter().flat_map(|failure| failure.logs());
    let all_logs = logs.map(|(_, log)| log).join("\n");
    let without_addresses = pattern!("0x[[:xdigit:]]+").replace_all(&all_logs, "");
    let words = without_addresses.split_whitespace().unique().join(" ");
    Ok(shortened(&words, MAX_LOG_BYTES_PER_CASE))
}

fn fault_tags(history: &History, case: &CaseId) -> Vec<FaultTag> {
    let faults = history
        .faults_of(case)
        .filter(|(_, fault)| !fault.is_outdated);
    let tags = faults.map(|(_, fault)| FaultTag {
        driver: fault
            .fixed_in
            .as_ref()
            .unwrap_or(fault.last_bad())
            .column
            .driver_label(),
        is_fixed: !fault.is_open(),
    });
    tags.unique().collect()
}
