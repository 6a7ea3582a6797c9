//! One session on each driver of a reduction.

use std::time::Instant;

use crate::{
    agent::{
        interrupt::Interrupted,
        running::{memory_reading::MemoryReading, session::Session},
    },
    model::{Outcome, Plan},
};

pub struct Drivers<'a> {
    pub bad: Session<'a>,
    pub reference: Session<'a>,
    pub oclgrind: Option<Session<'a>>,
}

impl<'a> Drivers<'a> {
    pub fn cut_off_at(&mut self, cutoff: Instant) {
        for session in self.sessions() {
            session.cutoff = Some(cutoff);
        }
    }

    pub fn discard_workers(&mut self) {
        for session in self.sessions() {
            session.discard_worker();
        }
    }

    fn sessions(&mut self) -> impl Iterator<Item = &mut Session<'a>> {
        [&mut self.bad, &mut self.reference]
            .into_iter()
            .chain(&mut self.oclgrind)
    }
}

/// Without a timeout, the Plan's own applies.
pub fn run(
    session: &mut Session,
    plan: &Plan,
    timeout: Option<f64>,
) -> Result<Outcome, Interrupted> {
    Ok(session
        .attempt(&with_timeout(plan, timeout))?
        .attempt
        .outcome)
}

pub fn read(
    session: &mut Session,
    plan: &Plan,
    timeout: Option<f64>,
) -> Result<MemoryReading, Interrupted> {
    session.read_memory(&with_timeout(plan, timeout))
}

fn with_timeout(plan: &Plan, timeout: Option<f64>) -> Plan {
    Plan {
        timeout: timeout.or(plan.timeout),
        ..plan.clone()
    }
}
