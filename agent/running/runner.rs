//! Spreads the cases over workers. It only emits events; recording and printing listen.

use std::{
    collections::VecDeque,
    fs,
    num::NonZero,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use anyhow::{Context, Result};
use itertools::Itertools;
use parking_lot::Mutex;

use super::{
    confirm::{Confirmation, Confirmed, confirm},
    session::{Health, Session},
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
    },
    model::{Attempt, Case, CaseResult},
};

#[derive(Clone, Default)]
pub struct RunSettings {
    /// Cases at once on each GPU, and over all other devices together.
    pub jobs: Option<NonZero<usize>>,
    pub timeout: Option<f64>,
    /// A new worker for every case.
    pub fresh: bool,
    /// Each case then gets a new worker, which starts in a folder of its own under this.
    pub dumps: Option<PathBuf>,
}

/// One case for one device.
pub struct Job<'a> {
    pub case: &'a Case,
    /// It was blamed for a lock-up, so nothing else runs meanwhile.
    pub retry: bool,
    pub attempts: Vec<Attempt>,
}

/// The work of one device.
pub struct DeviceQueue<'a> {
    pub device: &'a Device,
    pub health: Arc<Health>,
    /// In the order in which they start.
    jobs: Mutex<VecDeque<Job<'a>>>,
    /// Those that run last, one at a time.
    solo: Mutex<VecDeque<Job<'a>>>,
}

impl<'a> DeviceQueue<'a> {
    pub fn new(device: &'a Device, jobs: Vec<Job<'a>>) -> Self {
        let (solo, jobs) = jobs.into_iter().partition(|job| job.retry);
        Self {
            device,
            health: Arc::default(),
            jobs: Mutex::new(jobs),
            solo: Mutex::new(solo),
        }
    }
}

/// Called on the workers' threads, with the track's index. An error ends the run.
pub trait CaseListener: Sync {
    fn starting(&self, track: usize, job: &Job) -> Result<()>;
    fn paused(&self, track: usize, case: &Case) -> Result<()>;
    /// The listener may use the session for more trials of the case.
    fn finished(
        &self,
        track: usize,
        job: &Job,
        result: CaseResult,
        session: &mut Session,
    ) -> Result<()>;
}

pub fn run(tracks: &[DeviceQueue], pace: &RunSettings, listener: &impl CaseListener) -> Result<()> {
    // Two drivers for one card share its lanes, as all devices that compute on the host share those.
    let pools = (0..tracks.len()).into_group_map_by(|index| {
        let device = tracks[*index].device;
        device
            .is_gpu()
            .then(|| device.pci_address.clone().ok_or(*index))
    });
    let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
    let lanes = pools.iter().flat_map(|(card, members)| {
        let width = pace.jobs.unwrap_or(if card.is_some() {
            NonZero::<usize>::MIN
        } else {
            cores
        });
        let cases: usize = members.iter().map(|it| tracks[*it].jobs.lock().len()).sum();
        // Each lane starts at another device, and then helps with the rest.
        (0..width.get().min(cases))
            .map(|lane| members.iter().cycle().skip(lane).take(members.len()))
    });
    let lanes = lanes.collect_vec();
    let lane = Lane {
        tracks,
        pace,
        listener,
        busy_lanes: AtomicUsize::new(lanes.len()),
    };
    let endings = thread::scope(|scope| {
        let threads = lanes.into_iter().map(|mut members| {
            let lane = &lane;
            scope.spawn(move || {
                let ended = members.try_for_each(|index| lane.drain(*index, &tracks[*index].jobs));
                lane.busy_lanes.fetch_sub(1, Ordering::Relaxed);
                ended.inspect_err(|_| interrupt::raise())
            })
        });
        threads
            .collect_vec()
            .into_iter()
            .map(|it| it.join().expect("a lane does not panic"))
            .collect_vec()
    });
    // The error that stopped the other lanes says more than their interruption.
    let errors = endings.into_iter().filter_map(Result::err);
    errors
        .min_by_key(|error| error.is::<Interrupted>())
        .map_or(Ok(()), Err)?;

    tracks
        .iter()
        .enumerate()
        .try_for_each(|(index, track)| lane.drain(index, &track.solo))
}

struct Lane<'a, 'b, L> {
    tracks: &'a [DeviceQueue<'b>],
    pace: &'a RunSettings,
    listener: &'a L,
    /// How many lanes have not ended yet.
    busy_lanes: AtomicUsize,
}

impl<'b, L: CaseListener> Lane<'_, 'b, L> {
    fn drain(&self, index: usize, queue: &Mutex<VecDeque<Job<'b>>>) -> Result<()> {
        let track = &self.tracks[index];
        let mut session = Session::new(track.device, Arc::clone(&track.health), self.pace.timeout);
        // In a call of its own, so that the lock is not held while the case runs.
        let next = || queue.lock().pop_front();
        while let Some(mut job) = next() {
            interrupt::check()?;
            if let Some(root) = &self.pace.dumps {
                session.folder = Some(dump_folder(root, index, job.case)?);
            }
            if self.pace.fresh || session.folder.is_some() {
                session.refresh();
            }
            self.listener.starting(index, &job)?;
            session.among_others = self.busy_lanes.load(Ordering::Relaxed) > 1;
            match confirm(
                &mut session,
                &job.case.plan,
                std::mem::take(&mut job.attempts),
            )? {
                Confirmation::Done(confirmed) => {
                    let Confirmed { outcome, earlier } = *confirmed;
                    let result = CaseResult::new(
                        job.case.id().clone(),
                        job.case.revision().clone(),
                        outcome,
                    );
                    let result = CaseResult {
                        attempts: earlier,
                        ..result
                    };
                    self.listener.finished(index, &job, result, &mut session)?;
                }
                Confirmation::Crowded(attempts) => {
                    self.listener.paused(index, job.case)?;
                    track.solo.lock().push_front(Job { attempts, ..job });
                }
            }
        }
        Ok(())
    }
}

fn dump_folder(root: &Path, track: usize, case: &Case) -> Result<PathBuf> {
    let folder = root
        .join(format!("device-{}", track + 1))
        .join(case.id().as_str());
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}
