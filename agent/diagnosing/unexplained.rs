//! Looks for the application's own mistakes, where no launch differs from the reference.

use anyhow::Result;
use itertools::Itertools;

use super::{
    finding::{Finding, SourceLine, Suspect},
    simulation::{self, Simulation, USUAL_PATIENCE},
    survey::most_telling_first,
    testbed::Testbed,
    unset_reads::{self, FillingEffect, UNLIKELY_BYTE},
};
use crate::{
    agent::{
        capturing::{self, Capture, CapturedStep, Changes},
        investigating::{
            oclgrind::{self, Checks},
            reduce::Scrutiny,
        },
    },
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Conclusion, Plan, Status},
    text::pattern,
};

/// New buffers are filled with each of these in turn.
const FILL_BYTES: [u8; 2] = [0, UNLIKELY_BYTE];

/// Undefined behaviour in a launch whose own results are right.
pub struct HiddenProblem {
    pub suspect: Suspect,
    pub problem: Diagnostic,
}

/// Returns at most one problem for each kernel, and takes at most half of the time.
pub fn find_undefined_behaviour(
    testbed: &mut Testbed,
    capture: &Capture,
) -> Result<Vec<HiddenProblem>> {
    let mut found = Vec::new();
    if testbed.roles.oclgrind.is_none() || capture.launches.is_empty() {
        return Ok(found);
    }
    testbed.tell("Looking for undefined behaviour with Oclgrind.");
    let time_to_keep = testbed.time_left() / 2;
    let mut settled_kernels = Vec::new();

    for step in most_telling_first(&capture.launches) {
        if testbed.time_left() < time_to_keep {
            break;
        }
        if settled_kernels.contains(&&step.kernel) {
            continue;
        }
        let suspect = suspect_of(testbed, step)?;
        let patience = (USUAL_PATIENCE / 3).min(time_to_keep / 2);
        match simulation::simulate(testbed, &suspect.plan, Scrutiny::Addresses, patience)? {
            Simulation::Clean(_) => continue,
            Simulation::Undefined(problem) => found.push(HiddenProblem { suspect, problem }),
            Simulation::TooSlow | Simulation::Impossible(_) => {}
        }
        settled_kernels.push(&step.kernel);
    }
    Ok(found)
}

impl HiddenProblem {
    pub fn is_stray_write(&self) -> bool {
        simulation::is_stray_write(&self.problem)
    }

    pub fn blame(&self) -> Finding {
        simulation::blame_for_undefined_behaviour(&self.suspect, &self.problem)
    }

    pub fn remark(&self) -> String {
        simulation::remark_on_undefined_behaviour(&self.suspect, &self.problem)
    }
}

/// Two drivers may happen to start unset memory with the same bytes. This takes at most half of the time.
pub fn find_read_of_unset_variable(
    testbed: &mut Testbed,
    capture: &Capture,
) -> Result<Option<Finding>> {
    let Some(&reference) = testbed.references().first() else {
        return Ok(None);
    };
    let time_to_keep = testbed.time_left() / 2;
    for step in capture.launches.iter().unique_by(|step| &step.kernel) {
        if testbed.time_left() < time_to_keep {
            break;
        }
        let suspect = suspect_of(testbed, step)?;
        let effect = unset_reads::filling_effect(testbed, &suspect.plan, reference)?;
        if effect == FillingEffect::ChangesResults {
            return unset_reads::find(testbed, &suspect, reference);
        }
    }
    Ok(None)
}

fn suspect_of(testbed: &Testbed, step: &CapturedStep) -> Result<Suspect> {
    Ok(Suspect {
        kernel: step.kernel.clone(),
        plan: step.plan()?,
        device_index: testbed.subject,
        witnesses: Vec::new(),
    })
}

/// A replay starts from the bytes that a buffer happened to have, so it cannot show that nothing
/// had set them. The application is run with other bytes in its new buffers instead.
pub fn find_read_of_unset_buffer(
    testbed: &mut Testbed,
    application: &Plan,
    capture: &Capture,
) -> Result<Option<Finding>> {
    testbed.tell("Running the application with its new buffers filled.");
    // Made-up indices are not for a GPU, so there it only gets the zeros.
    let is_gpu = testbed.device(testbed.subject).is_gpu();
    let mut statuses = Vec::new();
    for byte in FILL_BYTES.into_iter().filter(|byte| *byte == 0 || !is_gpu) {
        let changes = Changes {
            fill_new_buffers: Some(byte),
            ..Changes::default()
        };
        let outcome = testbed.with_session(testbed.subject, |session| {
            capturing::run_changed(session, application, &changes)
        })?;
        statuses.push(outcome.status);
    }
    let passes_with_zeros = statuses[0] == Status::Pass;
    if !passes_with_zeros || !statuses[1..].iter().all(|status| status.is_failure()) {
        return Ok(None);
    }

    let reason = "The application reads a buffer that nothing has set: \
                  it passes only if new buffers start with zeros, which OpenCL does not promise.";
    let finding = Finding::new(Conclusion::Application, reason);
    Ok(Some(with_place_of_unset_read(
        testbed,
        application,
        capture,
        finding,
    )?))
}

/// Oclgrind knows which bytes are unset only if it sees the whole application.
fn with_place_of_unset_read(
    testbed: &mut Testbed,
    application: &Plan,
    capture: &Capture,
    finding: Finding,
) -> Result<Finding> {
    let Some(index) = testbed.roles.oclgrind else {
        return Ok(finding);
    };
    let plan = oclgrind::with_checks(application, Checks::AlsoUninitialised);
    let outcome = testbed.within(index, USUAL_PATIENCE, |session| {
        Ok(session.attempt(&plan)?.attempt.outcome)
    })?;
    let Some(outcome) = outcome else {
        return Ok(finding);
    };

    let stderr = outcome.stderr.as_deref().unwrap_or_default();
    let kernel = pattern!(r"(?m)^\tKernel: (\S+)").captures(stderr);
    let kernel = kernel.map(|found| found[1].to_owned());
    let step = capture.launches.iter().find(|step| step.kernel == kernel);
    let problems = diagnostic::undefined_behaviour(&outcome);
    let (Some(step), Some(problem)) = (step, problems.first()) else {
        return Ok(finding);
    };
    let suspect = suspect_of(testbed, step)?;
    Ok(finding
        .about(&suspect)
        .at(SourceLine::of(problem, &suspect.plan.build)))
}
