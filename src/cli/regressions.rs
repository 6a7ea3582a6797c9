//! `regressions`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::{output, scope::Interest};
use crate::{
    analysis::{
        FaultEntry, History,
        queries::{
            fault_filter::{FaultFilter, FaultState},
            fault_groups::{self, FaultGroup, Sections},
        },
    },
    corpus::CaseGlob,
};

#[derive(Args)]
pub struct Regressions {
    /// Short for --only
    #[arg(value_name = "CASE")]
    cases: Vec<CaseGlob>,
    #[command(flatten)]
    interest: Interest,
    /// Also faults with no good version before them
    #[arg(long)]
    all: bool,
    /// Only those with no fix seen
    #[arg(long)]
    open: bool,
    /// Only those with no ticket, note or known mark
    #[arg(long)]
    untriaged: bool,
    /// Only those with one, and what has become of them
    #[arg(long, conflicts_with = "untriaged")]
    triaged: bool,
}

impl Regressions {
    pub fn run(mut self) -> Result<()> {
        self.interest.only.append(&mut self.cases);
        let (_, history) = self.interest.scope.open()?;
        let Self {
            all,
            untriaged,
            triaged,
            ..
        } = self;
        let state = if self.open {
            FaultState::Open
        } else {
            FaultState::Any
        };
        let sieve = FaultFilter {
            all,
            state,
            untriaged,
            triaged,
            ..FaultFilter::default()
        };
        let mut faults = sieve
            .faults(&history)
            .filter(|(_, it)| self.interest.cares(&history, it.case()));
        if self.interest.json {
            return Ok(faults.try_for_each(|(lineage, fault)| {
                output::json(&FaultEntry::new(&history, lineage, fault))
            })?);
        }
        let Sections { faults, weaknesses } = fault_groups::sections(&history, faults);
        if faults.is_empty() && weaknesses.is_empty() {
            output::note(if self.all {
                "No faults."
            } else {
                "No regressions. --all lists faults with no good version before them."
            });
        }
        let print = |group| output::line(output::printable(&entry(&history, group)));
        faults.iter().try_for_each(print)?;
        if !weaknesses.is_empty() {
            output::line("Weaknesses, which no clause of the specification forbids:\n")?;
            weaknesses.iter().try_for_each(print)?;
        }
        Ok(())
    }
}

fn entry(history: &History, group: &FaultGroup) -> String {
    let (lineage, first) = (group.lineage, group.first());
    let notes = [
        (lineage.key.reference, "reference results"),
        (first.outdated, "an older revision"),
        (first.ordered_by_time(), "versions in the order first seen"),
    ];
    let notes = notes
        .iter()
        .filter(|note| note.0)
        .map(|note| format!(" [{}]", note.1))
        .join("");
    let state = if first.is_open() { "open " } else { "fixed" };
    let mut text = format!(
        "{state}  {}: {}{notes}\n",
        lineage.name(),
        fault_groups::story(lineage, first)
    );
    for fault in &group.faults {
        let mark = history
            .mark(fault)
            .map(|mark| format!("  ({})", mark.summary(lineage, fault)));
        text += &format!(
            "       {:<5} {}{}\n",
            fault.status(),
            fault.case(),
            mark.unwrap_or_default()
        );
    }
    let at_first = if first.first_bad().failure() == first.status() {
        ""
    } else {
        "at first: "
    };
    let message = first
        .message()
        .lines()
        .next()
        .map(|line| format!("             {at_first}{line}\n"));
    text + &message.unwrap_or_default()
}
