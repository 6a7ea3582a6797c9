//! Holds the devices of a diagnosis, and keeps every attempt on them within the budget.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;

use super::finding::Suspect;
use crate::{
    agent::{
        drivers::Device,
        investigating::{Investigation, reduce::OutOfTime},
        recording::recorder::CaseForm,
        running::{memory_reading::MemoryReading, session::Session},
    },
    analysis::logs::diagnostic,
    model::{Outcome, Phase, Plan, Status},
};

/// What each device of the investigation is there for, by its index.
pub struct DeviceRoles {
    /// The application's failure is looked for on these.
    pub candidates: Vec<usize>,
    /// These may serve as references, and the user prefers the first.
    pub references: Vec<usize>,
    pub oclgrind: Option<usize>,
}

pub struct Testbed<'a> {
    devices: &'a [Device],
    sessions: Vec<Session<'a>>,
    pub roles: &'a DeviceRoles,
    /// The device with this index is being examined.
    pub subject: usize,
    deadline: Instant,
    on_progress: &'a dyn Fn(&str),
    /// This is what a diagnosis has to show if it is cut short.
    pub latest_suspect: Option<Suspect>,
}

impl<'a> Testbed<'a> {
    pub fn open(
        investigation: &Investigation<'a>,
        roles: &'a DeviceRoles,
        deadline: Instant,
        on_progress: &'a dyn Fn(&str),
    ) -> Result<Self> {
        let mut sessions = Vec::new();
        for index in 0..investigation.devices.len() {
            sessions.push(investigation.open_session(index, CaseForm::Edited)?);
        }
        Ok(Self {
            devices: investigation.devices,
            sessions,
            roles,
            subject: roles.candidates[0],
            deadline,
            on_progress,
            latest_suspect: None,
        })
    }

    pub fn tell(&self, progress: impl AsRef<str>) {
        (self.on_progress)(progress.as_ref());
    }

    pub fn device(&self, index: usize) -> &'a Device {
        &self.devices[index]
    }

    /// Returns the driver's name and version, as in `PoCL 7.1`.
    pub fn name(&self, index: usize) -> String {
        self.devices[index].driver_label()
    }

    pub fn names(&self, indices: &[usize]) -> String {
        indices.iter().map(|index| self.name(*index)).join(" and ")
    }

    pub fn subject_name(&self) -> String {
        self.name(self.subject)
    }

    /// Returns the devices that the subject can be compared with. Oclgrind is slow, and comes last.
    pub fn references(&self) -> Vec<usize> {
        let mut references = self.roles.references.clone();
        references.retain(|index| Some(*index) != self.roles.oclgrind);
        references.extend(self.roles.oclgrind);
        references.retain(|index| *index != self.subject);
        references
    }

    /// Returns whether the device's driver is another version of the subject's.
    pub fn is_relative_of_subject(&self, index: usize) -> bool {
        self.devices[index].family() == self.devices[self.subject].family()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Lets `work` use a device. What it returns counts only if the budget has not cut it short.
    pub fn with_session<T>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let session = &mut self.sessions[index];
        session.cutoff = Some(self.deadline);
        let result = work(session);
        self.unless_out_of_time(result)
    }

    /// Lets `work` use the subject, and then another device.
    pub fn with_subject_and<T>(
        &mut self,
        other: usize,
        work: impl FnOnce(&mut Session, &mut Session) -> Result<T>,
    ) -> Result<T> {
        let [subject, other] = self.sessions.get_disjoint_mut([self.subject, other])?;
        subject.cutoff = Some(self.deadline);
        other.cutoff = Some(self.deadline);
        let result = work(subject, other);
        self.unless_out_of_time(result)
    }

    fn unless_out_of_time<T>(&self, result: Result<T>) -> Result<T> {
        if self.time_left().is_zero() {
            return Err(OutOfTime.into());
        }
        result
    }

    pub fn attempt(&mut self, index: usize, plan: &Plan) -> Result<Outcome> {
        self.with_session(index, |session| Ok(session.attempt(plan)?.attempt.outcome))
    }

    pub fn read_memory(&mut self, index: usize, plan: &Plan) -> Result<MemoryReading> {
        self.with_session(index, |session| read_whole_launch(session, plan))
    }

    /// Returns `None` if the device has not finished within `patience`.
    pub fn within<T>(
        &mut self,
        index: usize,
        patience: Duration,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<Option<T>> {
        let cutoff = self.deadline.min(Instant::now() + patience);
        let value = self.with_session(index, |session| {
            session.cutoff = Some(cutoff);
            work(session)
        })?;
        Ok((Instant::now() < cutoff).then_some(value))
    }
}

/// Reads the memory, and takes it for no result if Oclgrind has left out a part of the launch.
pub fn read_whole_launch(session: &mut Session, plan: &Plan) -> Result<MemoryReading> {
    let mut reading = session.read_memory(plan)?;
    if let Some(why) = diagnostic::why_oclgrind_gave_up(&reading.outcome) {
        reading.outcome = Outcome::new(Status::Blocked, Phase::Launch, why);
    }
    Ok(reading)
}

/// Returns words such as `fails (exit status 1)`, to follow the name of what ran.
pub fn describe_ending(outcome: &Outcome) -> String {
    let verb = match outcome.status {
        Status::Pass => return "passes".to_owned(),
        Status::Fail => "fails",
        Status::Crash => "crashes",
        Status::Hang => "hangs",
        Status::Skip => "is skipped",
        Status::Blocked => "is blocked",
    };
    match &outcome.message {
        Some(message) => format!("{verb} ({message})"),
        None => verb.to_owned(),
    }
}
