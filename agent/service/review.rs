//! Sets one device's finished run against the history, for the summary that `run` prints.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::run::DeviceRun;
use crate::{
    analysis::{
        Cell, Column, History, Lineage, LineageColumn,
        queries::{
            blame_caveats::BlameCaveat,
            compare::{self, ChangeKind},
        },
    },
    corpus,
    model::{Case, CaseId, StackNo},
    store::Store,
};

/// The place of one device's run in the history. It speaks only of the cases that ran.
pub struct RunReview<'a> {
    history: &'a History,
    pub lineage: &'a Lineage,
    pub column: &'a Column,
    /// These are the cells of the cases that ran, sorted by case.
    cells: Vec<&'a Cell>,
}

/// How a run differs from the stack that its device had before.
pub struct Comparison<'a> {
    pub previous: &'a Column,
    pub cases_by_change: BTreeMap<ChangeKind, Vec<CaseId>>,
}

/// Failures that would read as regressions, if they could be compared with the earlier pass.
#[derive(Default)]
pub struct UncomparedFailures<'a> {
    pub passed_as_other_revision: Vec<&'a CaseId>,
    pub passed_under_other_variables: Vec<&'a CaseId>,
}

/// What this stack makes of a fault that people are waiting on.
pub struct TicketUpdate<'a> {
    pub case: &'a CaseId,
    pub text: String,
}

impl<'a> RunReview<'a> {
    /// Returns `None` if the history, which must be from after the run, does not show the stack.
    pub fn new(history: &'a History, stack: StackNo, run: &DeviceRun) -> Option<Self> {
        let LineageColumn { lineage, column } = history.find_column(stack)?;
        let cells = run
            .results
            .iter()
            .filter_map(|result| column.cell_of_revision(&result.case, &result.revision))
            .sorted_by_key(|cell| &cell.case)
            .collect();
        Some(Self {
            history,
            lineage,
            column,
            cells,
        })
    }

    /// Compares with the device's other stack that was last in use, if that ran any of these cases.
    pub fn compare_with_previous_stack(&self, history_before: &History) -> Option<Comparison<'a>> {
        let previous = self
            .lineage
            .columns
            .iter()
            .filter(|column| column.no != self.column.no)
            .filter(|column| history_before.find_column(column.no).is_some())
            .filter(|column| !self.is_newer_stack_of_same_run(column, history_before))
            .max_by_key(|column| column.last_seen)?;
        let has_case_in_common = self.cells.iter().any(|cell| {
            previous
                .cell_of_revision(&cell.case, &cell.revision)
                .is_some()
        });
        if !has_case_in_common {
            return None;
        }

        let cases = self
            .cells
            .iter()
            .map(|cell| cell.case.clone())
            .collect_vec();
        let [from, to] = [previous.as_ref(), self.column].map(|column| self.lineage.stack(column));
        let mut cases_by_change: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for change in compare::Comparison::new(from, to, &cases).changes {
            if change.kind.is_change() || change.kind == ChangeKind::Flaky {
                let cases = cases_by_change.entry(change.kind).or_default();
                cases.push(change.case.clone());
            }
        }
        Some(Comparison {
            previous,
            cases_by_change,
        })
    }

    /// Nobody has gone back from such a stack. Its own review compares the two.
    fn is_newer_stack_of_same_run(&self, other: &Column, history_before: &History) -> bool {
        let has_just_run = history_before
            .find_column(other.no)
            .is_some_and(|before| before.column.last_seen < other.last_seen);
        has_just_run && self.column.is_older_than(other)
    }

    pub fn uncompared_failures(&self) -> UncomparedFailures<'a> {
        let mut uncompared = UncomparedFailures::default();
        for cell in self.failed_cells() {
            if has_passed_same_revision(self.lineage, cell) {
                continue;
            }
            if has_passed_other_revision(self.lineage, cell) {
                uncompared.passed_as_other_revision.push(&cell.case);
            } else if self.has_passed_under_other_variables(cell) {
                uncompared.passed_under_other_variables.push(&cell.case);
            }
        }
        uncompared
    }

    fn has_passed_under_other_variables(&self, cell: &Cell) -> bool {
        let own_key = &self.lineage.key;
        self.history
            .lineages
            .iter()
            .filter(|other| !other.key.is_reference)
            .filter(|other| other.key.device == own_key.device && other.key.env != own_key.env)
            .any(|other| has_passed_same_revision(other, cell))
    }

    pub fn ticket_updates(&self) -> impl Iterator<Item = TicketUpdate<'a>> {
        self.cells
            .iter()
            .filter_map(|cell| self.ticket_update(cell))
    }

    /// Looks at the fault that this stack has fixed, or else at the one that is open here.
    fn ticket_update(&self, cell: &'a Cell) -> Option<TicketUpdate<'a>> {
        let Cell { case, revision, .. } = cell;
        let stack = self.column.no;
        let fixed_fault = self.lineage.fault_fixed_at(case, revision, stack);
        let open_fault = self
            .lineage
            .fault_at(case, revision, stack)
            .filter(|fault| fault.is_open());

        let fault = fixed_fault.or(open_fault)?;
        let text = self
            .history
            .mark_of(fault)?
            .fix_update(self.lineage, fault)?;
        Some(TicketUpdate { case, text })
    }

    /// Returns the failures that may be the case's own doing, grouped by the reason to think so.
    pub fn failures_by_caveat(
        &self,
        store: &Store,
        cases: &[Case],
    ) -> Result<BTreeMap<BlameCaveat, Vec<&'a CaseId>>> {
        let mut failures: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for cell in self.failed_cells() {
            let Some(case) = cases.iter().find(|case| *case.id() == cell.case) else {
                continue;
            };
            let Some(result) = store.result(cell.latest.run, &cell.case)? else {
                continue;
            };
            let is_builtin = corpus::is_unedited_builtin(case);
            if let Some(caveat) = BlameCaveat::of(self.history, case, &result.outcome, is_builtin) {
                failures.entry(caveat).or_default().push(&cell.case);
            }
        }
        Ok(failures)
    }

    fn failed_cells(&self) -> impl Iterator<Item = &'a Cell> {
        let cells = self.cells.iter().copied();
        cells.filter(|cell| cell.latest.status.is_failure())
    }
}

fn has_passed_same_revision(lineage: &Lineage, cell: &Cell) -> bool {
    cells_with_a_pass(lineage, &cell.case).any(|passed| passed.revision == cell.revision)
}

fn has_passed_other_revision(lineage: &Lineage, cell: &Cell) -> bool {
    cells_with_a_pass(lineage, &cell.case).any(|passed| passed.revision != cell.revision)
}

fn cells_with_a_pass<'a>(lineage: &'a Lineage, case: &CaseId) -> impl Iterator<Item = &'a Cell> {
    lineage
        .columns
        .iter()
        .flat_map(|column| column.cells_of_case(case))
        .filter(|cell| cell.passes > 0)
}
