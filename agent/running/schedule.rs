//! Decides from the history which cases a device runs, and in which order.

use std::{collections::HashMap, sync::Arc};

use super::lockup_policy::LockupPolicy;
use crate::{
    agent::drivers::Device,
    analysis::{Cell, Column, History, vendors},
    model::{Attempt, Case, CaseId, CaseResult, Lockup, RunNo, Status},
    store::{Result, Store},
};

/// One case that one device is to run.
pub struct Job<'a> {
    pub case: &'a Case,
    /// The case is blamed for a lock-up, so nothing else may run meanwhile.
    pub is_lockup_retry: bool,
    /// A job that was postponed has made these attempts already.
    pub earlier_attempts: Vec<Attempt>,
    /// The job builds beside others, and has work on the GPU only during its turn.
    pub takes_turns: bool,
}

/// A case that is not run because it could lock the machine, with the result that it gets instead.
pub struct WithheldCase<'a> {
    pub case: &'a Case,
    pub result: CaseResult,
}

/// What one device does with each case.
pub struct Schedule<'a> {
    /// Among jobs with the same variables the slowest come first, so that no long case is left
    /// for the end.
    pub jobs: Vec<Job<'a>>,
    pub withheld: Vec<WithheldCase<'a>>,
    /// This holds the earlier results of the device's stack, if there are any. A stack that was
    /// stored without conditions does not match, so that `--if-changed` runs once and records them.
    column: Option<Arc<Column>>,
}

impl<'a> Schedule<'a> {
    pub fn new(
        store: &Store,
        history: &History,
        device: &Device,
        cases: &'a [Case],
        lockup_policy: LockupPolicy,
    ) -> Result<Self> {
        let column = column_of(store, history, device)?;
        let lockups = LockupHistory::new(history, device, column.as_deref());

        let mut jobs = Vec::new();
        let mut withheld = Vec::new();
        for case in cases {
            let earlier_lockup = lockups.blamed_on(case);
            match lockup_policy.withheld_result(case, device, earlier_lockup) {
                Some(result) => withheld.push(WithheldCase { case, result }),
                None => jobs.push(Job {
                    case,
                    is_lockup_retry: earlier_lockup.is_some(),
                    earlier_attempts: Vec::new(),
                    takes_turns: false,
                }),
            }
        }

        let timed_column = column
            .as_deref()
            .or_else(|| most_similar_column(history, device));
        let seconds_by_case = match timed_column {
            Some(timed_column) => store.recent_durations(timed_column.no)?,
            None => HashMap::new(),
        };
        sort_jobs(&mut jobs, &seconds_by_case);

        Ok(Self {
            jobs,
            withheld,
            column,
        })
    }

    /// Returns the earlier results of this revision of the case on the device's stack.
    pub fn recorded_cell(&self, case: &Case) -> Option<&Cell> {
        self.column
            .as_ref()?
            .cell_of_revision(case.id(), case.revision())
    }

    /// Returns the earlier results of the tests that this revision of a command has reported.
    pub fn recorded_test_cells(&self, command: &Case) -> Vec<&Cell> {
        let Some(column) = &self.column else {
            return Vec::new();
        };
        if command.plan.junit_path().is_none() {
            return Vec::new();
        }
        let is_test =
            |cell: &&Cell| cell.case.is_under(command.id()) && cell.revision == *command.revision();
        column.cells().iter().filter(is_test).collect()
    }

    /// Tells whether every job has been tried on the stack as it is now, for `--if-changed`.
    pub fn is_up_to_date(&self) -> bool {
        self.jobs
            .iter()
            .all(|job| !job.is_lockup_retry && self.has_been_tried(job.case))
    }

    fn has_been_tried(&self, case: &Case) -> bool {
        let Some(cell) = self.recorded_cell(case) else {
            return false;
        };
        // A case that a broken set-up blocked is worth another try. One that was blocked while other
        // cases of its run got verdicts is not.
        let result = cell.shown_result();
        result.status != Status::Blocked || self.has_verdicts_from(result.run)
    }

    fn has_verdicts_from(&self, run: RunNo) -> bool {
        let Some(column) = &self.column else {
            return false;
        };
        let mut results = column.cells().iter().map(Cell::shown_result);
        results.any(|result| result.run == run && result.status.is_verdict())
    }
}

