//! Trials of one case whose results are not recorded. A lock-up is, so they are journalled too.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::Service;
use crate::{
    agent::{
        drivers::Device,
        recording::recorder::Recorder,
        running::{
            lockup_policy::LockupPolicy,
            schedule::{Schedule, schedule},
            session::Session,
        },
    },
    model::{Case, Outcome},
};

/// What a session is going to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseForm {
    AsWritten,
    /// Edits of the case, or the case with other options. A lock-up then proves nothing of the case.
    Variant,
}

pub struct InvestigationRequest<'a> {
    pub case: &'a Case,
    pub devices: &'a [Device],
    pub daring: LockupPolicy,
    /// `--timeout`
    pub timeout: Option<f64>,
}

/// Its methods take a device by its index in the inquiry.
pub struct Investigation<'a> {
    pub inquiry: &'a InvestigationRequest<'a>,
    schedules: Vec<Schedule<'a>>,
    recorder: Recorder<'a>,
}

impl Service {
    pub fn investigate<T>(
        &self,
        inquiry: &InvestigationRequest,
        work: impl FnOnce(&Investigation) -> Result<T>,
    ) -> Result<T> {
        let history = self.store.history()?;
        let cases = std::slice::from_ref(inquiry.case);
        let devices = inquiry.devices.iter().collect_vec();
        let schedules = devices
            .iter()
            .map(|device| schedule(&self.store, &history, device, cases, inquiry.daring))
            .try_collect()?;
        let recorder = Recorder::open(self, &devices, None)?;
        let investigation = Investigation {
            inquiry,
            schedules,
            recorder,
        };
        let found = work(&investigation);
        investigation.recorder.finish().and(found)
    }
}

impl<'a> Investigation<'a> {
    /// Why the case must not run on this device, if it must not.
    pub fn withheld(&self, device: usize) -> Option<&Outcome> {
        self.schedules[device]
            .withheld
            .first()
            .map(|(_, result)| &result.outcome)
    }

    /// The case counts as running on the device until [`Self::leave`], or the investigation's end.
    /// That it is withheld there is an error.
    pub fn enter(&self, device: usize, form: CaseForm) -> Result<Session<'a>> {
        if let Some(withheld) = self.withheld(device) {
            let why = withheld.message.as_deref().unwrap_or_default();
            anyhow::bail!("{}: {why}", self.inquiry.devices[device]);
        }
        for job in &self.schedules[device].jobs {
            self.recorder.starting(device, job, form)?;
        }
        Ok(Session::new(
            &self.inquiry.devices[device],
            Arc::default(),
            self.inquiry.timeout,
        ))
    }

    pub fn leave(&self, device: usize, session: Session) -> Result<()> {
        drop(session);
        self.recorder.paused(device, self.inquiry.case)
    }
}
