//! Runs an application, and keeps its builds and some of its launches.

use std::{ops::RangeInclusive, sync::atomic::Ordering::Relaxed};

use anyhow::Result;

use super::{
    omission::{Omission, Subject},
    recorder::{Listener, Recorder},
    serving::{TaskEnd, run_task},
    step::{CapturedStep, StepEnd},
    tally,
};
use crate::{
    agent::{
        interposer::shared::messages::{NumberRange, Picking, Task},
        running::session::Session,
    },
    model::{Outcome, Plan},
};

/// Which launches are captured. By default that is a sample of every kernel's.
#[derive(Clone, Default)]
pub struct Selection {
    /// If this is not empty, other kernels are left out.
    pub kernels: Vec<String>,
    /// If this is not empty, all launches with these numbers take the place of the sample. The
    /// application's first launch is 1.
    pub launches: Vec<RangeInclusive<u64>>,
}

pub struct Capture {
    /// This is the application's own outcome.
    pub outcome: Outcome,
    /// Equal builds are listed once.
    pub builds: Vec<CapturedStep>,
    pub launches: Vec<CapturedStep>,
    pub omissions: Vec<Omission>,
    /// The application has asked for this many launches, captured or not.
    pub launch_count: u64,
    /// These are the last OpenCL calls other than queries, oldest first, with their errors.
    pub last_calls: Vec<String>,
    /// The application ended in this launch, which was not picked.
    unfinished_launch: Option<u64>,
}

pub fn capture(
    session: &mut Session,
    application: &Plan,
    selection: &Selection,
) -> Result<Capture> {
    capture_with_listener(session, application, selection, |_| Ok(()))
}

/// Calls the listener before each step happens, and again once a launch has ended. The application
/// waits meanwhile.
pub fn capture_with_listener(
    session: &mut Session,
    application: &Plan,
    selection: &Selection,
    mut listener: impl FnMut(&CapturedStep) -> Result<()> + Send,
) -> Result<Capture> {
    let ranges = selection.launches.iter().map(|range| NumberRange {
        first: *range.start(),
        last: *range.end(),
    });
    let picking = Picking {
        kernels: selection.kernels.clone(),
        launches: ranges.collect(),
    };
    let mut capture = run_once(session, application, picking, &mut listener)?;
    if let Some(number) = capture.unfinished_launch {
        add_unfinished_launch(&mut capture, session, application, number, &mut listener)?;
    }
    Ok(capture)
}

fn run_once(
    session: &mut Session,
    application: &Plan,
    picking: Picking,
    listener: Listener,
) -> Result<Capture> {
    let mut recorder = Recorder::new(listener, picking.launches.is_empty())?;
    let task = Task::Capture(picking);
    let TaskEnd { outcome, tally } = run_task(session, application, &task, |request| {
        recorder.answer(request)
    })?;

    let Recorder {
        builds, launches, ..
    } = recorder;
    Ok(Capture {
        outcome,
        builds: (0..builds.count())
            .map(|index| builds.step(index))
            .collect(),
        launches: launches.into_values().collect(),
        omissions: [builds.omissions, tally::omitted_launches(&tally)].concat(),
        launch_count: tally.launches.load(Relaxed),
        last_calls: tally::last_calls(&tally),
        unfinished_launch: tally::unfinished_launch(&tally),
    })
}

/// Runs the application again, for the one launch in which it has ended.
fn add_unfinished_launch(
    capture: &mut Capture,
    session: &mut Session,
    application: &Plan,
    number: u64,
    listener: Listener,
) -> Result<()> {
    let picking = Picking {
        kernels: Vec::new(),
        launches: vec![NumberRange {
            first: number,
            last: number,
        }],
    };
    let mut launch_listener = |step: &CapturedStep| match step.kernel {
        Some(_) => listener(step),
        None => Ok(()),
    };
    let second = run_once(session, application, picking, &mut launch_listener)?;

    let is_launch = |omission: &Omission| matches!(omission.subject, Subject::Launch(_));
    let is_unfinished = |step: &CapturedStep| step.end == StepEnd::Unfinished;
    if let Some(omission) = second.omissions.into_iter().find(is_launch) {
        capture.omissions.push(omission);
    } else if !second.launches.iter().any(is_unfinished) {
        capture.omissions.push(Omission {
            subject: Subject::Launch(None),
            reason: format!("the application ended in launch {number}, but not in a second run"),
            count: 1,
        });
    }
    capture.launches.extend(second.launches);
    capture.launches.sort_by_key(|step| step.number);
    Ok(())
}
