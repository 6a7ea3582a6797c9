//! Decides from the history what a device runs, and in which order.

use std::collections::HashMap;

use super::{
    lockup_policy::{self, LockupPolicy},
    runner::Job,
};
use crate::{
    agent::drivers::Device,
    analysis::{Cell, Column, History, vendors},
    model::{Case, CaseResult, Lockup, Status},
    store::{Result, Store},
};

pub struct Schedule<'a> {
    /// The slowest first, so that no long case is left for the end.
    pub jobs: Vec<Job<'a>>,
    /// Cases that could lock the machine, with their results.
    pub withheld: Vec<(&'a Case, CaseResult)>,
    /// Whether each case has been tried on this stack as it is now. A stack that was stored without
    /// its conditions has changed, or no run would ever record them.
    pub unchanged: bool,
}

pub fn schedule<'a>(
    store: &Store,
    history: &History,
    device: &Device,
    cases: &'a [Case],
    daring: LockupPolicy,
) -> Result<Schedule<'a>> {
    let own = store
        .stack_no(&device.stack)?
        .and_then(|no| history.find(no))
        .map(|found| &**found.1);
    let cell = |case: &Case| own?.cell_of(case.id(), case.revision());
    let alike = under_any_conditions(history, device);
    let (mut jobs, mut withheld) = (Vec::new(), Vec::new());
    for case in cases {
        let blamed = blame(case, own, &alike);
        match lockup_policy::withhold(case, device, blamed, daring) {
            Some(result) => withheld.push((case, result)),
            None => jobs.push(Job {
                case,
                retry: blamed.is_some(),
                attempts: Vec::new(),
            }),
        }
    }
    // A case that a broken set-up blocked is worth another try; one that is blocked beside verdicts is not.
    let has_verdicts = |run| {
        own.is_some_and(|own| {
            own.cells()
                .iter()
                .any(|it| it.shown().run == run && it.shown().status.is_verdict())
        })
    };
    let unchanged = jobs.iter().all(|job| {
        let tried = cell(job.case).map(|cell| cell.shown());
        !job.retry && tried.is_some_and(|it| it.status != Status::Blocked || has_verdicts(it.run))
    });

    let timed = most_alike(history, device, own).map(|column| store.durations(column.no));
    let durations = timed.transpose()?.unwrap_or_else(HashMap::new);
    let seconds = |job: &Job| {
        durations
            .get(job.case.id())
            .copied()
            .unwrap_or(f64::INFINITY)
    };
    // Cases with the same variables follow each other, since they can share a worker.
    jobs.sort_by(|a, b| {
        b.case
            .plan
            .env
            .cmp(&a.case.plan.env)
            .then(seconds(b).total_cmp(&seconds(a)))
    });
    Ok(Schedule {
        jobs,
        withheld,
        unchanged,
    })
}

/// The user's stacks that differ from the device's in nothing but their conditions.
fn under_any_conditions<'a>(history: &'a History, device: &Device) -> Vec<&'a Column> {
    let wanted = device.stack.without_conditions();
    let columns = history.columns().map(|(_, column)| &**column);
    let same_driver = columns.filter(|it| !it.reference && it.stack.driver() == wanted.driver());
    same_driver
        .filter(|it| it.stack.without_conditions() == wanted)
        .collect()
}

/// The lock-up that a case is blamed for. One under other conditions counts too, unless the case's
/// latest result under these very conditions is a verdict.
fn blame(case: &Case, own: Option<&Column>, alike: &[&Column]) -> Option<Lockup> {
    // A file has another id when it is named alone than in its folder, so a new id is no new case.
    let has_run = alike
        .iter()
        .any(|column| column.cell_of(case.id(), case.revision()).is_some());
    let is_of_case =
        |cell: &&Cell| cell.revision == *case.revision() && (cell.case == *case.id() || !has_run);
    let own = own
        .iter()
        .flat_map(|column| column.cells())
        .filter(is_of_case);
    let telling = own.filter(|cell| cell.lockup.is_some() || cell.latest.status.is_verdict());
    if let Some(cell) = telling.max_by_key(|cell| (cell.lockup.is_some(), cell.latest)) {
        return cell.lockup;
    }
    let cells = alike
        .iter()
        .flat_map(|column| column.cells())
        .filter(is_of_case);
    cells
        .filter(|cell| cell.lockup.is_some())
        .max_by_key(|cell| cell.latest)?
        .lockup
}

/// The stack whose times say most about this device.
fn most_alike<'a>(
    history: &'a History,
    device: &Device,
    own: Option<&'a Column>,
) -> Option<&'a Column> {
    let identity = vendors::identify(&device.stack);
    let kin = history
        .columns()
        .map(|it| &**it.1)
        .filter(|it| it.identity.family == identity.family);
    own.or_else(|| kin.max_by_key(|it| (it.identity.driver == identity.driver, it.last_seen)))
}
