//! Finds the stack that a person means by a version, and the lineage meant by a device's name.

use itertools::Itertools;

use crate::analysis::{Column, Lineage, LineageColumn};

/// An error lists at most this many stacks.
const MAX_LISTED_STACKS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum StackLookupError {
    #[error("no recorded stack matches {query}{}", listing("; there are:", .recorded))]
    NoMatch {
        query: String,
        recorded: Vec<String>,
    },
    #[error("several stacks match {query}{}", listing("; name one as @NUMBER:", .matching))]
    Ambiguous {
        query: String,
        matching: Vec<String>,
    },
}

/// Returns whether the text is part of the lineage's name, or of any name that its device has had.
pub fn matches_device(lineage: &Lineage, text: &str) -> bool {
    let text = text.trim().to_lowercase();
    let contains_text = |name: &str| name.to_lowercase().contains(&text);

    let mut columns = lineage.columns.iter();
    contains_text(&lineage.name()) || columns.any(|column| contains_text(&column.stack.device_name))
}

/// Finds the stack that `version` means, among candidates that are in version order.
///
/// `version` is `@` and a stack's number, or a driver's version or name, or the beginning of one.
/// The user's own results come before the reference. Of several stacks with one driver the newest is
/// meant, under the conditions in which it last ran.
pub fn find<'a>(
    candidates: &[LineageColumn<'a>],
    version: &str,
) -> Result<LineageColumn<'a>, StackLookupError> {
    let matching = best_matches(candidates, version);
    let Some(&newest) = matching.last() else {
        return Err(StackLookupError::NoMatch {
            query: quoted(version),
            recorded: describe_all(candidates),
        });
    };

    let is_unambiguous = matching
        .iter()
        .all(|&other| same_lineage(other, newest) && same_driver_version(other, newest));
    if !is_unambiguous {
        return Err(StackLookupError::Ambiguous {
            query: quoted(version),
            matching: describe_all(&matching),
        });
    }

    let last_run_variant = matching
        .into_iter()
        .filter(|other| other.column.is_variant_of(newest.column))
        .chain([newest])
        .max_by_key(|variant| variant.column.last_seen);
    Ok(last_run_variant.unwrap_or(newest))
}

/// Works like [`find`], but lets the preferred stacks settle what the version leaves open, such as
/// the device or the SDK.
pub fn find_preferring<'a>(
    candidates: &[LineageColumn<'a>],
    version: &str,
    is_preferred: impl Fn(&LineageColumn<'a>) -> bool,
) -> Result<LineageColumn<'a>, StackLookupError> {
    let among_all = find(candidates, version);
    let preferred_candidates = candidates.iter().copied().filter(is_preferred);
    let Ok(preferred) = find(&preferred_candidates.collect_vec(), version) else {
        return among_all;
    };

    match among_all {
        // A preference does not change the version, nor swap the user's own stack for the reference.
        Ok(found) if !same_driver_version(found, preferred) => Ok(found),
        Ok(found) if found.column.is_reference != preferred.column.is_reference => Ok(found),
        // A beginning that fits several versions of one lineage stays ambiguous.
        Err(error) if matches_another_version(candidates, version, preferred) => Err(error),
        _ => Ok(preferred),
    }
}

/// Returns whether `version` also matches another driver in the lineage of `found`.
fn matches_another_version(
    candidates: &[LineageColumn],
    version: &str,
    found: LineageColumn,
) -> bool {
    let other_versions = candidates
        .iter()
        .copied()
        .filter(|&other| same_lineage(other, found) && !same_driver_version(other, found));
    !best_matches(&other_versions.collect_vec(), version).is_empty()
}

/// Returns the candidates that `version` names in full, or else those whose names begin with it.
/// Reference stacks are left out if one of the user's own matches.
fn best_matches<'a>(candidates: &[LineageColumn<'a>], version: &str) -> Vec<LineageColumn<'a>> {
    let text = version.trim().to_lowercase();

    let mut matching = with_name(candidates, |name| name == text);
    let is_stack_number = text.starts_with('@');
    if matching.is_empty() && !is_stack_number {
        matching = with_name(candidates, |name| name.starts_with(&text));
    }

    if matching.iter().any(|found| !found.column.is_reference) {
        matching.retain(|found| !found.column.is_reference);
    }
    // `7.1` is also the label of `7.1+debian`, and means the plain build where there are both.
    let all_builds = matching.clone();
    matching.retain(|found| {
        let is_its_plain_build = |other: &LineageColumn| {
            same_lineage(*other, *found) && other.column.stack.driver() == text
        };
        found.column.stack.driver() == text || !all_builds.iter().any(is_its_plain_build)
    });
    matching
}

fn with_name<'a>(
    candidates: &[LineageColumn<'a>],
    matches: impl Fn(&str) -> bool,
) -> Vec<LineageColumn<'a>> {
    candidates
        .iter()
        .copied()
        .filter(|candidate| names(candidate.column).iter().any(|name| matches(name)))
        .collect()
}

/// Returns every name by which a person can mean the stack, in lower case.
fn names(column: &Column) -> Vec<String> {
    let mut names = vec![
        format!("@{}", column.no),
        column.stack.driver().to_lowercase(),
        column.version_label().to_lowercase(),
        column.driver_label().to_lowercase(),
    ];
    names.extend(column.parsed_stack.driver.release_name().map(String::from));
    names
}

fn same_lineage(a: LineageColumn, b: LineageColumn) -> bool {
    a.lineage.no() == b.lineage.no()
}

fn same_driver_version(a: LineageColumn, b: LineageColumn) -> bool {
    a.column.stack.driver() == b.column.stack.driver()
}

fn quoted(version: &str) -> String {
    if version.trim().is_empty() {
        "that".into()
    } else {
        format!("`{version}`")
    }
}

fn describe_all(stacks: &[LineageColumn]) -> Vec<String> {
    let listed = stacks.iter().copied().take(MAX_LISTED_STACKS);
    listed.map(describe).collect()
}

/// Returns a line such as `@3  7.1, Debian 12: PoCL on AMD EPYC, reference`.
fn describe(LineageColumn { lineage, column }: LineageColumn) -> String {
    let mut details = vec![column.stack.driver()];
    details.extend(column.separate_sdk());
    details.push(&column.stack.os);
    let conditions = lineage.conditions_label(column);
    details.extend(conditions.as_deref());

    let details = details.join(", ");
    let origin = if column.is_reference {
        ", reference"
    } else {
        ""
    };
    format!("@{}  {details}: {}{origin}", column.no, lineage.name())
}

fn listing(heading: &str, stacks: &[String]) -> String {
    if stacks.is_empty() {
        String::new()
    } else {
        format!("{heading}\n  {}", stacks.join("\n  "))
    }
}
