//! Leads a diagnosis from the application's first run to a finding.

use std::time::Instant;

use anyhow::Result;

use super::{
    explanation::CapturedApplication,
    finding::Finding,
    first_runs,
    testbed::{DeviceRoles, Testbed, describe_ending},
};
use crate::{
    agent::{
        capturing::{self, Selection},
        interrupt::Interrupted,
        investigating::{Investigation, reduce::OutOfTime},
    },
    model::{Conclusion, Outcome, Plan, Status},
    text,
};

/// Diagnoses the investigation's case, which is an application. If the time is up or the user
/// interrupts, the finding is `Undecided`, and has the latest suspect.
pub fn diagnose(
    investigation: &Investigation,
    roles: &DeviceRoles,
    deadline: Instant,
    on_progress: &dyn Fn(&str),
) -> Result<Finding> {
    let mut testbed = Testbed::open(investigation, roles, deadline, on_progress)?;
    let reason = match examine_candidates(&mut testbed, &investigation.case.plan) {
        Ok(finding) => return Ok(finding),
        Err(error) if error.is::<OutOfTime>() => "The time was up; --budget gives more.",
        Err(error) if error.is::<Interrupted>() => "The diagnosis was interrupted.",
        Err(error) => return Err(error),
    };
    let mut finding = Finding::undecided(reason);
    finding.suspect = testbed.latest_suspect;
    Ok(finding)
}
/// Examines the first device on which the application fails, or else each on which it passes.
fn examine_candidates(testbed: &mut Testbed, application: &Plan) -> Result<Finding> {
    let mut passes = Vec::new();
    let mut finding = None;
    for &candidate in &testbed.roles.candidates {
        let outcome = first_runs::run_on(testbed, candidate, application)?;
        if outcome.status.is_failure() {
            testbed.subject = candidate;
            return examine_subject(testbed, application, outcome);
        } else if outcome.status == Status::Pass {
            passes.push((candidate, outcome));
        } else {
            let ending = describe_ending(&outcome);
            let reason = format!("On {} the application {ending}.", testbed.name(candidate));
            finding.get_or_insert(Finding::undecided(reason));
        }
    }

    for (candidate, outcome) in passes {
        testbed.subject = candidate;
        let latest = finding.insert(examine_subject(testbed, application, outcome)?);
        if latest.conclusion != Conclusion::NoFault {
            break;
        }
    }
    Ok(finding.expect("there is a candidate"))
}

fn examine_subject(testbed: &mut Testbed, application: &Plan, outcome: Outcome) -> Result<Finding> {
    let behaviour = first_runs::observe(testbed, application, outcome)?;
    let capture = testbed.with_session(testbed.subject, |session| {
        capturing::capture(session, &behaviour.application, &Selection::default())
    })?;
    testbed.tell(format!(
        "Captured {} and {} of {} launches.",
        text::count(capture.builds.len(), "build"),
        capture.launches.len(),
        capture.launch_count
    ));

    let captured = CapturedApplication {
        behaviour: &behaviour,
        capture: &capture,
    };
    let mut finding = if captured.has_failed() {
        captured.explain_failure(testbed)?
    } else {
        captured.check_success(testbed)?
    };
    if matches!(
        finding.conclusion,
        Conclusion::NoFault | Conclusion::Undecided
    ) {
        let omissions = capture.omissions.iter();
        let sentences = omissions.map(|omission| format!("Not captured: {omission}."));
        finding.evidence.extend(sentences);
    }
    let has_hung = behaviour.first_outcome.status == Status::Hang;
    if has_hung && finding.conclusion == Conclusion::Undecided {
        let advice = "If the application is only slow, raise --budget or give --timeout.";
        finding.evidence.push(advice.to_owned());
    }
    Ok(finding)
}
