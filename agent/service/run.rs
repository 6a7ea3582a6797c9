//! A run whose results are recorded.

use std::{
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Result, bail};
use itertools::Itertools;
use parking_lot::Mutex;

use super::{CaseForm, Service};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
        investigating::workaround,
        recording::recorder::Recorder,
        running::{
            lockup_policy::LockupPolicy,
            runner::{self, CaseListener, DeviceQueue, Job, RunSettings},
            schedule::{Schedule, schedule},
            session::Session,
        },
    },
    analysis::{History, queries::gate::GateResult},
    model::{Case, CaseResult, Outcome, RunId, Status},
};

/// How often results are stored while the run goes on, for the dashboard to show.
const STORING: Duration = Duration::from_secs(1);

pub struct RunRequest<'a> {
    pub devices: &'a [Device],
    pub cases: &'a [Case],
    pub daring: LockupPolicy,
    pub pace: RunSettings,
    /// A device is left alone unless its stack or the cases have changed.
    pub if_changed: bool,
    /// A case that fails or is skipped is also tried under other options and variables.
    pub find_workarounds: bool,
}

/// Is told how a run goes, on the workers' threads. An error ends the run.
pub trait RunListener: Sync {
    /// The devices that have something to run.
    fn began(&self, _devices: &[&Device]) {}
    fn starting(&self, _case: &Case) {}
    /// The result is in the journal by now.
    fn finished(&self, device: &Device, result: &CaseResult) -> Result<()>;
}

pub struct RunRecord<'a> {
    /// The history as it was before the run.
    pub before: Arc<History>,
    pub devices: Vec<DeviceRun<'a>>,
}

pub struct DeviceRun<'a> {
    pub device: &'a Device,
    /// There is none if nothing had changed. The verdicts are then those last recorded.
    pub id: Option<RunId>,
    pub verdicts: Vec<GateResult>,
    /// How the trivial kernel failed, if it did.
    pub broken: Option<Outcome>,
}

impl Service {
    pub fn run<'a>(
        &self,
        order: &RunRequest<'a>,
        observer: &impl RunListener,
    ) -> Result<RunRecord<'a>> {
        let before = self.store.history()?;
        let mut devices = Vec::new();
        let mut tracks = Vec::new();
        let mut withheld = Vec::new();
        for device in order.devices {
            let schedule = schedule(&self.store, &before, device, order.cases, order.daring)?;
            if order.if_changed && schedule.unchanged {
                devices.push(self.last_recorded(device, &schedule, &before)?);
            } else {
                withheld.push(schedule.withheld);
                tracks.push(DeviceQueue::new(device, schedule.jobs));
            }
        }

        let running = tracks.iter().map(|track| track.device).collect_vec();
        let recording = Recording {
            recorder: Recorder::open(self, &running, Some(order.cases.len()))?,
            verdicts: Mutex::new(vec![Vec::new(); running.len()]),
            devices: &running,
            find_workarounds: order.find_workarounds,
            observer,
        };
        observer.began(&running);
        let ended = recording.run(&tracks, withheld, &order.pace);
        let ids = recording.recorder.run_ids();
        let stored = recording.recorder.finish();
        match (ended, stored) {
            (Ok(()), Ok(())) => {}
            (Err(error), Ok(())) if error.is::<Interrupted>() => {
                bail!("interrupted; the results so far are stored");
            }
            (Err(error), _) | (_, Err(error)) => {
                return Err(
                    error.context("the run stopped; the next one recovers what had finished")
                );
            }
        }

        for (track, id, verdicts) in itertools::izip!(&tracks, ids, recording.verdicts.into_inner())
        {
            let broken = track.health.broken().cloned();
            devices.push(DeviceRun {
                device: track.device,
                id: Some(id),
                verdicts,
                broken,
            });
        }
        Ok(RunRecord { before, devices })
    }

    fn last_recorded<'a>(
        &self,
        device: &'a Device,
        schedule: &Schedule,
        history: &History,
    ) -> Result<DeviceRun<'a>> {
        let place = self
            .store
            .stack_no(&device.stack)?
            .and_then(|no| history.find(no));
        let cells = schedule.jobs.iter().filter_map(|job| {
            let (_, column) = place?;
            column.cell_of(job.case.id(), job.case.revision())
        });
        let withheld = schedule
            .withheld
            .iter()
            .map(|(_, result)| GateResult::of(result));
        let verdicts = cells.map(GateResult::last_of).chain(withheld).collect();
        Ok(DeviceRun {
            device,
            id: None,
            verdicts,
            broken: None,
        })
    }
}

/// Hands each of the runner's events to the recorder first, and then to the observer.
struct Recording<'a, O> {
    recorder: Recorder<'a>,
    devices: &'a [&'a Device],
    /// For each device.
    verdicts: Mutex<Vec<Vec<GateResult>>>,
    find_workarounds: bool,
    observer: &'a O,
}

impl<O: RunListener> Recording<'_, O> {
    fn run(
        &self,
        tracks: &[DeviceQueue],
        withheld: Vec<Vec<(&Case, CaseResult)>>,
        pace: &RunSettings,
    ) -> Result<()> {
        for (track, results) in withheld.into_iter().enumerate() {
            for (case, result) in results {
                self.record(track, case, result)?;
            }
        }
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let runner = scope.spawn(move || {
                let _running = running;
                runner::run(tracks, pace, self)
            });
            while ended.recv_timeout(STORING) == Err(RecvTimeoutError::Timeout) {
                self.recorder.flush().inspect_err(|_| interrupt::raise())?;
            }
            runner.join().expect("the runner does not panic")
        })
    }

    fn record(&self, track: usize, case: &Case, result: CaseResult) -> Result<()> {
        self.verdicts.lock()[track].push(GateResult::of(&result));
        self.recorder.finished(track, case, result.clone())?;
        self.observer.finished(self.devices[track], &result)
    }
}

impl<O: RunListener> CaseListener for Recording<'_, O> {
    fn starting(&self, track: usize, job: &Job) -> Result<()> {
        self.observer.starting(job.case);
        self.recorder.starting(track, job, CaseForm::AsWritten)
    }

    fn paused(&self, track: usize, case: &Case) -> Result<()> {
        self.recorder.paused(track, case)
    }

    fn finished(
        &self,
        track: usize,
        job: &Job,
        mut result: CaseResult,
        session: &mut Session,
    ) -> Result<()> {
        let status = result.outcome.status;
        if self.find_workarounds && (status.is_failure() || status == Status::Skip) {
            self.recorder.starting(track, job, CaseForm::Variant)?;
            result.workarounds = workaround::find(session, job.case)?;
        }
        self.record(track, job.case, result)
    }
}
