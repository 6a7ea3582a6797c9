//! Finds what a history holds that is news, and tells whether the log has noted it.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::entry::{NewsKind, NotedFault};
use crate::{
    analysis::{ColumnCell, Fault, History, Lineage, Mark, PromiseState, ResultRef},
    model::{RunNo, StackNo},
};

/// What the history does not say of its runs.
#[derive(Default)]
pub struct RunStates {
    pub excluded: HashSet<RunNo>,
    pub in_progress: HashSet<RunNo>,
}

/// The break, the fix or the broken promise of one fault.
pub struct Event<'a> {
    pub kind: NewsKind,
    pub lineage: &'a Lineage,
    pub fault: &'a Fault,
    pub mark: Option<&'a Mark>,
}

/// Returns the events of current revisions first, and those of one case in version order.
pub fn all_in(history: &History) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    for (lineage, fault) in history.faults() {
        let mark = history.mark_of(fault);
        let promise = mark.map(|mark| mark.promise_state(lineage, fault));
        let event = |kind| Event {
            kind,
            lineage,
            fault,
            mark,
        };
        if fault.is_regression() {
            events.push(event(NewsKind::Regression));
        }
        if !fault.is_open() {
            events.push(event(NewsKind::Fix));
        }
        if mark.is_some_and(|mark| mark.promised.is_some())
            && matches!(
                promise,
                Some(PromiseState::StillFailing(_) | PromiseState::SeenFixed(_))
            )
        {
            events.push(event(NewsKind::BrokenPromise));
        }
    }
    events.sort_by_key(|event| event.fault.is_outdated);
    events
}

impl Event<'_> {
    pub fn bad_stacks(&self) -> impl Iterator<Item = StackNo> {
        self.fault.bad.iter().map(|bad| bad.column.no)
    }

    /// Other events only keep an earlier entry from being withdrawn.
    pub fn deserves_an_entry(&self, arrival_of: &dyn Fn(RunNo) -> DateTime<Utc>) -> bool {
        let was_ever_news = match self.kind {
            NewsKind::Fix => true,
            NewsKind::Regression => self.fault.is_open() || self.arrived_before_its_fix(arrival_of),
            NewsKind::BrokenPromise => self.fault.is_open(),
        };
        was_ever_news && !self.fault.is_outdated
    }

    /// This does not depend on whether anyone read the news between the two.
    fn arrived_before_its_fix(&self, arrival_of: &dyn Fn(RunNo) -> DateTime<Utc>) -> bool {
        let arrival_of_pass =
            |good: &Option<ColumnCell>| Some(arrival_of(good.as_ref()?.cell().last_pass?.run));
        let first_failure = self.runs().into_iter().map(arrival_of).min();
        let became_known = first_failure.max(arrival_of_pass(&self.fault.last_good));
        !self.lineage.key.is_reference && became_known < arrival_of_pass(&self.fault.fixed_in)
    }

    /// Returns whether the event rests on a run that goes on, and may bring more of its kind.
    pub fn waits_for_a_run(&self, runs: &RunStates) -> bool {
        let is_only_result_in_progress = |count: u32, result: Option<ResultRef>| {
            count == 1 && result.is_some_and(|result| runs.in_progress.contains(&result.run))
        };
        let has_early_pass = |good: &ColumnCell| {
            is_only_result_in_progress(good.cell().passes, good.cell().last_pass)
        };
        let has_early_failure = |bad: &ColumnCell| {
            is_only_result_in_progress(bad.cell().failures, bad.cell().last_failure)
        };
        let needed_pass = match self.kind {
            NewsKind::Regression => self.fault.last_good.as_ref(),
            NewsKind::Fix => self.fault.fixed_in.as_ref(),
            NewsKind::BrokenPromise => return has_early_failure(self.fault.last_bad()),
        };
        needed_pass.is_some_and(has_early_pass) || self.fault.bad.iter().all(has_early_failure)
    }

    /// Returns the run whose result a reader should open.
    pub fn run(&self) -> RunNo {
        let cell = self.deciding_cell().cell();
        let result = match self.kind {
            NewsKind::Fix => cell.last_pass,
            NewsKind::Regression | NewsKind::BrokenPromise => cell.last_failure,
        };
        result.unwrap_or(cell.latest).run
    }

    pub fn deciding_cell(&self) -> &ColumnCell {
        match (self.kind, &self.fault.fixed_in) {
            (NewsKind::Fix, Some(fixed)) => fixed,
            (NewsKind::BrokenPromise, _) => self.fault.last_bad(),
            _ => self.fault.first_bad(),
        }
    }

    /// Returns the last run on each stack that shows the event.
    fn runs(&self) -> Vec<RunNo> {
        if self.kind != NewsKind::Regression {
            return vec![self.run()];
        }
        let failures = self
            .fault
            .bad
            .iter()
            .filter_map(|bad| bad.cell().last_failure);
        failures.map(|failure| failure.run).collect()
    }

    fn promise(&self) -> Option<&String> {
        match self.kind {
            NewsKind::BrokenPromise => self.mark?.promised.as_ref(),
            NewsKind::Regression | NewsKind::Fix => None,
        }
    }

    /// Takes a note of the same kind and case that shares a stack with the event.
    ///
    /// Once the runs behind a note have stopped counting, only those runs bring it back. Later ones
    /// are news again.
    pub fn is_noted_in(&self, noted: &NotedFault, runs: &RunStates) -> bool {
        let note_stands = !noted.is_withdrawn && !runs.excluded.contains(&noted.newest_run);
        let has_noted_run = self.runs().iter().any(|run| *run <= noted.newest_run);
        noted.promise.as_ref() == self.promise() && (note_stands || has_noted_run)
    }

    pub fn to_note(&self) -> NotedFault {
        NotedFault {
            case: self.fault.case().clone(),
            bad_stacks: self.bad_stacks().collect(),
            newest_run: self.runs().into_iter().max().unwrap_or(self.run()),
            promise: self.promise().cloned(),
            is_withdrawn: false,
        }
    }
}
