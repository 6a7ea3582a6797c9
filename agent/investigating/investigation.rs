//! Opens sessions for attempts at one case whose results are not recorded.
//!
//! The attempts are still written to the journal, so that a lock-up is remembered.

use std::{slice, sync::Arc};

use anyhow::{Result, bail};

use crate::{
    agent::{
        drivers::Device,
        recording::recorder::{CaseForm, Destination, Recorder},
        running::{lockup_policy::LockupPolicy, schedule::Schedule, session::Session},
    },
    model::{Case, Outcome},
};

pub struct InvestigationRequest<'a> {
    pub case: &'a Case,
    pub devices: &'a [Device],
    pub lockup_policy: LockupPolicy,
    /// This is the value of `--timeout`, in seconds.
    pub timeout: Option<f64>,
}

/// An investigation in progress. Its methods take a device by its index in `devices`.
pub struct Investigation<'a> {
    pub case: &'a Case,
    pub devices: &'a [Device],
    timeout: Option<f64>,
    /// Each device's schedule has the one case, either as a job or as withheld.
    schedules: Vec<Schedule<'a>>,
    recorder: Recorder<'a>,
}

impl<'a> Investigation<'a> {
    pub fn open(destination: Destination<'a>, request: &InvestigationRequest<'a>) -> Result<Self> {
        let store = destination.store;
        let history = store.history()?;
        let cases = slice::from_ref(request.case);
        let mut schedules = Vec::new();
        for device in request.devices {
            let schedule = Schedule::new(store, &history, device, cases, request.lockup_policy)?;
            schedules.push(schedule);
        }

        Ok(Self {
            case: request.case,
            devices: request.devices,
            timeout: request.timeout,
            schedules,
            recorder: Recorder::open(destination, request.devices.iter().collect(), None)?,
        })
    }

    /// If the case must not run on this device, returns the outcome that says why.
    pub fn withheld_outcome(&self, device_index: usize) -> Option<&Outcome> {
        let withheld = self.schedules[device_index].withheld.first()?;
        Some(&withheld.result.outcome)
    }

    /// Fails if the case is withheld from the device. Otherwise the case counts as running there,
    /// until [`Self::close_session`] or [`Self::finish`].
    pub fn open_session(&self, device_index: usize, form: CaseForm) -> Result<Session<'a>> {
        let device = &self.devices[device_index];
        if let Some(outcome) = self.withheld_outcome(device_index) {
            let reason = outcome.message.as_deref().unwrap_or_default();
            bail!("{device}: {reason}");
        }

        for job in &self.schedules[device_index].jobs {
            self.recorder.case_starting(device_index, job, form)?;
        }
        Ok(Session::new(device, Arc::default(), self.timeout))
    }

    pub fn close_session(&self, device_index: usize, session: Session) -> Result<()> {
        // The worker has to be gone before the journal says that the case no longer runs.
        drop(session);
        self.recorder.case_postponed(device_index, self.case)
    }

    pub fn finish(self) -> Result<()> {
        self.recorder.finish()
    }
}
