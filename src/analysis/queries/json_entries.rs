//! Defines how `--json` and the API write faults, comparisons, stacks and slowdowns.
//!
//! Programs rely on these fields, so none may be renamed or removed.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::compare::{Change, ChangeKind};
use crate::{
    analysis::{
        Cause, Column, ColumnCell, ConditionChange, Fault, History, Lineage, LineageColumn, Mark,
        Slowdown, StackStep, Tally, history::slowdowns::Measure,
    },
    model::{CaseId, Revision, Stack, StackNo, Status},
};

/// The versions of a stack's driver and SDK. The driver's is as the driver reports it.
#[derive(Serialize)]
pub struct StackVersions<'a> {
    pub driver: &'a str,
    pub sdk: Option<&'a str>,
}

impl<'a> StackVersions<'a> {
    pub fn of(column: &'a Column) -> Self {
        Self {
            driver: column.stack.driver(),
            sdk: column.sdk(),
        }
    }
}

#[derive(Serialize)]
pub struct FaultEntry<'a> {
    pub case: &'a CaseId,
    pub device: &'a str,
    pub status: Status,
    pub last_good: Option<StackVersions<'a>>,
    pub first_bad: StackVersions<'a>,
    pub fixed_in: Option<StackVersions<'a>>,
    pub cause: Vec<Cause>,
    pub fixed_by: Vec<Cause>,
    pub revision: &'a Revision,
    pub lineage: String,
    pub message: &'a str,
    pub last_bad: StackVersions<'a>,
    pub worse_in: Option<StackVersions<'a>>,
    pub stacks: FaultStacks,
    pub outdated: bool,
    pub ordered_by_time: bool,
    pub reference: bool,
    pub mark: Option<&'a Mark>,
    /// Says what has become of the fix that the mark waits for.
    pub outlook: Option<String>,
    /// Lists what differs between the last good stack and the first bad one, apart from versions.
    pub conditions_changed: Vec<ConditionChange>,
    pub conditions_changed_at_fix: Vec<ConditionChange>,
    /// The case tests what no clause of the specification forbids.
    pub weakness: bool,
}

impl<'a> FaultEntry<'a> {
    pub fn new(history: &'a History, lineage: &'a Lineage, fault: &'a Fault) -> Self {
        let release = |cell: &'a ColumnCell| StackVersions::of(&cell.column);
        let mark = history.mark_of(fault);

        Self {
            case: fault.case(),
            device: fault.last_bad().column.stack.device_name.trim(),
            status: fault.status(),
            last_good: fault.last_good.as_ref().map(release),
            first_bad: release(fault.first_bad()),
            fixed_in: fault.fixed_in.as_ref().map(release),
            cause: fault.broken_by(),
            fixed_by: fault.fixed_by(),
            revision: fault.revision(),
            lineage: lineage.name(),
            message: fault.message(),
            last_bad: release(fault.last_bad()),
            worse_in: fault.worse_in().map(release),
            stacks: FaultStacks::new(fault),
            outdated: fault.is_outdated,
            ordered_by_time: fault.is_ordered_by_time(),
            reference: lineage.key.is_reference,
            mark,
            outlook: mark.map(|mark| mark.promise_state(lineage, fault).to_string()),
            conditions_changed: conditions_changed_by(fault.breaking_step()),
            conditions_changed_at_fix: conditions_changed_by(fault.fixing_step()),
            weakness: history.is_weakness(fault.case()),
        }
    }
}

fn conditions_changed_by(step: Option<StackStep>) -> Vec<ConditionChange> {
    step.map(StackStep::conditions_changed).unwrap_or_default()
}

/// The numbers of a fault's stacks.
#[derive(Serialize)]
pub struct FaultStacks {
    pub last_good: Option<StackNo>,
    pub bad: Vec<StackNo>,
    pub fixed_in: Option<StackNo>,
}

impl FaultStacks {
    fn new(fault: &Fault) -> Self {
        Self {
            last_good: fault.last_good.as_ref().map(|good| good.column.no),
            bad: fault.bad.iter().map(|bad| bad.column.no).collect(),
            fixed_in: fault.fixed_in.as_ref().map(|fixed| fixed.column.no),
        }
    }
}

/// One case in the comparison of two stacks.
#[derive(Serialize)]
pub struct ComparisonEntry<'a> {
    pub case: &'a CaseId,
    pub change: ChangeKind,
    pub from: Option<Status>,
    pub to: Option<Status>,
    pub cause: Vec<Cause>,
    pub conditions_changed: Vec<ConditionChange>,
    pub weakness: bool,
}

impl<'a> ComparisonEntry<'a> {
    pub fn new(history: &History, step: StackStep, change: &Change<'a>) -> Self {
        Self {
            case: change.case,
            change: change.kind,
            from: change.from.map(|cell| cell.shown_result().status),
            to: change.to.map(|cell| cell.shown_result().status),
            cause: step.causes(),
            conditions_changed: step.conditions_changed(),
            weakness: history.is_weakness(change.case),
        }
    }
}

#[derive(Serialize)]
pub struct StackEntry<'a> {
    pub number: StackNo,
    /// A lineage has the number of its first stack.
    pub lineage_number: StackNo,
    pub lineage: String,
    pub device: &'a str,
    #[serde(flatten)]
    pub release: StackVersions<'a>,
    pub label: String,
    pub reference: bool,
    pub first_seen: DateTime<Utc>,
    pub last_seen: DateTime<Utc>,
    pub machines: Vec<&'a str>,
    pub tally: Tally,
    pub stack: &'a Stack,
}

impl<'a> StackEntry<'a> {
    pub fn new(LineageColumn { lineage, column }: LineageColumn<'a>) -> Self {
        Self {
            number: column.no,
            lineage_number: lineage.no(),
            lineage: lineage.name(),
            device: &column.stack.device_name,
            release: StackVersions::of(column),
            label: lineage.column_label(column),
            reference: column.is_reference,
            first_seen: column.first_seen,
            last_seen: column.last_seen,
            machines: column.machine_names().collect(),
            tally: lineage.tally(column),
            stack: &column.stack,
        }
    }
}

#[derive(Serialize)]
pub struct SlowdownEntry<'a> {
    pub case: &'a CaseId,
    pub lineage: String,
    pub measure: Measure,
    pub before: StackVersions<'a>,
    pub after: StackVersions<'a>,
    pub seconds_before: f64,
    pub seconds_after: f64,
    pub reference: bool,
    pub conditions_changed: Vec<ConditionChange>,
}

impl<'a> SlowdownEntry<'a> {
    pub fn new(lineage: &Lineage, slowdown: &'a Slowdown) -> Self {
        let Slowdown {
            measure,
            before,
            after,
            seconds_before,
            seconds_after,
        } = slowdown;
        Self {
            case: &after.cell().case,
            lineage: lineage.name(),
            measure: *measure,
            before: StackVersions::of(&before.column),
            after: StackVersions::of(&after.column),
            seconds_before: *seconds_before,
            seconds_after: *seconds_after,
            reference: lineage.key.is_reference,
            conditions_changed: before.column.conditions_changed(&after.column),
        }
    }
}
