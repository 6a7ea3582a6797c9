//! Puts the stacks of one lineage in version order, and finds their faults and slowdowns.
//!
//! Three rules of `docs/regressions.md` are applied here:
//!
//! 1. Only stacks with the same [`LineageKey`] are compared.
//! 2. Stacks are ordered by their versions, not by their dates. See `version_order.rs`.
//! 3. Only results of one revision are compared. See [`cells_by_revision`].
//!
//! `faults/find.rs` then reads the cells of each revision. Whatever shows or counts the cases of a
//! stack takes its cells from [`Lineage::current_cell`]. `names.rs` names lineages and stacks.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::{
    labels::{self, ColumnLabel},
    slowdowns::{self, Slowdown},
    version_order::in_version_order,
};
use crate::{
    analysis::{Cell, Column, ColumnCell, Fault, Tally, faults::find, vendors::Family},
    model::{CaseId, Revision, StackNo},
};

/// A stack that does not say how many bits its process had is taken to have this many.
pub(super) const DEFAULT_BITS: u8 = 64;

/// What all stacks of a lineage have in common. Lineages sort by these fields, from first to last.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineageKey {
    /// Reference results have lineages of their own.
    pub is_reference: bool,
    /// Identifies both the driver's family and the device, once the user's rules are applied.
    pub device: String,
    pub os_family: String,
    pub bits: u8,
    /// These are the variables of `--env`, and a driver's inherited workaround switches. Other
    /// inherited variables are conditions, which start no lineage.
    pub env: BTreeMap<String, String>,
    pub label: Option<String>,
}

impl LineageKey {
    pub fn new(column: &Column, device: String) -> Self {
        Self {
            is_reference: column.is_reference,
            device,
            os_family: column.parsed_stack.os_family.clone(),
            bits: column.stack.bits.unwrap_or(DEFAULT_BITS),
            env: column.stack.env.clone(),
            label: column.stack.label.clone(),
        }
    }
}

/// The stacks that are compared with each other, and what the comparison shows.
pub struct Lineage {
    pub key: LineageKey,
    /// The columns are in version order, and there is at least one.
    pub columns: Vec<Arc<Column>>,
    /// Holds the current revision of each case, which is the one that ran last in this lineage.
    pub current_revisions: BTreeMap<CaseId, Revision>,
    /// The faults are sorted by case. Those of one revision are in version order.
    pub faults: Vec<Fault>,
    pub slowdowns: Vec<Slowdown>,
    no: StackNo,
    newest: Arc<Column>,
    /// Gives the index of each stack in `columns`, `labels` and `tallies`.
    positions: HashMap<StackNo, usize>,
    labels: Vec<ColumnLabel>,
    tallies: Vec<Tally>,
}

/// A column with the lineage that it belongs to.
#[derive(Clone, Copy)]
pub struct LineageColumn<'a> {
    pub lineage: &'a Lineage,
    pub column: &'a Column,
}

impl Lineage {
    pub fn new(key: LineageKey, columns: Vec<Arc<Column>>) -> Self {
        let columns = in_version_order(columns);
        let revisions = current_revisions(&columns);

        let mut faults = Vec::new();
        let mut slowdowns = Vec::new();
        for ((case, revision), cells) in cells_by_revision(&columns) {
            // The faults of an edited case stay, marked as outdated. Its slowdowns do not.
            let outdated = revisions[&case] != revision;
            for mut fault in find::faults(&cells) {
                fault.is_outdated = outdated;
                faults.push(fault);
            }
            if !outdated {
                slowdowns.extend(slowdowns::find(&cells));
            }
        }

        let numbers = columns.iter().map(|column| column.no);
        let mut lineage = Self {
            key,
            no: numbers.clone().min().expect("a lineage has a stack"),
            newest: Arc::clone(newest_column(&columns)),
            positions: numbers.zip(0..).collect(),
            labels: labels::of_columns(&columns),
            tallies: Vec::new(),
            columns,
            current_revisions: revisions,
            faults,
            slowdowns,
        };
        let tally_of = |column: &Arc<Column>| Tally::of_cells(lineage.current_cells(column));
        lineage.tallies = lineage.columns.iter().map(tally_of).collect();
        lineage
    }

    /// Returns the number that names the lineage in URLs: that of its first stored stack.
    pub fn no(&self) -> StackNo {
        self.no
    }

    pub fn last_seen(&self) -> DateTime<Utc> {
        let times = self.columns.iter().map(|column| column.last_seen);
        times.max().expect("a lineage has a stack")
    }

    pub fn family(&self) -> Family {
        self.newest_column().parsed_stack.family
    }

    /// Returns the column of the newest version, under the conditions in which that last ran.
    pub fn newest_column(&self) -> &Arc<Column> {
        &self.newest
    }

    /// Returns the stack's place in version order.
    pub fn position(&self, no: StackNo) -> Option<usize> {
        self.positions.get(&no).copied()
    }

    pub fn column(&self, no: StackNo) -> Option<&Arc<Column>> {
        Some(&self.columns[self.position(no)?])
    }

    /// Pairs one of this lineage's columns with the lineage.
    pub fn stack<'a>(&'a self, column: &'a Column) -> LineageColumn<'a> {
        LineageColumn {
            lineage: self,
            column,
        }
    }

    pub(super) fn label(&self, column: &Column) -> &ColumnLabel {
        &self.labels[self.positions[&column.no]]
    }

    /// Counts the cases of one of this lineage's columns, as the matrix shows them.
    pub fn tally(&self, column: &Column) -> Tally {
        self.tallies[self.positions[&column.no]]
    }

