//! Everything that pages and commands show, short of logs. Its size follows stacks and cases, not runs.

pub mod lineage;
pub mod marks;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use itertools::Itertools;

use super::{Cell, Column, Fault, Lineage, Mark, Slowdown, history::lineage::Key};
use crate::model::{CaseId, CaseInfo, Revision, StackNo, WEAKNESS};

/// What is known apart from results.
#[derive(Default)]
pub struct Catalog {
    pub cases: BTreeMap<CaseId, CaseInfo>,
    pub marks: HashMap<CaseId, Vec<Mark>>,
    /// Oldest first.
    pub rules: Vec<DeviceRule>,
}

/// What a user has said about the device of a stack.
#[derive(Clone, Copy, Debug)]
pub enum DeviceRule {
    /// The first's device is the second's.
    Merge(StackNo, StackNo),
    /// The name that this stack's driver reports is a device of its own.
    Split(StackNo),
}

#[derive(Clone, Default)]
pub struct History {
    /// The user's own first, then by family and device.
    pub lineages: Vec<Arc<Lineage>>,
    pub catalog: Arc<Catalog>,
}

impl History {
    /// A lineage of `earlier` whose columns are the very same is not analysed again.
    pub fn new(columns: &[Arc<Column>], catalog: Arc<Catalog>, earlier: &Self) -> Self {
        let devices = devices(columns, &catalog.rules);
        let mut grouped: BTreeMap<Key, Vec<Arc<Column>>> = BTreeMap::new();
        for (column, device) in columns.iter().zip(devices) {
            grouped
                .entry(Key::of(column, device))
                .or_default()
                .push(Arc::clone(column));
        }
        let known: BTreeMap<_, _> = earlier.lineages.iter().map(|it| (&it.key, it)).collect();
        let lineages = grouped.into_iter().map(|(key, columns)| {
            let unchanged = known.get(&key).filter(|known| {
                known
                    .columns
                    .iter()
                    .map(Arc::as_ptr)
                    .sorted()
                    .eq(columns.iter().map(Arc::as_ptr).sorted())
            });
            unchanged.map_or_else(|| Arc::new(Lineage::new(key, columns)), |it| Arc::clone(it))
        });
        Self {
            lineages: lineages.collect(),
            catalog,
        }
    }

