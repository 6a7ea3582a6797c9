//! `clmatrix regressions` lists faults.

use std::collections::BTreeSet;

use anyhow::Result;
use clap::Args;

use crate::{
    analysis::{
        Fault, FaultEntry, History, Standing,
        queries::{
            fault_description,
            fault_filter::{FaultFilter, FaultState},
            fault_groups::{self, FaultGroup, Sections},
        },
    },
    cli::{
        output,
        scope::{CaseFilterFlags, ScopeFlags},
    },
    corpus::CaseGlob,
    text,
};

const MAX_UNDECIDED_CASES: usize = 5;

const EXAMPLES: &str = "\
Examples:
    List what an upgrade broke on your own machines, and is still broken:
        clmatrix regressions --open --no-reference

    List every fault of the printf cases on PoCL, also those that never worked:
        clmatrix regressions 'printf/*' --all --device pocl";

/// List what broke, since which version, and whether the driver or the SDK did it
///
/// A fault is a case that fails on one device over a range of versions. It is a regression if the case
/// passed on an earlier version. Cases that began to fail at the same version with the same message
/// are listed together, since they are likely to be one bug.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct RegressionsArgs {
    /// The id of a case to look at, or a glob, as for --only
    #[arg(value_name = "CASE")]
    cases: Vec<CaseGlob>,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    case_filter: CaseFilterFlags,
    /// Also list the faults that have no good version before them
    #[arg(long)]
    all: bool,
    /// List only the faults that no recorded version fixes
    #[arg(long)]
    open: bool,
    /// List only the faults that `clmatrix ticket` has attached nothing to
    #[arg(long)]
    untriaged: bool,
    /// List only the faults that it has attached something to, and what has become of them
    #[arg(long, conflicts_with = "untriaged")]
    triaged: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl RegressionsArgs {
    pub fn run(mut self) -> Result<()> {
        self.case_filter.only.append(&mut self.cases);
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;

        let fault_filter = self.fault_filter();
        let faults = fault_filter
            .faults(&history)
            .filter(|(_, fault)| self.case_filter.selects(&history, fault.case()));

        if self.json {
            let entries = faults.map(|(lineage, fault)| FaultEntry::new(&history, lineage, fault));
            output::json_lines(entries)?;
        } else {
            self.print_sections(&history, fault_groups::sections(&history, faults))?;
        }
        Ok(())
    }

    fn fault_filter(&self) -> FaultFilter {
        let state = if self.open {
            FaultState::Open
        } else {
            FaultState::Any
        };
        FaultFilter {
            all: self.all,
            state,
            untriaged: self.untriaged,
            triaged: self.triaged,
            ..FaultFilter::default()
        }
    }

    /// A case that is flaky, or has failed too seldom to tell, is no fault. It is no all-clear either.
    fn warn_of_undecided_failures(&self, history: &History) {
        let mut cases = BTreeSet::new();
        for lineage in &history.lineages {
            let newest = lineage.newest_column();
            for cell in lineage.current_cells(newest) {
                let has_fault = lineage
                    .fault_at(&cell.case, &cell.revision, newest.no)
                    .is_some();
                let may_be_broken = cell.standing() == Standing::Flaky || cell.standing().is_bad();
                if may_be_broken && !has_fault && self.case_filter.selects(history, &cell.case) {
                    cases.insert(&cell.case);
                }
            }
        }
        if !cases.is_empty() {
            let cases = text::list_at_most(&Vec::from_iter(cases), MAX_UNDECIDED_CASES);
            let line =
                format!("Flaky, or failed too seldom to tell: {cases}. More runs may settle that.");
            output::note(output::printable(&line));
        }
    }

    fn print_sections(&self, history: &History, sections: Sections) -> Result<()> {
        let Sections { faults, weaknesses } = sections;
        if faults.is_empty() && weaknesses.is_empty() {
            if self.all {
                output::note("No faults.");
            } else {
                output::note(
                    "No regressions. --all lists faults with no good version before them.",
                );
            }
            self.warn_of_undecided_failures(history);
        }

        print_groups(history, &faults)?;
        if !weaknesses.is_empty() {
            output::line("Weaknesses, which no clause of the specification forbids:\n")?;
            print_groups(history, &weaknesses)?;
        }
        Ok(())
    }
}

fn print_groups(history: &History, groups: &[FaultGroup]) -> Result<()> {
    for group in groups {
        output::line(output::printable(&describe(history, group)))?;
    }
    Ok(())
}

/// Returns a heading, a line for each case, and the start of the message that the cases share.
fn describe(history: &History, group: &FaultGroup) -> String {
    let mut text = heading(group) + "\n";
    for fault in &group.faults {
        text += &format!("       {:<5} {}", fault.status(), fault.case());
        if let Some(mark) = history.mark_of(fault) {
            text += &format!("  ({})", mark.summary(group.lineage, fault));
        }
        text += "\n";
    }
    if let Some(message) = first_line_of_message(group.first()) {
        text += &format!("             {message}\n");
    }
    text
}

fn heading(group: &FaultGroup) -> String {
    let lineage = group.lineage;
    let fault = group.first();
    let state = if fault.is_open() { "open" } else { "fixed" };
    let story = fault_description::describe_fault(lineage, fault);

    let mut heading = format!("{state:<5}  {}: {story}", lineage.name());
    if lineage.key.is_reference {
        heading += " [reference results]";
    }
    if fault.is_outdated {
        heading += " [an older revision]";
    }
    if fault.is_ordered_by_time() {
        heading += " [versions in the order first seen]";
    }
    heading
}

/// The message is that of the first bad version, so it is marked if the case now fails in another way.
fn first_line_of_message(fault: &Fault) -> Option<String> {
    let line = fault.message().lines().next()?;
    if fault.first_bad().failure_status() == fault.status() {
        Some(line.to_owned())
    } else {
        Some(format!("at first: {line}"))
    }
}