    /// Returns whether the cell's case has been edited since.
    pub fn is_outdated(&self, cell: &Cell) -> bool {
        self.current_revisions.get(&cell.case) != Some(&cell.revision)
    }

    /// Returns whether a stack is given, and belongs to this lineage.
    pub fn has_stack(&self, stack: Option<StackNo>) -> bool {
        stack.is_some_and(|no| self.column(no).is_some())
    }

    /// Returns whether only the time first seen orders some neighbours, since their versions do not.
    pub fn is_ordered_by_time(&self) -> bool {
        let mut neighbours = self.columns.iter().tuple_windows();
        neighbours.any(|(earlier, later)| earlier.lacks_order_with(later))
    }

    /// Returns the cell that stands for the case in the column. It is that of the current revision,
    /// or else that of the revision which ran last on the column.
    pub fn current_cell<'a>(&self, column: &'a Column, case: &CaseId) -> Option<&'a Cell> {
        let current_revision = self.current_revisions.get(case)?;
        column
            .cell_of_revision(case, current_revision)
            .or(column.latest_cell(case))
    }

    /// Returns the cell that stands for each case that ran on the column, sorted by case.
    pub fn current_cells<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = &'a Cell> {
        column.cells_by_case().map(|cells| match cells {
            [only] => only,
            _ => self
                .current_cell(column, &cells[0].case)
                .expect("the column has the case"),
        })
    }

    /// Returns the open regressions of current revisions.
    pub fn open_regressions(&self) -> impl Iterator<Item = &Fault> {
        self.faults
            .iter()
            .filter(|fault| fault.is_regression() && fault.is_open() && !fault.is_outdated)
    }

    /// Returns the faults of all revisions of the case.
    pub fn faults_of(&self, case: &CaseId) -> &[Fault] {
        let start = self.faults.partition_point(|fault| fault.case() < case);
        let end = self.faults.partition_point(|fault| fault.case() <= case);
        &self.faults[start..end]
    }

    /// Returns the fault that a failure on this stack is part of.
    pub fn fault_at(&self, case: &CaseId, revision: &Revision, stack: StackNo) -> Option<&Fault> {
        self.faults_of(case)
            .iter()
            .rfind(|fault| fault.revision() == revision && fault.fails_on(stack))
    }

    /// Returns the fault that a pass on this stack fixes.
    pub fn fault_fixed_at(
        &self,
        case: &CaseId,
        revision: &Revision,
        stack: StackNo,
    ) -> Option<&Fault> {
        self.faults_of(case)
            .iter()
            .find(|fault| fault.revision() == revision && fault.is_fixed_in(stack))
    }
}

fn newest_column(columns: &[Arc<Column>]) -> &Arc<Column> {
    let last = columns.last().expect("a lineage has a stack");
    let variants = columns.iter().filter(|other| other.is_variant_of(last));
    let last_run = variants.chain([last]).max_by_key(|column| column.last_seen);
    last_run.unwrap_or(last)
}

/// Returns the cases that have a result in any of the lineages, sorted by id.
pub fn cases_of<'a>(
    lineages: impl Iterator<Item = &'a Lineage>,
) -> impl Iterator<Item = &'a CaseId> {
    let sorted_cases = lineages.map(|lineage| lineage.current_revisions.keys());
    sorted_cases.kmerge().dedup()
}

/// Returns the cells of each revision in the order of the columns. The revisions are sorted by case.
///
/// If driver 1 passes a case, the case is edited, and driver 2 fails it, that is no regression: the
/// new revision has never passed.
fn cells_by_revision(
    columns: &[Arc<Column>],
) -> impl Iterator<Item = ((CaseId, Revision), Vec<ColumnCell>)> {
    let mut by_revision: HashMap<_, Vec<_>> = HashMap::new();
    for column_cell in columns.iter().flat_map(ColumnCell::all_in) {
        let cell = column_cell.cell();
        let key = (cell.case.clone(), cell.revision.clone());
        by_revision.entry(key).or_default().push(column_cell);
    }
    by_revision.into_iter().sorted_by(|(a, _), (b, _)| a.cmp(b))
}

/// Returns the revision of each case that ran last, on whichever column that was.
fn current_revisions(columns: &[Arc<Column>]) -> BTreeMap<CaseId, Revision> {
    let mut latest_cells: BTreeMap<&CaseId, &Cell> = BTreeMap::new();
    for cell in columns.iter().flat_map(|column| column.cells()) {
        let latest = latest_cells.entry(&cell.case).or_insert(cell);
        if cell.cmp_by_time(latest).is_gt() {
            *latest = cell;
        }
    }

    let mut revisions = BTreeMap::new();
    for cell in latest_cells.values() {
        // A test follows its command, so one that the suite no longer has is outdated.
        let command = command_of_test(cell, columns);
        let deciding_cell = command.map_or(cell, |command| &latest_cells[&command]);
        revisions.insert(cell.case.clone(), deciding_cell.revision.clone());
    }
    revisions
}

/// A test of a suite has its command's revision, and an id under its command's.
fn command_of_test(test: &Cell, columns: &[Arc<Column>]) -> Option<CaseId> {
    let id = test.case.as_str();
    let has_revision_of_test = |command: &CaseId| {
        let has_cell =
            |column: &Arc<Column>| column.cell_of_revision(command, &test.revision).is_some();
        columns.iter().any(has_cell)
    };
    id.match_indices('/')
        .map(|(slash, _)| CaseId::from(&id[..slash]))
        .find(has_revision_of_test)
}
