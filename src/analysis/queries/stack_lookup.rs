//! Finds the stack that a person means by a version or a device's name.

use std::sync::Arc;

use itertools::Itertools;

use crate::analysis::{Column, Lineage};

pub type Candidate<'a> = (&'a Lineage, &'a Arc<Column>);

#[derive(Debug, thiserror::Error)]
pub enum StackLookupError {
    #[error("no recorded stack matches {wanted}{}", listing("; there are:", .known))]
    None { wanted: String, known: Vec<String> },
    #[error("several stacks match {wanted}{}", listing("; name one as @NUMBER:", .found))]
    Several { wanted: String, found: Vec<String> },
}

fn listing(heading: &str, stacks: &[String]) -> String {
    if stacks.is_empty() {
        String::new()
    } else {
        format!("{heading}\n  {}", stacks.join("\n  "))
    }
}

fn describe(candidates: &[Candidate]) -> Vec<String> {
    let line = |(lineage, column): &Candidate| {
        let (no, driver, name) = (column.no, column.stack.driver(), lineage.name());
        let sdk = column
            .own_sdk()
            .map(|sdk| format!(", {sdk}"))
            .unwrap_or_default();
        let origin = if column.reference { ", reference" } else { "" };
        let conditions = lineage
            .conditions_label(column)
            .map(|it| format!(", {it}"))
            .unwrap_or_default();
        format!(
            "@{no}  {driver}{sdk}, {}{conditions}: {name}{origin}",
            column.stack.os
        )
    };
    candidates.iter().take(40).map(line).collect()
}

/// Whether any of the device's names, or its driver's, has this text in it.
pub fn is_device(lineage: &Lineage, text: &str) -> bool {
    let has = |name: &str| name.to_lowercase().contains(&text.trim().to_lowercase());
    has(&lineage.name())
        || lineage
            .columns
            .iter()
            .any(|column| has(&column.stack.device_name))
}

/// As [`stack`], where those that are `preferred` settle what the version leaves open.
pub fn preferring<'a>(
    all: Vec<Candidate<'a>>,
    version: &str,
    preferred: impl Fn(&Candidate) -> bool,
) -> Result<Candidate<'a>, StackLookupError> {
    let whole = stack(all.clone(), version);
    let Ok(narrow) = stack(all.iter().copied().filter(preferred).collect(), version) else {
        return whole;
    };
    // A beginning that fits several versions stays ambiguous, and the user's own stack stays the one meant.
    let same_version = |it: &Candidate| it.1.stack.driver() == narrow.1.stack.driver();
    let others = all
        .into_iter()
        .filter(|it| !same_version(it) && it.0.no() == narrow.0.no())
        .collect();
    match whole {
        Ok(meant) if !same_version(&meant) || meant.1.reference != narrow.1.reference => Ok(meant),
        Err(error) if !matches!(stack(others, version), Err(StackLookupError::None { .. })) => {
            Err(error)
        }
        _ => Ok(narrow),
    }
}

/// `version` is `@` and a stack's number, or a driver's version or name, or the beginning of one.
/// The user's own results come before the reference, and of one driver's stacks the newest is meant,
/// under the conditions that it last ran in.
pub fn stack<'a>(
    all: Vec<Candidate<'a>>,
    version: &str,
) -> Result<Candidate<'a>, StackLookupError> {
    let text = version.trim().to_lowercase();
    let names = |column: &Column| {
        let names = [
            format!("@{}", column.no),
            column.stack.driver().into(),
            column.version(),
        ];
        names
            .into_iter()
            .chain([column.driver()])
            .map(|name| name.to_lowercase())
    };
    let matching = |accept: &dyn Fn(&str) -> bool| {
        all.iter()
            .copied()
            .filter(|it| names(it.1).any(|name| accept(&name)))
            .collect_vec()
    };
    let mut found = matching(&|name| name == text);
    if found.is_empty() && !text.starts_with('@') {
        found = matching(&|name| name.starts_with(&text));
    }
    if found.iter().any(|it| !it.1.reference) {
        found.retain(|it| !it.1.reference);
    }
    let wanted = if text.is_empty() {
        "that".into()
    } else {
        format!("`{version}`")
    };
    match found.last() {
        None => Err(StackLookupError::None {
            wanted,
            known: describe(&all),
        }),
        Some(newest)
            if found
                .iter()
                .map(|it| (it.0.no(), it.1.stack.driver()))
                .all_equal() =>
        {
            let variants = found
                .iter()
                .filter(|(_, column)| column.is_variant_of(newest.1));
            let last_run = variants
                .chain([newest])
                .max_by_key(|(_, column)| column.last_seen);
            Ok(*last_run.unwrap_or(newest))
        }
        Some(_) => Err(StackLookupError::Several {
            wanted,
            found: describe(&found),
        }),
    }
}
