//! Joins cases into one corpus, in which no two have the same id.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{CaseError, CorpusError};
use crate::model::Case;

/// Sorts cases by id, and refuses two with the same id.
pub fn merge_cases(cases: impl IntoIterator<Item = Case>) -> Result<Vec<Case>, CorpusError> {
    let mut by_id = BTreeMap::new();
    let mut errors = Vec::new();
    for case in cases {
        if let Some(duplicate) = by_id.insert(case.id().clone(), case) {
            let message = format!(
                "two cases have the id `{}`; rename one, or move it to a folder",
                duplicate.id()
            );
            errors.push(CaseError::of_file(&duplicate.source.file_name, message));
        }
    }

    if !errors.is_empty() {
        return Err(CorpusError { errors });
    }
    Ok(by_id.into_values().collect())
}

/// Works like [`merge_cases`] if every file was parsed, and otherwise returns the errors of all files.
pub fn merge_parsed(
    parsed: impl IntoIterator<Item = Result<Case, CaseError>>,
) -> Result<Vec<Case>, CorpusError> {
    let (cases, errors): (Vec<_>, Vec<_>) = parsed.into_iter().partition_result();
    if !errors.is_empty() {
        return Err(CorpusError { errors });
    }
    merge_cases(cases)
}
