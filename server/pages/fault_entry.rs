//! Picks what the entry of a group of faults shows. The macro `fault_group` draws it.

use itertools::Itertools;

use crate::analysis::{Fault, History, queries::fault_groups::FaultGroup};

const MAX_MEMBERS: usize = 20;
const MAX_MARKED_IN_VIEW: usize = 3;

/// Returns the faults that the entry's fold lists. Those with a mark come first.
pub fn members<'a>(history: &History, group: &FaultGroup<'a>) -> Vec<&'a Fault> {
    let faults = group.faults.iter().copied();
    let marked_first = faults.sorted_by_cached_key(|fault| history.mark_of(fault).is_none());
    marked_first.take(MAX_MEMBERS).collect()
}

/// Returns the faults after the first whose marks are shown without opening the fold.
pub fn other_marked<'a>(history: &History, group: &FaultGroup<'a>) -> Vec<&'a Fault> {
    let others = group.faults[1..].iter().copied();
    let marked = others.filter(|fault| history.mark_of(fault).is_some());
    marked.take(MAX_MARKED_IN_VIEW).collect()
}
