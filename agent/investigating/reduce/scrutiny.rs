//! How closely Oclgrind watches a candidate.

use itertools::Itertools;

use super::drivers;
use crate::{
    agent::{
        interrupt::Interrupted,
        investigating::oclgrind::{self, Checks},
        running::{memory_reading::MemoryReading, session::Session},
    },
    analysis::logs::diagnostic,
    model::{
        Bytes, Outcome, Plan, Status,
        plan::{BuildMethod, ExpectedLog, Step, options},
    },
};

/// Each level finds what the ones before it find. Not every level works on every kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scrutiny {
    /// Oclgrind finds bad addresses, divergent barriers and data races.
    Addresses,
    UnsetValues,
    /// It is also a race if work-items write the same value to one place.
    EqualWrites,
}

impl Scrutiny {
    pub const STRICTEST_FIRST: [Self; 3] = [Self::EqualWrites, Self::UnsetValues, Self::Addresses];

    /// Runs the Plan on Oclgrind with no comparison, so that it sees every launch.
    pub fn watch(
        self,
        oclgrind: &mut Session,
        plan: &Plan,
        timeout: Option<f64>,
    ) -> Result<MemoryReading, Interrupted> {
        drivers::read(oclgrind, &self.applied_to(plan), timeout)
    }

    fn applied_to(self, plan: &Plan) -> Plan {
        let checks = match self {
            Self::Addresses => Checks::Reliable,
            Self::UnsetValues | Self::EqualWrites => Checks::AlsoUninitialised,
        };
        let mut plan = oclgrind::with_checks(plan, checks);
        if self == Self::EqualWrites {
            plan.env
                .insert("OCLGRIND_UNIFORM_WRITES".into(), "1".into());
        }

        let build = &mut plan.build;
        let with_warnings = options::split(&build.options)
            .filter(|option| *option != "-w")
            .join(" ");
        build.options = with_warnings;
        // The compiler sees an unset variable also in code that no launch reaches, but only if asked.
        if build.via != BuildMethod::Spirv {
            let line = build.lines_before + 1;
            let pragma =
                format!("#pragma clang diagnostic warning \"-Wuninitialized\"\n#line {line}\n");
            build.source = Bytes([pragma.as_bytes(), &build.source].concat());
        }
        build.expected_log = ExpectedLog::default();

        for step in &mut plan.steps {
            if let Step::Launch(launch) = step {
                launch.stdout = None;
            }
        }
        plan.steps.retain(
            |step| !matches!(step, Step::Check { expected, .. } if expected.data.is_large()),
        );
        plan
    }
}

pub fn is_clean(on_oclgrind: &Outcome) -> bool {
    on_oclgrind.status == Status::Pass
        && diagnostic::why_oclgrind_gave_up(on_oclgrind).is_none()
        && diagnostic::undefined_behaviour(on_oclgrind).is_empty()
}
