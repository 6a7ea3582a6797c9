//! `/` shows what is broken now, what was fixed, and how each device does.

use askama::Template;
use axum::response::Html;
use itertools::Itertools;

use super::{
    assets,
    frame::{Frame, render},
    show, stacked_bar,
};
use crate::{
    analysis::{
        Cell, Column, Fault, History, Lineage, Tally,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
        },
    },
    model::Lockup,
    server::{error::Result, links, view::View},
};

const MAX_REGRESSION_GROUPS: usize = 6;
const MAX_FIXED_GROUPS: usize = 6;
const MAX_WEAKNESS_GROUPS: usize = 3;
const MAX_LOCKUPS: usize = 20;
const MAX_LINEAGES: usize = 12;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    counts: FaultCounts,
    open_regressions: Vec<FaultGroup<'a>>,
    open_weaknesses: Vec<FaultGroup<'a>>,
    fixed_faults: Vec<FaultGroup<'a>>,
    lockups: Vec<StackLockup<'a>>,
    recent_lineages: Vec<&'a Lineage>,
}

/// These count single faults, also those of the groups that the page has no room for.
struct FaultCounts {
    open_regressions: usize,
    /// These are the open regressions that have no mark.
    untriaged: usize,
    /// A new weakness is an open one that an earlier version was free of.
    new_weaknesses: usize,
    fixed: usize,
}

/// The faults of current revisions, by the section of the page that shows them.
#[derive(Default)]
struct FaultsBySection<'a> {
    open_regressions: Vec<(&'a Lineage, &'a Fault)>,
    /// A weakness is listed whether or not an earlier version was free of it.
    open_weaknesses: Vec<(&'a Lineage, &'a Fault)>,
    fixed: Vec<(&'a Lineage, &'a Fault)>,
}

struct StackLockup<'a> {
    column: &'a Column,
    cell: &'a Cell,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |_, history, frame| {
        let faults = FaultsBySection::new(history);
        let page = HomePage {
            frame,
            history,
            counts: faults.count(history),
            open_regressions: first_groups(faults.open_regressions, MAX_REGRESSION_GROUPS),
            open_weaknesses: first_groups(faults.open_weaknesses, MAX_WEAKNESS_GROUPS),
            fixed_faults: first_groups(faults.fixed, MAX_FIXED_GROUPS),
            lockups: lockups(history),
            recent_lineages: recent_lineages(history),
        };
        Ok(page.render()?)
    })
    .await
}

impl<'a> FaultsBySection<'a> {
    fn new(history: &'a History) -> Self {
        let mut sections = Self::default();
        for (lineage, fault) in history.faults() {
            if fault.is_outdated {
                continue;
            }
            if !fault.is_open() {
                sections.fixed.push((lineage, fault));
            } else if history.is_weakness(fault.case()) {
                sections.open_weaknesses.push((lineage, fault));
            } else if fault.is_regression() {
                sections.open_regressions.push((lineage, fault));
            }
        }
        sections
    }

    fn count(&self, history: &History) -> FaultCounts {
        let regressions = self.open_regressions.iter();
        let untriaged = regressions.filter(|(_, fault)| history.mark_of(fault).is_none());
        let weaknesses = self.open_weaknesses.iter();
        let new_weaknesses = weaknesses.filter(|(_, fault)| fault.is_regression());
        FaultCounts {
            open_regressions: self.open_regressions.len(),
            untriaged: untriaged.count(),
            new_weaknesses: new_weaknesses.count(),
            fixed: self.fixed.len(),
        }
    }
}

fn first_groups<'a>(faults: Vec<(&'a Lineage, &'a Fault)>, limit: usize) -> Vec<FaultGroup<'a>> {
    let mut groups = fault_groups::group(faults);
    groups.truncate(limit);
    groups
}

fn lockups(history: &History) -> Vec<StackLockup<'_>> {
    let lockups = history.columns().flat_map(|column| {
        let cells = column.lockups();
        cells.map(move |cell| StackLockup { column, cell })
    });
    // A case is withheld under all conditions of a stack, and that is still one lock-up.
    let distinct = lockups.unique_by(|&StackLockup { column, cell }| {
        (
            &cell.case,
            column.driver_label(),
            &column.parsed_stack.device_name,
        )
    });
    distinct.take(MAX_LOCKUPS).collect()
}

impl StackLockup<'_> {
    fn certainty(&self) -> &'static str {
        if self.cell.lockup == Some(Lockup::Confirmed) {
            "Confirmed"
        } else {
            "Suspected"
        }
    }
}

/// Returns the user's own lineages first, then those that ran last, then those with more stacks.
fn recent_lineages(history: &History) -> Vec<&Lineage> {
    let preference = |lineage: &&Lineage| {
        let is_own = !lineage.key.is_reference;
        let last_day = lineage.last_seen().date_naive();
        (is_own, last_day, lineage.columns.len())
    };
    let lineages = history.lineages.iter().map(AsRef::as_ref);
    lineages
        .k_largest_by_key(MAX_LINEAGES, preference)
        .collect()
}
