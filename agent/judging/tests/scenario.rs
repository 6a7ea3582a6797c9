//! Builds the facts of an invented attempt. A test starts from one of the functions here, and
//! changes a little with the methods of [`Scenario`].

use std::time::Duration;

use opencl_sys::CL_BUILD_PROGRAM_FAILURE;

use crate::{
    agent::{
        judging::{
            AttemptFacts, Death, Ending, Facts, TimeoutCause, Transcript,
            capabilities::tests::{device, plan},
            judge,
        },
        protocol::{
            Actor,
            stop::{CallError, CallPurpose, PlanEnd, Stop},
        },
    },
    model::{Mismatch, Outcome, Phase, Plan},
};

const LAUNCH: &str = "launch = [{ kernel = 'k', global = [4], local = [2] }]";
pub const KERNEL: &str = "kernel void k() {}";
pub const GPU_HANG: &str = "NVRM: Xid (PCI:0000:01:00): 8, pid=7";

pub struct Scenario {
    plan: Plan,
    ending: Ending,
    transcript: Transcript,
    kernel_log: Option<String>,
    among_others: bool,
}

/// The attempt ends while the driver is at work in this phase, and before the worker has reported.
pub fn during(phase: Phase, ending: Ending) -> Scenario {
    Scenario {
        plan: plan(LAUNCH, KERNEL),
        ending,
        transcript: Transcript {
            phase: Some(phase),
            actor: Actor::Driver,
            ..Transcript::default()
        },
        kernel_log: None,
        among_others: false,
    }
}

/// The worker reports that its pass ended in this phase, and then releases its objects.
fn reported(phase: Phase, stop: Option<Stop>) -> Scenario {
    let mut scenario = during(Phase::Release, Ending::Answered);
    scenario.transcript.plan_end = Some(PlanEnd {
        options: String::new(),
        phase,
        stop,
        kernel_seconds: Some(0.5),
    });
    scenario
}

pub fn finished() -> Scenario {
    reported(Phase::Check, None)
}

pub fn stopped(stop: Stop) -> Scenario {
    reported(Phase::Launch, Some(stop))
}

pub fn wrong_values() -> Scenario {
    reported(Phase::Check, Some(Stop::WrongValues(misprint())))
}

pub fn failed_call_for(phase: Phase, purpose: CallPurpose, code: i32) -> Scenario {
    let error = CallError {
        function: "clCall".into(),
        code,
        purpose,
    };
    reported(phase, Some(Stop::Error(error)))
}

pub fn failed_call(phase: Phase, code: i32) -> Scenario {
    failed_call_for(phase, CallPurpose::Other, code)
}

pub fn refused_build(log: &str) -> Scenario {
    let mut scenario = failed_call(Phase::Build, CL_BUILD_PROGRAM_FAILURE);
    scenario.transcript.build_log = Some(log.into());
    scenario
}

pub fn died(cause: &str) -> Ending {
    Ending::Died(Death {
        cause: cause.into(),
        was_killed_from_outside: cause == "SIGKILL",
    })
}

pub fn late() -> Ending {
    Ending::TimedOut(TimeoutCause::DriverLate {
        limit: Duration::from_millis(2540),
    })
}

pub fn misprint() -> Mismatch {
    Mismatch::Stdout {
        expected: "a".into(),
        actual: "b".into(),
    }
}

impl Scenario {
    pub fn with_transcript(mut self, change: impl FnOnce(&mut Transcript)) -> Self {
        change(&mut self.transcript);
        self
    }

    pub fn with_stderr(self, text: &str) -> Self {
        self.with_transcript(|transcript| transcript.stderr = Some(text.into()))
    }

    pub fn while_clmatrix_worked(self) -> Self {
        self.with_transcript(|transcript| transcript.actor = Actor::Clmatrix)
    }

    pub fn after_a_kernel(self) -> Self {
        self.with_transcript(|transcript| transcript.driver_wrote = true)
    }

    pub fn short_of_memory(self) -> Self {
        self.with_transcript(|transcript| transcript.was_memory_short = true)
    }

    pub fn among_others(mut self) -> Self {
        self.among_others = true;
        self
    }

    pub fn ending_with(mut self, ending: Ending) -> Self {
        self.ending = ending;
        self
    }

    pub fn with_kernel_log(mut self, line: &str) -> Self {
        self.kernel_log = Some(line.into());
        self
    }

    /// Replaces the case. The worker's report is then that of the case's first pass.
    pub fn with_case(mut self, header: &str, source: &str) -> Self {
        self.plan = plan(header, source);
        if let Some(end) = &mut self.transcript.plan_end {
            end.options = self.plan.build.options_of_each_pass().remove(0);
        }
        self
    }

    /// Adds lines to the TOML header of the usual case.
    pub fn with_header(self, header: &str) -> Self {
        self.with_case(&format!("{header}\n{LAUNCH}"), KERNEL)
    }

    pub fn outcome(self) -> Outcome {
        let attempt = AttemptFacts {
            plan: &self.plan,
            device: &device(),
            ending: self.ending,
            transcript: self.transcript,
            kernel_log: self.kernel_log,
            ran_among_others: self.among_others,
        };
        judge(Facts::Attempted(Box::new(attempt)))
    }
}

#[track_caller]
pub fn assert_verdict(scenario: Scenario, expected: &str) {
    assert_outcome(&scenario.outcome(), expected);
}

/// `expected` is the status and then the message. A `*` at its end stands for any rest.
#[track_caller]
pub fn assert_outcome(outcome: &Outcome, expected: &str) {
    let message = outcome.message.as_deref().unwrap_or_default();
    let actual = format!("{} {message}", outcome.status);
    match expected.strip_suffix('*') {
        Some(start) => assert!(actual.starts_with(start), "`{actual}` is not `{expected}`"),
        None => assert_eq!(actual.trim(), expected),
    }
}
