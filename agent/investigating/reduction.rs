//! Sets the reducer to work on the devices of an investigation, and says how it ended.

use std::{num::NonZero, thread, time::Instant};

use anyhow::{Result, anyhow};

use super::{
    investigation::Investigation,
    reduce::{Baseline, Drivers, OutOfTime, ReduceListener, Reducer, Unchecked},
};
use crate::{
    agent::{
        drivers::Device, interrupt::Interrupted, judging::capabilities,
        recording::recorder::CaseForm,
    },
    model::{Outcome, Plan},
};

// These are the indices of the devices in a reduction's investigation.
const FAILING: usize = 0;
const REFERENCE: usize = 1;
const OCLGRIND: usize = 2;

/// More candidates at once would seldom help, since each success makes the others stale.
const MAX_LANES: usize = 3;

/// Returns the devices in the order in which [`Reduction::prepare`] expects them.
pub fn arrange_devices(
    failing: Device,
    reference: Device,
    oclgrind: Option<Device>,
) -> Vec<Device> {
    let mut devices = vec![failing, reference];
    devices.extend(oclgrind);
    devices
}

pub struct ReductionSettings {
    pub may_use_cvise: bool,
}

#[derive(Clone, Copy)]
pub enum ReductionEnd {
    /// Nothing more can be removed.
    Complete,
    OutOfTime,
    Interrupted,
}

pub struct ReductionReport {
    pub end: ReductionEnd,
    /// The result has not been through these checks.
    pub unchecked: Vec<Unchecked>,
}

/// A case that has been seen to fail on one device and to pass on the reference.
pub struct Reduction<'a> {
    pub failing_device: &'a Device,
    /// This is the whole case, fitted to the failing device.
    pub original: Plan,
    baseline: Baseline,
    lanes: Vec<Drivers<'a>>,
    deadline: Instant,
}

impl<'a> Reduction<'a> {
    /// Runs the whole case on every device, and fails unless it tells the two drivers apart.
    /// This and [`Self::run`] together end by the deadline, or a few seconds after it.
    pub fn prepare(investigation: &Investigation<'a>, deadline: Instant) -> Result<Self> {
        let mut lanes = Vec::new();
        for _ in 0..lane_count(investigation.devices) {
            lanes.push(open_drivers(investigation)?);
        }

        let failing_device = &investigation.devices[FAILING];
        let original = capabilities::adapt_to_device(&investigation.case.plan, failing_device)
            .map_err(|reason| anyhow!("{failing_device} skips the case: it {reason}"))?;
        Ok(Self {
            baseline: Baseline::measure(&mut lanes[0], &original, deadline)?,
            failing_device,
            original,
            lanes,
            deadline,
        })
    }

    /// Returns the failure that every smaller case must keep.
    pub fn failure(&self) -> &Outcome {
        self.baseline.failure()
    }

    /// Tells whether cuts are held back, because Oclgrind cannot check a kernel that is launched.
    pub fn makes_only_cautious_cuts(&self) -> bool {
        !self.baseline.is_watched_by_oclgrind() && !self.original.steps.is_empty()
    }

    /// Shrinks the case. The last Plan that the listener gets is the result, however this ends. If
    /// it gets none, the result is the original.
    pub fn run(
        self,
        settings: &ReductionSettings,
        listener: &mut impl ReduceListener,
    ) -> Result<ReductionReport> {
        let mut reducer = Reducer::new(
            self.baseline,
            self.lanes,
            self.original,
            listener,
            self.deadline,
        );
        let mut end = match reducer.shrink(settings.may_use_cvise) {
            Ok(()) => ReductionEnd::Complete,
            Err(error) if error.is::<OutOfTime>() => ReductionEnd::OutOfTime,
            Err(error) if error.is::<Interrupted>() => ReductionEnd::Interrupted,
            Err(error) => return Err(error),
        };

        // After an interruption this ends at once, and the listener keeps the smallest Plan so far.
        let unchecked = match reducer.confirm() {
            Ok(unchecked) => unchecked,
            Err(error) if error.is::<Interrupted>() => {
                end = ReductionEnd::Interrupted;
                reducer.unchecked_without_confirmation()
            }
            Err(error) => return Err(error),
        };
        Ok(ReductionReport { end, unchecked })
    }
}

/// A GPU gets one candidate at a time, so that a reset has only one suspect.
fn lane_count(devices: &[Device]) -> usize {
    if devices.iter().any(Device::is_gpu) {
        return 1;
    }
    thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MAX_LANES)
}

fn open_drivers<'a>(investigation: &Investigation<'a>) -> Result<Drivers<'a>> {
    let open_session = |index| investigation.open_session(index, CaseForm::Edited);
    Ok(Drivers {
        bad: open_session(FAILING)?,
        reference: open_session(REFERENCE)?,
        oclgrind: match investigation.devices.get(OCLGRIND) {
            Some(_) => Some(open_session(OCLGRIND)?),
            None => None,
        },
    })
}
