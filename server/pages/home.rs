//! `/` says whether the user's own devices can be upgraded, and then what is broken and fixed.

use std::cmp::Reverse;

use askama::Template;
use axum::response::Html;
use itertools::Itertools;

use super::{
    assets, fault_entry,
    frame::{Frame, render},
    show,
    stack_cell::StackCell,
    stacked_bar,
    upgrade::DeviceUpgrade,
};
use crate::{
    analysis::{
        Cell, Fault, History, Lineage, LineageColumn, Tally,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
        },
        vendors::Family,
    },
    corpus::CaseOrigin,
    model::limits,
    model::{CaseId, Diagnosis, Lockup},
    server::{error::Result, links, view::View},
};

const MAX_REGRESSION_GROUPS: usize = 6;
const MAX_FIXED_GROUPS: usize = 6;
const MAX_WEAKNESS_GROUPS: usize = 3;
const MAX_LOCKUPS: usize = 20;
const MAX_LINEAGES: usize = 12;
const MAX_UPGRADES: usize = 6;
const MAX_APPLICATIONS: usize = 8;
const MAX_DIAGNOSES: u32 = 3;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    upgrades: Vec<DeviceUpgrade<'a>>,
    own_lineage_count: usize,
    /// The page shows the first few of these.
    applications: Vec<Application<'a>>,
    diagnoses: Vec<Diagnosis>,
    counts: FaultCounts,
    open_regressions: Vec<FaultGroup<'a>>,
    open_weaknesses: Vec<FaultGroup<'a>>,
    fixed_faults: Vec<FaultGroup<'a>>,
    /// The page shows the first few of these.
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

/// One of the user's own applications, with its result on each device's newest driver that ran it.
struct Application<'a> {
    case: &'a CaseId,
    results: Vec<StackCell<'a>>,
}

struct StackLockup<'a> {
    stack: LineageColumn<'a>,
    cell: &'a Cell,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |store, history, frame| {
        let faults = FaultsBySection::new(history);
        let mut recent_lineages = lineages_by_interest(history);
        let mut own_lineages = recent_lineages.clone();
        own_lineages.retain(|lineage| is_own_device(lineage));
        recent_lineages.truncate(MAX_LINEAGES);
        let upgrades = DeviceUpgrade::most_urgent(history, &own_lineages, MAX_UPGRADES);
        let lineages_with_cards = upgrades.iter().map(|upgrade| upgrade.lineage).collect_vec();
        let page = HomePage {
            frame,
            history,
            upgrades,
            own_lineage_count: own_lineages.len(),
            applications: applications(history, &lineages_with_cards),
            diagnoses: store.diagnoses(None, frame.scope.end(), MAX_DIAGNOSES)?,
            counts: faults.count(history),
            open_regressions: first_groups(faults.open_regressions, MAX_REGRESSION_GROUPS),
            open_weaknesses: first_groups(faults.open_weaknesses, MAX_WEAKNESS_GROUPS),
            fixed_faults: first_groups(faults.fixed, MAX_FIXED_GROUPS),
            lockups: lockups(history),
            recent_lineages,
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

/// `diagnose` and `check` run Oclgrind as a judge. It has an upgrade only once two versions have run.
fn is_own_device(lineage: &Lineage) -> bool {
    let is_judge = lineage.family() == Family::Oclgrind && lineage.columns.len() == 1;
    !lineage.key.is_reference && !is_judge
}

/// Returns the applications that have run in these lineages. Those that fail come first.
fn applications<'a>(history: &History, lineages: &[&'a Lineage]) -> Vec<Application<'a>> {
    let cases = lineages
        .iter()
        .flat_map(|lineage| lineage.current_revisions.keys());
    let is_application =
        |case: &&CaseId| CaseOrigin::of(history, case) == CaseOrigin::OwnApplication;

    let mut applications = Vec::new();
    for case in cases.filter(is_application).unique() {
        let results = lineages
            .iter()
            .filter_map(|lineage| newest_result(lineage, case));
        applications.push(Application {
            case,
            results: results.collect(),
        });
    }
    applications.sort_by_key(|application| {
        let mut results = application.results.iter();
        let passes = results.all(|result| result.cell.standing().is_good());
        (passes, application.case)
    });
    applications
}

fn newest_result<'a>(lineage: &'a Lineage, case: &CaseId) -> Option<StackCell<'a>> {
    lineage.columns.iter().rev().find_map(|column| {
        let cell = column.cell_of_revision(case, lineage.current_revisions.get(case)?)?;
        Some(StackCell {
            stack: lineage.stack(column),
            cell,
        })
    })
}

fn lockups(history: &History) -> Vec<StackLockup<'_>> {
    let lockups = history.lineage_columns().flat_map(|stack| {
        let cells = stack.column.lockups();
        cells.map(move |cell| StackLockup { stack, cell })
    });
    // A case is withheld under all conditions of a stack, and that is still one lock-up.
    let distinct = lockups.unique_by(|&StackLockup { stack, cell }| {
        (
            &cell.case,
            stack.lineage.no(),
            stack.lineage.versions_label(stack.column),
        )
    });
    distinct.collect()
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
fn lineages_by_interest(history: &History) -> Vec<&Lineage> {
    let preference = |lineage: &&Lineage| {
        let is_own = !lineage.key.is_reference;
        let last_day = lineage.last_seen().date_naive();
        Reverse((is_own, last_day, lineage.columns.len()))
    };
    let lineages = history.lineages.iter().map(AsRef::as_ref);
    lineages.sorted_by_cached_key(preference).collect()
}
