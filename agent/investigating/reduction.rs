//! Sets the reducer to work on the devices of an investigation, and says how it ended.

use std::time::Instant;

use anyhow::{Result, anyhow};

use super::{
    investigation::Investigation,
    reduce::{self, Oracle, OutOfTime, ReduceListener, Reducer},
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
    pub deadline: Instant,
    pub may_use_cvise: bool,
}

#[derive(Clone, Copy)]
pub enum ReductionEnd {
    /// Nothing more can be removed.
    Complete,
    OutOfTime,
    Interrupted,
}

/// A case that has been seen to fail on one device and to pass on the reference.
pub struct Reduction<'a> {
    pub failing_device: &'a Device,
    /// This is the whole case, fitted to the failing device.
    pub original: Plan,
    oracle: Oracle<'a>,
}

impl<'a> Reduction<'a> {
    /// Runs the whole case on every device, and fails unless it tells the two drivers apart.
    pub fn prepare(investigation: &Investigation<'a>) -> Result<Self> {
        let open_session = |index| investigation.open_session(index, CaseForm::Edited);
        let sessions = reduce::ReduceSessions {
            bad: open_session(FAILING)?,
            reference: open_session(REFERENCE)?,
            oclgrind: match investigation.devices.get(OCLGRIND) {
                Some(_) => Some(open_session(OCLGRIND)?),
                None => None,
            },
        };

        let failing_device = &investigation.devices[FAILING];
        let original = capabilities::adapt_to_device(&investigation.case.plan, failing_device)
            .map_err(|reason| anyhow!("{failing_device} skips the case: it {reason}"))?;
        let oracle = Oracle::new(sessions, &original, failing_device.is_gpu())?;
        Ok(Self {
            failing_device,
            original,
            oracle,
        })
    }

    /// Returns the failure that every smaller case must keep.
    pub fn failure(&self) -> &Outcome {
        self.oracle.failure()
    }

    /// Tells whether cuts are held back, because Oclgrind cannot check a kernel that is launched.
    pub fn makes_only_cautious_cuts(&self) -> bool {
        !self.oracle.has_oclgrind() && !self.original.steps.is_empty()
    }

    /// Shrinks the case. The last Plan that the listener gets is the result, however this ends.
    pub fn run(
        self,
        settings: &ReductionSettings,
        listener: &mut impl ReduceListener,
    ) -> Result<ReductionEnd> {
        let mut reducer = Reducer::new(self.oracle, self.original, listener, settings.deadline);
        let end = match reducer.shrink(settings.may_use_cvise) {
            Ok(()) => ReductionEnd::Complete,
            Err(error) if error.is::<OutOfTime>() => ReductionEnd::OutOfTime,
            Err(error) if error.is::<Interrupted>() => return Ok(ReductionEnd::Interrupted),
            Err(error) => return Err(error),
        };

        match reducer.smallest_confirmed() {
            Ok(smallest) => listener.improved(&smallest)?,
            // The listener keeps the smallest Plan so far, though fresh workers have not seen it.
            Err(error) if error.is::<Interrupted>() => {}
            Err(error) => return Err(error),
        }
        Ok(end)
    }
}