    pub fn without_reference(&self) -> Self {
        let own = self
            .lineages
            .iter()
            .filter(|lineage| !lineage.key.reference);
        Self {
            lineages: own.cloned().collect(),
            catalog: Arc::clone(&self.catalog),
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = (&Lineage, &Arc<Column>)> {
        self.lineages
            .iter()
            .flat_map(|lineage| lineage.columns.iter().map(move |it| (&**lineage, it)))
    }

    pub fn find(&self, stack: StackNo) -> Option<(&Lineage, &Arc<Column>)> {
        self.columns().find(|(_, column)| column.no == stack)
    }

    /// `PoCL 7.1`, with the conditions where those tell the column from others.
    pub fn driver_label(&self, column: &Column) -> String {
        match self
            .find(column.no)
            .and_then(|(lineage, _)| lineage.conditions_label(column))
        {
            Some(conditions) => format!("{} · {conditions}", column.driver()),
            None => column.driver(),
        }
    }

    pub fn faults(&self) -> impl Iterator<Item = (&Lineage, &Fault)> {
        self.lineages
            .iter()
            .flat_map(|lineage| lineage.faults.iter().map(move |it| (&**lineage, it)))
    }

    pub fn faults_of(&self, case: &CaseId) -> impl Iterator<Item = (&Lineage, &Fault)> {
        self.lineages.iter().flat_map(|lineage| {
            lineage
                .faults_of(case)
                .iter()
                .map(move |it| (&**lineage, it))
        })
    }

    pub fn slowdowns(&self) -> impl Iterator<Item = (&Lineage, &Slowdown)> {
        self.lineages
            .iter()
            .flat_map(|lineage| lineage.slowdowns.iter().map(move |it| (&**lineage, it)))
    }

    /// Those that have a result, by id.
    pub fn cases(&self) -> Vec<&CaseId> {
        self.lineages
            .iter()
            .map(|lineage| lineage.revisions.keys())
            .kmerge()
            .dedup()
            .collect()
    }

    /// Of each lineage, the newest version that has a verdict on this revision.
    pub fn newest_verdicts<'a>(
        &'a self,
        case: &'a CaseId,
        revision: &'a Revision,
    ) -> impl Iterator<Item = (&'a Lineage, &'a Column, &'a Cell)> {
        self.lineages.iter().filter_map(|lineage| {
            lineage.columns.iter().rev().find_map(|column| {
                let cell = column
                    .cell_of(case, revision)
                    .filter(|it| it.shown().status.is_verdict())?;
                Some((&**lineage, &**column, cell))
            })
        })
    }

    /// Of the case's revision that ran last.
    pub fn latest(&self, case: &CaseId) -> Option<&Cell> {
        self.columns()
            .filter_map(|(_, column)| column.cell(case))
            .max_by_key(|cell| cell.latest)
    }

    pub fn title(&self, case: &CaseId) -> &str {
        self.catalog.cases.get(case).map_or("", |info| &info.title)
    }

    pub fn has_tag(&self, case: &CaseId, tag: &str) -> bool {
        self.catalog
            .cases
            .get(case)
            .is_some_and(|info| info.has_tag(tag))
    }

    /// Whether the case tests what no clause of the specification forbids, such as a very slow build.
    pub fn is_weakness(&self, case: &CaseId) -> bool {
        self.has_tag(case, WEAKNESS)
    }

    /// The word with which the feed and the webhook announce a fault.
    pub fn headline(&self, fault: &Fault) -> &'static str {
        match (fault.is_open(), self.is_weakness(fault.case())) {
            (false, _) => "Fixed",
            (true, false) => "Regression",
            (true, true) => "New weakness",
        }
    }

    /// The latest that anyone has put on one of the fault's bad stacks. Where an edited case
    /// fails there too, it is the current revision's.
    pub fn mark(&self, fault: &Fault) -> Option<&Mark> {
        let marks = self.catalog.marks.get(fault.case())?.iter();
        let is_anothers = |mark: &Mark| {
            let mut others = self.faults_of(fault.case());
            fault.outdated && others.any(|(_, it)| !it.outdated && it.includes(mark.stack))
        };
        marks
            .filter(|mark| fault.includes(mark.stack) && !is_anothers(mark))
            .max_by_key(|mark| mark.updated)
    }
}

/// Each column's device, once the user's rules are applied. A rule also holds for later stacks.
fn devices(columns: &[Arc<Column>], rules: &[DeviceRule]) -> Vec<String> {
    let mut devices = columns
        .iter()
        .map(|column| column.identity.device_key.clone())
        .collect_vec();
    let place = |no| columns.iter().position(|column| column.no == no);
    for (number, rule) in rules.iter().enumerate() {
        match *rule {
            DeviceRule::Merge(from, into) => {
                let Some((from, into)) = place(from).zip(place(into)) else {
                    continue;
                };
                let (from, into) = (devices[from].clone(), devices[into].clone());
                devices
                    .iter_mut()
                    .filter(|it| **it == from)
                    .for_each(|it| it.clone_from(&into));
            }
            DeviceRule::Split(stack) => {
                let Some(split) = place(stack).map(|index| &columns[index]) else {
                    continue;
                };
                let name =
                    |it: &Column| (it.identity.family, it.stack.device_name.trim().to_owned());
                for (device, _) in devices
                    .iter_mut()
                    .zip(columns)
                    .filter(|it| name(it.1) == name(split))
                {
                    *device = format!("{}#{number}", split.identity.device_key);
                }
            }
        }
    }
    devices
}
