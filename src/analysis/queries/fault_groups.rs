//! Groups the faults that have the same steps and message, so that one driver bug is one entry.

use std::cmp::Reverse;

use chrono::NaiveDate;
use itertools::Itertools;

use crate::{
    analysis::{Fault, History, Lineage, logs::diff},
    model::{CaseId, StackNo, Status},
};

pub struct FaultGroup<'a> {
    pub lineage: &'a Lineage,
    /// A group has at least one fault.
    pub faults: Vec<&'a Fault>,
}

impl<'a> FaultGroup<'a> {
    /// Returns the fault that stands for the group.
    pub fn first(&self) -> &'a Fault {
        self.faults[0]
    }
}

/// Groups the faults, and sorts the groups by [`GroupOrder`].
pub fn group<'a>(
    faults: impl IntoIterator<Item = (&'a Lineage, &'a Fault)>,
) -> Vec<FaultGroup<'a>> {
    let members_by_key = faults
        .into_iter()
        .into_group_map_by(|&(_, fault)| GroupKey::new(fault));

    let mut groups = Vec::new();
    for members in members_by_key.into_values() {
        let (lineage, _) = members[0];
        let faults = members.into_iter().map(|(_, fault)| fault).collect();
        groups.push(FaultGroup { lineage, faults });
    }
    groups.sort_by_cached_key(GroupOrder::new);
    groups
}

/// Counts the faults in all the groups.
pub fn count_faults(groups: &[FaultGroup]) -> usize {
    groups.iter().map(|group| group.faults.len()).sum()
}

/// What the faults of a group have in common.
#[derive(PartialEq, Eq, Hash)]
struct GroupKey<'a> {
    last_good: Option<StackNo>,
    first_bad: StackNo,
    fixed_in: Option<StackNo>,
    status: Status,
    outdated: bool,
    symptom: Symptom<'a>,
}

#[derive(PartialEq, Eq, Hash)]
enum Symptom<'a> {
    /// The message is compared without its temporary paths and addresses.
    Message(String),
    /// Without a message, nothing ties this case to another.
    NoMessage(&'a CaseId),
}

impl<'a> GroupKey<'a> {
    fn new(fault: &'a Fault) -> Self {
        let symptom = match fault.message() {
            "" => Symptom::NoMessage(fault.case()),
            message => Symptom::Message(diff::without_noise(message)),
        };
        Self {
            last_good: fault.last_good.as_ref().map(|good| good.column.no),
            first_bad: fault.first_bad().column.no,
            fixed_in: fault.fixed_in.as_ref().map(|fixed| fixed.column.no),
            status: fault.status(),
            outdated: fault.is_outdated,
            symptom,
        }
    }
}

/// Sorts groups so that the most pressing is first.
///
/// The fields count from first to last, and `false` comes before `true`. The latest step of a group
/// is its fix, or else its break.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GroupOrder<'a> {
    is_outdated: bool,
    is_fixed: bool,
    lacks_good_version: bool,
    is_reference: bool,
    day_of_latest_step: Reverse<NaiveDate>,
    stacks_after_latest_step: Option<usize>,
    lineage: StackNo,
    fault_count: Reverse<usize>,
    first_case: &'a CaseId,
}

impl<'a> GroupOrder<'a> {
    fn new(group: &FaultGroup<'a>) -> Self {
        let fault = group.first();
        let lineage = group.lineage;
        let latest_step = fault.fixed_in.as_ref().unwrap_or(fault.first_bad());
        let position = lineage.position(latest_step.column.no);

        Self {
            is_outdated: fault.is_outdated,
            is_fixed: !fault.is_open(),
            lacks_good_version: !fault.is_regression(),
            is_reference: lineage.key.is_reference,
            day_of_latest_step: Reverse(latest_step.column.first_seen.date_naive()),
            stacks_after_latest_step: position.map(|position| lineage.columns.len() - 1 - position),
            lineage: lineage.no(),
            fault_count: Reverse(group.faults.len()),
            first_case: fault.case(),
        }
    }
}

/// The groups of faults against the specification, and apart from them the groups of weaknesses.
pub struct Sections<'a> {
    pub faults: Vec<FaultGroup<'a>>,
    pub weaknesses: Vec<FaultGroup<'a>>,
}

/// Groups the weaknesses and the other faults separately.
pub fn sections<'a>(
    history: &History,
    faults: impl IntoIterator<Item = (&'a Lineage, &'a Fault)>,
) -> Sections<'a> {
    let (weaknesses, others): (Vec<_>, Vec<_>) = faults
        .into_iter()
        .partition(|(_, fault)| history.is_weakness(fault.case()));
    Sections {
        faults: group(others),
        weaknesses: group(weaknesses),
    }
}

impl<'a> Sections<'a> {
    /// Returns all groups in one list, with the weaknesses last.
    pub fn into_groups(self) -> Vec<FaultGroup<'a>> {
        let mut groups = self.faults;
        groups.extend(self.weaknesses);
        groups
    }
}
