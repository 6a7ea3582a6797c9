//! Decides from the history what a device runs, and in which order.

use std::collections::HashMap;

use super::{
    discovery::Device,
    lockup::{self, Daring},
    runner::Job,
};
use crate::{
    analysis::{Column, History, vendors},
    model::{Case, CaseResult, Status},
    store::{Result, Store},
};

pub struct Schedule<'a> {
    /// The slowest first, so that no long case is left for the end.
    pub jobs: Vec<Job<'a>>,
    /// Cases that could lock the machine, with their results.
    pub withheld: Vec<(&'a Case, CaseResult)>,
    /// Whether each case has been tried on this stack as it is now.
    pub unchanged: bool,
}

pub fn schedule<'a>(
    store: &Store,
    history: &History,
    device: &Device,
    cases: &'a [Case],
    daring: Daring,
) -> Result<Schedule<'a>> {
    let own =
        store.stack_no(&device.stack)?.and_then(|no| history.find(no)).map(|found| &**found.1);
    let cell = |case: &Case| own?.cell_of(case.id(), case.revision());
    let (mut jobs, mut withheld) = (Vec::new(), Vec::new());
    for case in cases {
        let blamed = cell(case).and_then(|cell| cell.lockup);
        match lockup::withhold(case, device, blamed, daring) {
            Some(result) => withheld.push((case, result)),
            None => jobs.push(Job { case, retry: blamed.is_some(), attempts: Vec::new() }),
        }
    }
    // A case that a broken set-up blocked is worth another try; one that is blocked beside verdicts is not.
    let has_verdicts = |run| {
        own.is_some_and(|own| {
            own.cells().iter().any(|it| it.shown().run == run && it.shown().status.is_verdict())
        })
    };
    let unchanged = jobs.iter().all(|job| {
        let tried = cell(job.case).map(|cell| cell.shown());
        !job.retry && tried.is_some_and(|it| it.status != Status::Blocked || has_verdicts(it.run))
    });

    let timed = most_alike(history, device, own).map(|column| store.durations(column.no));
    let durations = timed.transpose()?.unwrap_or_else(HashMap::new);
    let seconds = |job: &Job| durations.get(job.case.id()).copied().unwrap_or(f64::INFINITY);
    // Cases with the same variables follow each other, since they can share a worker.
    jobs.sort_by(|a, b| {
        b.case.plan.env.cmp(&a.case.plan.env).then(seconds(b).total_cmp(&seconds(a)))
    });
    Ok(Schedule { jobs, withheld, unchanged })
}

/// The stack whose times say most about this device.
fn most_alike<'a>(
    history: &'a History,
    device: &Device,
    own: Option<&'a Column>,
) -> Option<&'a Column> {
    let identity = vendors::identify(&device.stack);
    let kin =
        history.columns().map(|it| &**it.1).filter(|it| it.identity.family == identity.family);
    own.or_else(|| kin.max_by_key(|it| (it.identity.driver == identity.driver, it.last_seen)))
}
