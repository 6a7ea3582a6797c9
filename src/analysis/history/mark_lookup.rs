//! Finds the fault that a mark belongs to.
//!
//! A mark is stored with a stack on which its fault was seen. If the case no longer counts as
//! failing there, as after an exclusion or a stray pass, the mark stays with the fault whose range of
//! versions holds that stack.

use super::{
    History,
    lineage::{Lineage, LineageKey},
    marks::Mark,
};
use crate::analysis::{Column, Fault};

impl History {
    /// Returns the latest of the fault's marks.
    pub fn mark_of(&self, fault: &Fault) -> Option<&Mark> {
        self.marks_of(fault).max_by_key(|mark| mark.updated)
    }

    /// A fault has several marks if it has grown together from several faults.
    pub fn marks_of(&self, fault: &Fault) -> impl Iterator<Item = &Mark> {
        let mut marks = Vec::new();
        if let Some(marks_of_case) = self.catalog.marks.get(fault.case())
            && let Some(stack) = self.find_column(fault.first_bad().column.no)
        {
            let belongs = |mark: &&Mark| self.mark_belongs_to(mark, stack.lineage, fault);
            marks.extend(marks_of_case.iter().filter(belongs));
        }
        marks.into_iter()
    }

    fn mark_belongs_to(&self, mark: &Mark, lineage: &Lineage, fault: &Fault) -> bool {
        let faults_of_case = lineage.faults_of(fault.case()).iter();
        let mut faults_on_stack = faults_of_case.filter(|other| other.fails_on(mark.stack));
        if fault.fails_on(mark.stack) {
            // Where an edited case fails on the marked stack too, the current revision gets the mark.
            return !fault.is_outdated || faults_on_stack.all(|other| other.is_outdated);
        }

        let has_lost_its_fault = faults_on_stack.next().is_none();
        has_lost_its_fault
            && self
                .marked_column(mark, lineage)
                .is_some_and(|column| is_in_range_of(fault, column))
    }

    /// Returns the column of the mark's stack, if that belongs to the lineage or once did.
    fn marked_column<'a>(&'a self, mark: &Mark, lineage: &'a Lineage) -> Option<&'a Column> {
        if let Some(column) = lineage.column(mark.stack) {
            return Some(column);
        }
        let column = self.catalog.marked_stacks.get(&mark.stack)?;
        let device = &column.parsed_stack.device_key;
        let mut columns = lineage.columns.iter();
        let was_in_lineage = LineageKey::new(column, lineage.key.device.clone()) == lineage.key
            && columns.any(|other| other.parsed_stack.device_key == *device)
            && self.find_column(mark.stack).is_none();
        was_in_lineage.then_some(column)
    }
}

/// The range begins with the last good stack, which may have failed in a run that is now excluded.
fn is_in_range_of(fault: &Fault, column: &Column) -> bool {
    let last_good = fault.last_good.as_ref();
    let fixed_in = fault.fixed_in.as_ref();
    last_good.is_none_or(|good| !column.is_older_than(&good.column))
        && fixed_in.is_none_or(|fixed| column.is_older_than(&fixed.column))
        && fault.bad.iter().any(|bad| bad.column.same_settings(column))
}
