//! Words the result of a bisection, for people and for scripts.

use std::io;

use itertools::Itertools;
use serde::Serialize;

use super::versions::{State, Version};
use crate::{
    agent::bisecting::search::{Finding, Story, Verdict},
    analysis::{Column, StackVersions},
    cli::output,
    model::{Case, CaseId},
};

/// Programs rely on these fields.
#[derive(Serialize)]
struct ResultLine<'a> {
    case: &'a CaseId,
    conclusion: Story,
    last_good: Option<StackVersions<'a>>,
    first_bad: Option<StackVersions<'a>>,
    fixed_in: Option<StackVersions<'a>>,
    failed_before: Option<StackVersions<'a>>,
    versions: Vec<VersionEntry<'a>>,
}

#[derive(Serialize)]
struct VersionEntry<'a> {
    version: &'a str,
    /// This is a status, `flaky`, `unusable` or `untried`.
    status: &'static str,
}

fn column_of(version: &Version) -> Option<&Column> {
    match &version.state {
        State::Tried { column, .. } => Some(column),
        State::Untried | State::Unusable(_) => None,
    }
}

pub fn print(
    case: &Case,
    versions: &[Version],
    finding: &Finding,
    as_json: bool,
) -> io::Result<()> {
    if !as_json {
        output::note("");
        return output::line(output::printable(
            &sentences(case, versions, finding).join("\n"),
        ));
    }

    let stack = |index: Option<usize>| column_of(&versions[index?]).map(StackVersions::of);
    let entries = versions.iter().map(|version| VersionEntry {
        version: &version.release().version,
        status: match &version.state {
            State::Untried => "untried",
            State::Unusable(_) => "unusable",
            State::Tried { cell, .. } => cell.status_word(),
        },
    });
    output::json(&ResultLine {
        case: case.id(),
        conclusion: finding.story,
        last_good: stack(finding.last_good),
        first_bad: stack(finding.first_bad),
        fixed_in: stack(finding.fixed_in),
        failed_before: stack(finding.bad_before),
        versions: entries.collect(),
    })
}

fn sentences(case: &Case, versions: &[Version], finding: &Finding) -> Vec<String> {
    let id = case.id();
    let family = versions[0].release().family.family().name();
    let name = |index: Option<usize>| {
        index.map_or("", |index| versions[index].release().upstream_version())
    };
    let [last_good, first_bad, fixed_in, bad_before] = [
        finding.last_good,
        finding.first_bad,
        finding.fixed_in,
        finding.bad_before,
    ]
    .map(name);

    let range = format!("{id}: last good {family} {last_good}, first bad {first_bad}");
    let mut sentences = vec![match finding.story {
        Story::Regression => format!("{range}."),
        Story::CameBack => {
            format!("{range}. The fault came back: it had failed on {bad_before} too.")
        }
        Story::Fixed if finding.last_good.is_some() => format!("{range}, fixed in {fixed_in}."),
        Story::Fixed => format!(
            "{id}: fixed in {family} {fixed_in}. It fails from {first_bad} on, with no good version before."
        ),
        Story::NeverWorked => format!(
            "{id}: never worked on {family}, from {first_bad} on. So the fault may be its own; \
             `clmatrix {}` tells.",
            if case.plan.command_line().is_some() {
                "diagnose"
            } else {
                "check"
            }
        ),
        Story::NeverFailed => {
            format!("{id}: passes on every version of {family} that could run it.")
        }
        Story::Undecided => {
            format!("{id}: undecided, since no version of {family} fails steadily.")
        }
    }];

    for (verdict, words) in [
        (Some(Verdict::Flaky), "Flaky, and so stepped over"),
        (
            Some(Verdict::Missing),
            "Without a verdict, and so stepped over",
        ),
        (None, "Not tried, as --all would"),
    ] {
        let of_kind = versions
            .iter()
            .filter(|version| version.verdict() == verdict);
        let list = of_kind
            .map(|version| version.release().upstream_version())
            .join(", ");
        if !list.is_empty() {
            sentences.push(format!("{words}: {list}."));
        }
    }
    sentences.extend(next_step(case, versions, finding));
    sentences
}

/// An application's failure blames the driver only once `diagnose` has ruled out its own mistakes.
fn next_step(case: &Case, versions: &[Version], finding: &Finding) -> Option<String> {
    if !matches!(finding.story, Story::Regression | Story::CameBack) {
        return None;
    }
    let good = versions[finding.last_good?].release();
    let bad = &versions[finding.first_bad?];
    if case.plan.command_line().is_some() {
        let flags = format!("--with {} --reference-with {good}", bad.release());
        return Some(format!(
            "`clmatrix diagnose {flags}` finds the kernel, and whose fault it is."
        ));
    }
    let stack = column_of(bad)?.no;
    Some(format!(
        "`clmatrix report {} --driver @{stack}` writes the vendor's report.",
        case.id()
    ))
}
