//! Words the result of a bisection, for people and for scripts.

use std::io;

use itertools::Itertools;
use serde::Serialize;
use shlex::try_join;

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

pub struct BisectResult<'a> {
    pub case: &'a Case,
    pub versions: &'a [Version],
    pub finding: Finding,
    /// `diagnose` takes these to run the application in the same way.
    pub application_flags: Vec<String>,
}

impl BisectResult<'_> {
    pub fn print(&self, as_json: bool) -> io::Result<()> {
        if self.is_command() && self.versions.iter().any(|version| version.is_recorded) {
            output::note(
                "Earlier results were used. If a file that the command reads has changed since, name it with --input.",
            );
        }
        if as_json {
            return output::json(&self.line());
        }
        let mut sentences = vec![self.headline()];
        sentences.extend(self.gaps());
        sentences.extend(self.next_step());
        output::note("");
        output::line(output::printable(&sentences.join("\n")))
    }

    fn is_command(&self) -> bool {
        self.case.plan.command_line().is_some()
    }

    fn line(&self) -> ResultLine<'_> {
        let stack = |index: Option<usize>| column_of(&self.versions[index?]).map(StackVersions::of);
        let entries = self.versions.iter().map(|version| VersionEntry {
            version: &version.release().version,
            status: match &version.state {
                State::Untried => "untried",
                State::Unusable(_) => "unusable",
                State::Tried { cell, .. } => cell.status_word(),
            },
        });
        ResultLine {
            case: self.case.id(),
            conclusion: self.finding.story,
            last_good: stack(self.finding.last_good),
            first_bad: stack(self.finding.first_bad),
            fixed_in: stack(self.finding.fixed_in),
            failed_before: stack(self.finding.bad_before),
            versions: entries.collect(),
        }
    }

    fn name_of(&self, index: Option<usize>) -> &str {
        index.map_or("", |index| {
            self.versions[index].release().upstream_version()
        })
    }

    fn headline(&self) -> String {
        let id = self.case.id();
        let family = self.versions[0].release().family.family().name();
        let last_good = self.name_of(self.finding.last_good);
        let first_bad = self.name_of(self.finding.first_bad);
        let fixed_in = self.name_of(self.finding.fixed_in);
        let bad_before = self.name_of(self.finding.bad_before);
        let judge = if self.is_command() {
            "diagnose"
        } else {
            "check"
        };

        let range = format!("{id}: last good {family} {last_good}, first bad {first_bad}");
        match self.finding.story {
            Story::Regression => format!("{range}."),
            Story::CameBack => {
                format!("{range}. The fault came back: it had failed on {bad_before} too.")
            }
            Story::Fixed if self.finding.last_good.is_some() => {
                format!("{range}, fixed in {fixed_in}.")
            }
            Story::Fixed => format!(
                "{id}: fixed in {family} {fixed_in}. It fails from {first_bad} on, with no good \
                 version before."
            ),
            Story::NeverWorked => format!(
                "{id}: never worked on {family}, from {first_bad} on. So the fault may be its own; \
                 `clmatrix {judge}` tells."
            ),
            Story::NeverFailed => {
                format!("{id}: passes on every version of {family} that could run it.")
            }
            Story::Undecided => {
                format!("{id}: undecided, since no version of {family} fails steadily.")
            }
        }
    }

    /// Names the versions that the headline does not rest on.
    fn gaps(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (verdict, words) in [
            (Some(Verdict::Flaky), "Flaky, and so stepped over"),
            (
                Some(Verdict::Missing),
                "Without a verdict, and so stepped over",
            ),
            (None, "Not tried (--all tries them)"),
        ] {
            let of_kind = self
                .versions
                .iter()
                .filter(|version| version.verdict() == verdict);
            let list = of_kind
                .map(|version| version.release().upstream_version())
                .join(", ");
            if !list.is_empty() {
                sentences.push(format!("{words}: {list}."));
            }
        }
        sentences
    }

    /// An application's failure blames the driver only once `diagnose` has ruled out its own mistakes.
    fn next_step(&self) -> Option<String> {
        if !matches!(self.finding.story, Story::Regression | Story::CameBack) {
            return None;
        }
        let good = self.versions[self.finding.last_good?].release();
        let bad = &self.versions[self.finding.first_bad?];
        if self.is_command() {
            let application = try_join(self.application_flags.iter().map(String::as_str)).ok()?;
            return Some(format!(
                "To find the kernel, and whose fault it is:\n    \
                 clmatrix diagnose --out found --with {} --reference-with {good} {application}",
                bad.release()
            ));
        }
        let id = try_join([self.case.id().as_str()]).ok()?;
        let stack = column_of(bad)?.no;
        Some(format!(
            "For the vendor's report:\n    clmatrix report {id} --driver @{stack} --out report.zip"
        ))
    }
}
