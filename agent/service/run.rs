//! Carries out a run whose results are recorded: schedules it, runs it, and stores it as it goes.

use std::{
    num::NonZero,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use itertools::izip;

use super::{
    Service,
    events::{EventDispatcher, RunListener},
};
use crate::{
    agent::{
        drivers::Device,
        interrupt::{self, Interrupted},
        recording::recorder::Recorder,
        running::{
            lockup_policy::LockupPolicy,
            runner::{self, DeviceQueue, RunSettings},
            schedule::{Schedule, WithheldCase},
        },
    },
    analysis::{History, queries::gate::GateResult},
    corpus,
    model::{Case, Outcome, RunId},
};

/// Results are stored this often while the run goes on, for the dashboard to show.
const FLUSH_INTERVAL: Duration = Duration::from_secs(1);
const RUN_STOPPED: &str = "the run stopped; the next one recovers what had finished";

pub struct RunRequest<'a> {
    pub devices: &'a [Device],
    pub cases: &'a [Case],
    pub lockup_policy: LockupPolicy,
    pub settings: RunSettings,
    /// A device is left alone unless its stack or the cases have changed.
    pub only_if_changed: bool,
    /// A case that fails or is skipped is also tried under other options and variables.
    pub find_workarounds: bool,
}

/// What a finished run has found on all devices.
pub struct RunRecord<'a> {
    pub history_before: Arc<History>,
    pub device_runs: Vec<DeviceRun<'a>>,
}

pub struct DeviceRun<'a> {
    pub device: &'a Device,
    /// This is `None` if nothing had changed. The results are then those that were last recorded.
    pub run_id: Option<RunId>,
    pub results: Vec<GateResult>,
    /// If the device was given up because it cannot run the trivial kernel, this says why.
    pub startup_failure: Option<Outcome>,
}

impl<'a> DeviceRun<'a> {
    fn last_recorded(device: &'a Device, schedule: &Schedule) -> Self {
        let mut cells = Vec::new();
        for job in &schedule.jobs {
            cells.extend(schedule.recorded_cell(job.case));
            cells.extend(schedule.recorded_test_cells(job.case));
        }
        let recorded = cells.into_iter().map(GateResult::latest_of);
        let withheld = schedule
            .withheld
            .iter()
            .map(|withheld| GateResult::of(&withheld.result));
        Self {
            device,
            run_id: None,
            results: recorded.chain(withheld).collect(),
            startup_failure: None,
        }
    }
}

/// The devices that take part in a run. Both lists have an entry for each, in the same order.
#[derive(Default)]
struct Workload<'a> {
    queues: Vec<DeviceQueue<'a>>,
    withheld: Vec<Vec<WithheldCase<'a>>>,
}

impl Service {
    /// Runs the cases on every device. What has finished is kept even if this fails.
    pub fn run<'a>(
        &self,
        request: &RunRequest<'a>,
        listener: &impl RunListener,
    ) -> Result<RunRecord<'a>> {
        corpus::check_ids_of_tests(request.cases)?;
        let history_before = self.store.history()?;

        let mut device_runs = Vec::new();
        let mut workload = Workload::default();
        for device in request.devices {
            let schedule = Schedule::new(
                &self.store,
                &history_before,
                device,
                request.cases,
                request.lockup_policy,
            )?;
            if request.only_if_changed && schedule.is_up_to_date() {
                device_runs.push(DeviceRun::last_recorded(device, &schedule));
            } else {
                workload
                    .queues
                    .push(DeviceQueue::new(device, schedule.jobs));
                workload.withheld.push(schedule.withheld);
            }
        }

        device_runs.extend(self.run_and_record(workload, request, listener)?);
        Ok(RunRecord {
            history_before,
            device_runs,
        })
    }

    fn run_and_record<'a>(
        &self,
        workload: Workload<'a>,
        request: &RunRequest,
        listener: &impl RunListener,
    ) -> Result<Vec<DeviceRun<'a>>> {
        let Workload { queues, withheld } = workload;
        let devices = queues.iter().map(|queue| queue.device).collect();
        let recorder = Recorder::open(self.destination(), devices, Some(request.cases.len()))?;
        let run_ids = recorder.run_ids();

        let mut settings = request.settings.clone();
        if self.recovered.has_unexplained_lockup {
            // If the machine goes down again, one case can then be blamed.
            settings.max_parallel_cases = Some(NonZero::<usize>::MIN);
        }

        listener.run_starting(recorder.devices());
        let events = EventDispatcher::new(&recorder, listener, request.find_workarounds);
        let run_result = record_withheld(&events, withheld)
            .and_then(|()| flush_while(&recorder, || runner::run(&queues, &settings, &events)));
        let results_by_device = events.into_results_by_device();

        let store_result = recorder.finish();
        match (run_result, store_result) {
            (Err(error), Ok(())) if error.is::<Interrupted>() => {
                bail!("interrupted; the results so far are stored")
            }
            (Err(error), _) | (_, Err(error)) => return Err(error).context(RUN_STOPPED),
            (Ok(()), Ok(())) => {}
        }

        let mut device_runs = Vec::new();
        for (queue, run_id, results) in izip!(&queues, run_ids, results_by_device) {
            device_runs.push(DeviceRun {
                device: queue.device,
                run_id: Some(run_id),
                results,
                startup_failure: queue.startup_failure().cloned(),
            });
        }
        Ok(device_runs)
    }
}

fn record_withheld(
    events: &EventDispatcher<impl RunListener>,
    withheld_by_device: Vec<Vec<WithheldCase>>,
) -> Result<()> {
    for (device_index, withheld_cases) in withheld_by_device.into_iter().enumerate() {
        for WithheldCase { case, result } in withheld_cases {
            events.record(device_index, case, result)?;
        }
    }
    Ok(())
}

/// Does `work` on another thread, and flushes the recorder on this one until that has ended.
fn flush_while(recorder: &Recorder, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    // Nothing is sent on this channel. It only disconnects when the thread ends.
    let (still_working, work_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let thread = scope.spawn(move || {
            let _still_working = still_working;
            work()
        });

        while work_ended.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if let Err(error) = recorder.flush() {
                interrupt::raise();
                return Err(error);
            }
        }
        thread.join().expect("the runner does not panic")
    })
}
