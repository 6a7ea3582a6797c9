//! `run`

use std::{
    num::NonZero,
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::{drivers::Drivers, progress::Progress, reporting::Reporting, summary};
use crate::{
    agent::{
        discovery::Device,
        interrupt::{self, Interrupted},
        lockup::Daring,
        recorder::{self, Recorder},
        recovery,
        runner::{self, Job, Listener, Pace, Track},
        schedule::schedule,
        upload::Uploader,
    },
    cli::{Exit, options::Database, output, selection::Selection},
    model::{Case, CaseResult, Run},
    store::Store,
};

#[derive(Args)]
pub struct RunCases {
    #[command(flatten)]
    database: Database,
    /// Cases at once [default: one on each GPU, and one for each core over all CPU devices]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print a JSON line for each case and device
    #[arg(long)]
    json: bool,
    /// Exit with 1 if this run shows one. Faults marked as known are left out
    #[arg(long, value_name = "WHAT")]
    fail_on: Option<FailOn>,
    /// Do nothing on a device unless its stack or the cases have changed
    #[arg(long)]
    if_changed: bool,
    #[command(flatten)]
    reporting: Reporting,
    /// On a GPU, also run the cases tagged locks-machine or undefined
    #[arg(long)]
    allow_lockups: bool,
    /// Run again the cases that were running when this machine went down
    #[arg(long)]
    retry_lockups: bool,
    /// Start a new process for every case
    #[arg(long)]
    fresh: bool,
    /// Run each case in a folder of its own under this, to keep the files that --env makes a driver dump
    #[arg(long, value_name = "FOLDER")]
    dumps: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    drivers: Drivers,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    /// A case that passed on an earlier version
    Regression,
    /// Any fail, hang or crash
    Failure,
}

impl RunCases {
    pub fn run(self) -> Result<Exit> {
        let cases = self.selection.load()?;
        let store = Store::open(&self.database.path()?)?;
        summary::recovered(&recovery::recover(&store)?);
        self.reporting.with_uploader(&store, |uploader| {
            let devices = self.drivers.find()?;
            self.run_on(&devices, &cases, &store, uploader)
        })
    }

    fn run_on(
        &self,
        devices: &[Device],
        cases: &[Case],
        store: &Store,
        uploader: Option<&Uploader>,
    ) -> Result<Exit> {
        let before = store.history()?;
        let daring = Daring { tagged: self.allow_lockups, blamed: self.retry_lockups };
        let (mut tracks, mut withheld) = (Vec::new(), Vec::new());
        for device in devices {
            let schedule = schedule(store, &before, device, cases, daring)?;
            if self.if_changed && schedule.unchanged {
                output::note(format_args!("{device}: nothing has changed."));
                continue;
            }
            withheld.extend(schedule.withheld.into_iter().map(|it| (tracks.len(), it)));
            tracks.push(Track::new(device, schedule.jobs));
        }

        let machine = self.reporting.machine();
        let start = |track: &Track| Run {
            planned: Some(cases.len()),
            ..recorder::new_run(track.device, &machine)
        };
        let runs = tracks.iter().map(start).collect_vec();
        let on_gpu = tracks.iter().map(|track| track.device.is_gpu());
        let recorder = Recorder::open(store, uploader, runs.iter().cloned().zip(on_gpu).collect())?;
        let both = Both { recorder, progress: Progress::new(&tracks, cases.len(), self.json) };
        let ended = withheld
            .into_iter()
            .try_for_each(|(track, (case, result))| both.finished(track, case, result))
            .and_then(|()| both.follow(&tracks, &self.pace()));
        both.progress.finish();
        let stored = both.recorder.finish();
        if let Err(error) = ended.and(stored) {
            if error.is::<Interrupted>() {
                bail!("interrupted; the results so far are stored");
            }
            return Err(error.context("the run stopped; the next one recovers what had finished"));
        }
        summary::print(store, &before, &tracks, &runs, cases, self.fail_on)
    }

    fn pace(&self) -> Pace {
        let (jobs, timeout, fresh) = (self.jobs, self.drivers.timeout, self.fresh);
        Pace { jobs, timeout, fresh, dumps: self.dumps.clone() }
    }
}

/// A result is in the journal before anyone is shown it.
struct Both<'a> {
    recorder: Recorder<'a>,
    progress: Progress,
}

impl Both<'_> {
    /// Runs the tracks, and meanwhile stores their results every second, for the dashboard to show.
    fn follow(&self, tracks: &[Track], pace: &Pace) -> Result<()> {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let runner = scope.spawn(move || {
                let _running = running;
                runner::run(tracks, pace, self)
            });
            while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                self.recorder.flush().inspect_err(|_| interrupt::raise())?;
            }
            runner.join().expect("the runner does not panic")
        })
    }
}

impl Listener for Both<'_> {
    fn starting(&self, track: usize, job: &Job) -> Result<()> {
        self.progress.starting(job.case);
        self.recorder.starting(track, job)
    }

    fn paused(&self, track: usize, case: &Case) -> Result<()> {
        self.recorder.paused(track, case)
    }

    fn finished(&self, track: usize, case: &Case, result: CaseResult) -> Result<()> {
        self.recorder.finished(track, case, result.clone())?;
        Ok(self.progress.finished(track, &result)?)
    }
}
