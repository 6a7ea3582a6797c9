//! Finds out whose fault it is that a build was refused, or never ended.

use anyhow::Result;
use itertools::Itertools;

use super::{
    finding::{Finding, SourceLine, Suspect},
    testbed::{Testbed, describe_ending},
};
use crate::{
    agent::running::confirm::confirm_alone,
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{Conclusion, Outcome, Plan, Status},
};

/// Another compiler's answer to the same build.
struct Opinion {
    device_index: usize,
    outcome: Outcome,
}

pub fn examine(testbed: &mut Testbed, plan: Plan) -> Result<Finding> {
    let subject = testbed.subject;
    let driver = testbed.subject_name();
    let mut suspect = Suspect {
        kernel: None,
        plan,
        device_index: subject,
        witnesses: Vec::new(),
    };
    testbed.latest_suspect = Some(suspect.clone());
    testbed.tell("Building the program that went wrong, without the application.");

    let outcome = testbed.with_session(subject, |session| {
        Ok(confirm_alone(session, &suspect.plan)?)
    })?;
    let ending = describe_ending(&outcome);
    if outcome.is_skip_for_missing_capability() {
        let need = outcome.message.as_deref().unwrap_or_default();
        let reason = format!("A program asks for more than {driver} offers: it {need}.");
        let finding = Finding::new(Conclusion::Application, reason);
        return Ok(finding
            .about(&suspect)
            .at(first_error_line(&outcome, &suspect)));
    }
    if !outcome.status.is_failure() {
        let reason = format!(
            "A build goes wrong in the application, but by itself it {ending} on {driver}."
        );
        return Ok(Finding::undecided(reason).about(&suspect));
    }

    let mut opinions = Vec::new();
    for device_index in testbed.references() {
        let outcome = testbed.attempt(device_index, &suspect.plan)?;
        if outcome.status == Status::Pass {
            suspect.witnesses.push(device_index);
        }
        opinions.push(Opinion {
            device_index,
            outcome,
        });
    }

    let mut finding = match outcome.status {
        Status::Fail => judge_refusal(testbed, &suspect, &outcome, &opinions),
        Status::Hang if suspect.witnesses.is_empty() => Finding::undecided(format!(
            "The build of a program {ending} on {driver}. \
             Without a reference that builds it, that may be a very large program."
        )),
        _ => Finding::new(
            Conclusion::Driver,
            format!("On {driver}, the build of a program {ending}. No source excuses that."),
        ),
    };
    finding.evidence.push(format!(
        "The build {} twice by itself, each time in a fresh process.",
        if outcome.status == Status::Fail {
            "is refused"
        } else {
            "goes wrong"
        }
    ));
    if !suspect.witnesses.is_empty() {
        let names = testbed.names(&suspect.witnesses);
        finding.evidence.push(format!("It builds on {names}."));
    }
    Ok(finding.about(&suspect))
}

fn first_error_line(outcome: &Outcome, suspect: &Suspect) -> Option<SourceLine> {
    SourceLine::of(diagnostic::errors(outcome).first()?, &suspect.plan.build)
}

fn judge_refusal(
    testbed: &Testbed,
    suspect: &Suspect,
    refusal: &Outcome,
    opinions: &[Opinion],
) -> Finding {
    let driver = testbed.subject_name();
    let errors = diagnostic::errors(refusal);
    for (error, opinion) in errors.iter().cartesian_product(opinions) {
        if objects_to_line(&opinion.outcome, error) {
            let other = testbed.name(opinion.device_index);
            let reason = format!(
                "{driver} refuses a program, and {other} objects to the same line: {}.",
                error.message
            );
            return Finding::new(Conclusion::Application, reason)
                .at(SourceLine::of(error, &suspect.plan.build));
        }
    }

    let error = diagnostic::first_error(refusal).or(refusal.message.clone());
    let refuses = format!("{driver} refuses a program: {}.", error.unwrap_or_default());
    // Clang names the warning's switch when it has made an error of one.
    let is_stricter = errors.iter().any(|error| error.message.contains("[-W"))
        || suspect.plan.build.options.contains("-Werror");
    let accepting_families = suspect
        .witnesses
        .iter()
        .map(|index| testbed.device(*index).family())
        .unique();

    let finding = if is_stricter {
        Finding::undecided(format!(
            "{refuses} That may be a warning that it takes as an error."
        ))
    } else if accepting_families.count() < 2 {
        Finding::undecided(format!(
            "{refuses} Compilers differ in what they let pass, so it takes drivers of two \
             families that build it to blame this one. Name more, as with \
             `--reference-with intel-cpu --reference-with pocl`."
        ))
    } else {
        Finding::new(Conclusion::Driver, refuses)
    };
    finding.at(first_error_line(refusal, suspect))
}

/// A warning counts, since newer compilers refuse what older ones only warn of.
fn objects_to_line(outcome: &Outcome, error: &Diagnostic) -> bool {
    let mut objections = diagnostic::errors(outcome);
    objections.extend(diagnostic::warnings(outcome));
    objections.iter().any(|objection| {
        let is_same_line = objection.file == error.file && objection.line == error.line;
        is_same_line && !objection.names_a_missing_feature()
    })
}
