//! Runs an application with changed calls, or with another driver's results for some kernels.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use anyhow::Result;
use itertools::Itertools;

use super::{
    builds::Builds,
    declarations::declarations,
    launch_plan::{CheckedObject, LaunchPlan, LaunchRecord},
    serving::{TaskEnd, run_task},
    storage::Storage,
};
use crate::{
    agent::{
        interposer::shared::{
            messages::{CallChanges, LaunchStart, NewContents, Reply, Request, Task},
            wire::Blob,
        },
        running::session::Session,
    },
    model::{Outcome, Plan, plan::RawBytes},
};

#[derive(Clone, Default)]
pub struct Changes {
    /// These are added to every build and compile. A `-cl-std` replaces the application's.
    pub extra_build_options: String,
    /// Buffers that are created without the host's data start with this byte.
    pub fill_new_buffers: Option<u8>,
}

/// Launches are not waited for, so the application runs as it does by itself.
pub fn run_changed(
    session: &mut Session,
    application: &Plan,
    changes: &Changes,
) -> Result<Outcome> {
    let task = Task::Change(CallChanges {
        extra_build_options: changes.extra_build_options.clone(),
        fill_new_buffers: changes.fill_new_buffers,
    });
    Ok(run_task(session, application, &task, |_| Ok(Reply::Noted))?.outcome)
}

pub struct Substitution {
    pub outcome: Outcome,
    pub replaced: usize,
    /// The driver has run this many launches of the kernels after all.
    pub not_replaced: usize,
}

/// Runs the application, with `compute` in place of the driver for each launch of these kernels.
///
/// `compute` returns the bytes for each check of the launch's Plan, or `None` to leave the launch
/// to the driver. Its time counts towards the application's deadline.
pub fn run_substituted(
    session: &mut Session,
    application: &Plan,
    kernels: &[String],
    mut compute: impl FnMut(&Plan) -> Option<Vec<RawBytes>> + Send,
) -> Result<Substitution> {
    let mut builds = Builds::new(Arc::new(Storage::create()?));
    let answer = |request| match request {
        Request::BuildStarting(call) => builds.start(call),
        Request::BuildEnded(end) => Ok(builds.end(end)),
        Request::BinaryTaken(binary) => Ok(builds.note_binary(binary)),
        Request::LaunchStarting(start) => substitute(&builds, start, &mut compute),
        Request::LaunchEnded(_) => Ok(Reply::Noted),
    };
    let task = Task::Substitute(kernels.to_vec());
    let TaskEnd { outcome, tally } = run_task(session, application, &task, answer)?;

    let replaced = tally.replaced_launches.load(Relaxed) as usize;
    let all = tally.launches_to_replace.load(Relaxed) as usize;
    Ok(Substitution {
        outcome,
        replaced,
        not_replaced: all.saturating_sub(replaced),
    })
}

fn substitute(
    builds: &Builds,
    LaunchStart { call, contents }: LaunchStart,
    compute: &mut impl FnMut(&Plan) -> Option<Vec<RawBytes>>,
) -> Result<Reply> {
    let build = builds.load(call.build)?;
    let contents = contents.into_iter().map(|bytes| RawBytes::from(bytes.0));
    let contents = contents.collect_vec();
    let record = LaunchRecord {
        call: &call,
        declarations: &declarations(&build, &call),
        before: &contents,
        after: &contents,
    };
    let LaunchPlan {
        plan,
        checked_objects,
    } = match record.to_plan(build) {
        Ok(launch_plan) => launch_plan,
        Err(reason) => return Ok(Reply::Omitted(reason)),
    };

    let contents = compute(&plan).and_then(|results| new_contents(&checked_objects, &results));
    Ok(contents.map_or(Reply::Noted, Reply::Results))
}

/// Returns `None` unless there are enough bytes for every check.
fn new_contents(
    checked_objects: &[Vec<CheckedObject>],
    results: &[RawBytes],
) -> Option<Vec<NewContents>> {
    let mut contents = Vec::new();
    for (check_index, objects) in checked_objects.iter().enumerate() {
        for object in objects {
            let bytes = results.get(check_index)?.get(object.bytes.clone())?;
            contents.push(NewContents {
                memory: object.index,
                bytes: Blob(bytes.to_vec()),
            });
        }
    }
    Some(contents)
}