fn column_of(store: &Store, history: &History, device: &Device) -> Result<Option<Arc<Column>>> {
    let Some(stack_no) = store.find_stack(&device.stack)? else {
        return Ok(None);
    };
    Ok(history
        .columns()
        .find(|column| column.no == stack_no)
        .cloned())
}

/// Returns the column whose times say most about a stack that has none of its own. That is the
/// latest one with the same driver version, or else with the same driver family.
fn most_similar_column<'a>(history: &'a History, device: &Device) -> Option<&'a Column> {
    let parsed_stack = vendors::parse_stack(&device.stack);
    all_columns(history)
        .filter(|column| column.parsed_stack.family == parsed_stack.family)
        .max_by_key(|column| {
            let has_same_version = column.parsed_stack.driver == parsed_stack.driver;
            (has_same_version, column.last_seen)
        })
}

fn all_columns(history: &History) -> impl Iterator<Item = &Column> {
    history.columns().map(Arc::as_ref)
}

/// Groups the jobs by their variables, since only such jobs can share a worker, and puts the slowest
/// of each group first. A case that has never been timed counts as the slowest.
fn sort_jobs(jobs: &mut [Job], seconds_by_case: &HashMap<CaseId, f64>) {
    let seconds = |job: &Job| match seconds_by_case.get(job.case.id()) {
        Some(seconds) => *seconds,
        None => f64::INFINITY,
    };
    jobs.sort_by(|first, second| {
        let by_variables = first.case.plan.env.cmp(&second.case.plan.env);
        let by_time = seconds(first).total_cmp(&seconds(second));
        by_variables.then(by_time).reverse()
    });
}

/// The columns that tell whether a case has locked up one device.
struct LockupHistory<'a> {
    own_column: Option<&'a Column>,
    /// These are the user's stacks that differ from the device's in nothing but their conditions.
    under_any_conditions: Vec<&'a Column>,
}

impl<'a> LockupHistory<'a> {
    fn new(history: &'a History, device: &Device, own_column: Option<&'a Column>) -> Self {
        let stack = device.stack.identity_without_conditions();
        let under_any_conditions = all_columns(history)
            .filter(|column| !column.is_reference)
            // This cheap test spares most columns the copy that the next one makes.
            .filter(|column| column.stack.driver() == stack.driver())
            .filter(|column| column.stack.identity_without_conditions() == stack)
            .collect();
        Self {
            own_column,
            under_any_conditions,
        }
    }

    /// Returns the lock-up that a case is blamed for. One under other conditions counts too, unless
    /// the case's latest result under these very conditions is a verdict.
    fn blamed_on(&self, case: &Case) -> Option<Lockup> {
        let has_run_under_its_id = self.under_any_conditions.iter().any(|column| {
            column
                .cell_of_revision(case.id(), case.revision())
                .is_some()
        });
        let cells_in = |column: &'a Column| -> Vec<&'a Cell> {
            if has_run_under_its_id {
                Vec::from_iter(column.cell_of_revision(case.id(), case.revision()))
            } else {
                cells_under_any_id(column, case)
            }
        };

        if let Some(own_column) = self.own_column {
            let deciding_cell = cells_in(own_column)
                .into_iter()
                .filter(|cell| cell.lockup.is_some() || cell.latest.status.is_verdict())
                .max_by_key(|cell| (cell.lockup.is_some(), cell.latest));
            if let Some(cell) = deciding_cell {
                return cell.lockup;
            }
        }

        let latest_locked_up_cell = self
            .under_any_conditions
            .iter()
            .flat_map(|column| cells_in(column))
            .filter(|cell| cell.lockup.is_some())
            .max_by_key(|cell| cell.latest)?;
        latest_locked_up_cell.lockup
    }
}

/// A file has another id when it is named alone than in its folder, so a new id need not be a new
/// case. This finds the case by its revision alone.
fn cells_under_any_id<'a>(column: &'a Column, case: &Case) -> Vec<&'a Cell> {
    column
        .cells()
        .iter()
        .filter(|cell| cell.revision == *case.revision())
        .collect()
}
