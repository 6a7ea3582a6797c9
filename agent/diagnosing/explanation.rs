//! Decides in which order the causes are looked for, and which one stands.

use anyhow::Result;

use super::{
    builds,
    finding::Finding,
    first_runs::Behaviour,
    printing,
    proof::{self, Proof},
    survey::{self, Survey},
    testbed::{Testbed, describe_ending},
    unexplained::{self, HiddenProblem},
};
use crate::{
    agent::{
        capturing::{self, Capture, Selection, StepEnd},
        interrupt::Interrupted,
        investigating::reduce::OutOfTime,
    },
    model::{Conclusion, Status},
};

pub struct CapturedApplication<'a> {
    pub behaviour: &'a Behaviour,
    pub capture: &'a Capture,
}

impl CapturedApplication<'_> {
    pub fn has_failed(&self) -> bool {
        self.behaviour.first_outcome.status.is_failure() || self.capture.outcome.status.is_failure()
    }

    /// A cure proves something only if the application fails without it, also while it is captured.
    fn can_show_a_cure(&self) -> bool {
        self.behaviour.fails_reliably && self.capture.outcome.status.is_failure()
    }

    /// Many applications do not check their results, so one that passes may be broken all the same.
    pub fn check_success(&self, testbed: &mut Testbed) -> Result<Finding> {
        let mut survey = Survey::of_launches(testbed, self.capture)?;
        survey.set_aside_what_only_oclgrind_disputes(testbed);
        if let Some(mut finding) = survey.take_strongest() {
            let unnoticed = "The application itself notices nothing, and passes.";
            finding.evidence.push(unnoticed.to_owned());
            return Ok(without_proof(testbed, finding));
        }
        let problems = unexplained::find_undefined_behaviour(testbed, self.capture)?;
        if let Some(problem) = problems.iter().find(|problem| problem.is_stray_write()) {
            return Ok(problem.blame());
        }

        let reason = format!("The application passes on {}.", testbed.subject_name());
        let mut finding = Finding::new(Conclusion::NoFault, reason);
        finding.evidence = survey.summary(testbed);
        finding
            .evidence
            .extend(problems.iter().map(HiddenProblem::remark));
        Ok(finding)
    }

    pub fn explain_failure(&self, testbed: &mut Testbed) -> Result<Finding> {
        let of_builds = match self.examine_builds(testbed)? {
            Some(finding) if finding.conclusion == Conclusion::Driver => {
                return self.with_workaround(testbed, finding);
            }
            other => other,
        };

        let mut survey = Survey::of_launches(testbed, self.capture)?;
        if !survey.has_suspicion() && of_builds.is_none() && self.may_have_missed_the_launch() {
            survey = self.survey_more_launches(testbed)?;
        }
        let wrong_kernels = survey.kernels_that_the_driver_gets_wrong();
        match survey.take_strongest() {
            Some(finding) if finding.conclusion == Conclusion::Driver => {
                let finding = self.prove(testbed, finding, &wrong_kernels)?;
                self.with_workaround(testbed, finding)
            }
            Some(finding) => Ok(finding),
            None => match of_builds {
                Some(finding) => Ok(finding),
                None => self.explain_otherwise(testbed, survey),
            },
        }
    }

    fn may_have_missed_the_launch(&self) -> bool {
        let has_left_some_out = (self.capture.launches.len() as u64) < self.capture.launch_count;
        has_left_some_out && self.can_show_a_cure() && self.behaviour.passing_reference.is_some()
    }

    /// The usual sample leans towards the first launches, so this one starts from the last.
    fn survey_more_launches(&self, testbed: &mut Testbed) -> Result<Survey> {
        testbed.tell("Capturing more launches.");
        let selection = Selection {
            launches: survey::spread_over(self.capture.launch_count),
            ..Selection::default()
        };
        let mut capture = testbed.with_session(testbed.subject, |session| {
            capturing::capture(session, &self.behaviour.application, &selection)
        })?;
        capture.launches.reverse();
        Survey::of_launches(testbed, &capture)
    }

    /// An application may try builds that it expects to fail, so the last is looked at first.
    fn examine_builds(&self, testbed: &mut Testbed) -> Result<Option<Finding>> {
        let mut first_finding = None;
        for build in self.capture.builds.iter().rev() {
            if matches!(build.end, StepEnd::Succeeded) {
                continue;
            }
            let finding = builds::examine(testbed, build.plan()?)?;
            if finding.conclusion == Conclusion::Driver {
                return Ok(Some(finding));
            }
            first_finding.get_or_insert(finding);
        }
        Ok(first_finding)
    }

    fn prove(
        &self,
        testbed: &mut Testbed,
        mut finding: Finding,
        kernels: &[String],
    ) -> Result<Finding> {
        if !self.can_show_a_cure() {
            let unsteady =
                "The application does not fail every time, so this may not be the cause.";
            finding.evidence.push(unsteady.to_owned());
            return Ok(without_proof(testbed, finding));
        }

        let suspect = finding
            .suspect
            .as_ref()
            .expect("a wrong launch is a suspect");
        // Printed output cannot be put in.
        if printing::expects_output(&suspect.plan) {
            return Ok(without_proof(testbed, finding));
        }
        let reference = suspect.witnesses[0];
        let with_output = format!(
            "With the output of {} put in for {}",
            testbed.name(reference),
            kernels.join(" and ")
        );
        match proof::substitute(testbed, &self.behaviour.application, kernels, reference)? {
            Proof::Cured => {
                let driver = testbed.subject_name();
                let cured = format!("{with_output}, the application passes on {driver}.");
                finding.evidence.push(cured);
                Ok(finding)
            }
            Proof::StillFails => {
                let uncured = format!(
                    "{with_output}, the application still fails, so it has another cause too."
                );
                finding.evidence.push(uncured);
                Ok(without_proof(testbed, finding))
            }
            Proof::NotMade => {
                let unproven = "The reference's output could not be put in for every launch.";
                finding.evidence.push(unproven.to_owned());
                Ok(without_proof(testbed, finding))
            }
        }
    }

    fn with_workaround(&self, testbed: &mut Testbed, mut finding: Finding) -> Result<Finding> {
        let Some(suspect) = &finding.suspect else {
            return Ok(finding);
        };
        if finding.conclusion != Conclusion::Driver || !self.behaviour.fails_reliably {
            return Ok(finding);
        }
        match proof::find_workaround(testbed, &self.behaviour.application, suspect) {
            Ok(workaround) => finding.workaround = workaround,
            // The finding stands without one.
            Err(error) if error.is::<OutOfTime>() || error.is::<Interrupted>() => {}
            Err(error) => return Err(error),
        }
        Ok(finding)
    }

    fn explain_otherwise(&self, testbed: &mut Testbed, survey: Survey) -> Result<Finding> {
        let application = &self.behaviour.application;
        // If the reference passes with the same results of every launch, no race has changed them.
        let has_other_cause = self.behaviour.passing_reference.is_some() && self.can_show_a_cure();
        let problems = unexplained::find_undefined_behaviour(testbed, self.capture)?;
        let may_be_cause = |problem: &&HiddenProblem| problem.is_stray_write() || !has_other_cause;
        if let Some(problem) = problems.iter().find(may_be_cause) {
            return Ok(problem.blame());
        }
        if let Some(finding) = unexplained::find_read_of_unset_variable(testbed, self.capture)? {
            return Ok(finding);
        }
        let has_ended = self.behaviour.first_outcome.status != Status::Hang;
        if has_ended && self.behaviour.fails_reliably {
            let unset = unexplained::find_read_of_unset_buffer(testbed, application, self.capture)?;
            if let Some(finding) = unset {
                return Ok(finding);
            }
        }

        if self.can_show_a_cure() && has_ended {
            for finding in survey.legal_differences() {
                let suspect = finding.suspect.as_ref().expect("a launch is a suspect");
                let kernels = Vec::from_iter(suspect.kernel.clone());
                let proof =
                    proof::substitute(testbed, application, &kernels, suspect.witnesses[0])?;
                if let Proof::Cured = proof {
                    let cured = "With the reference's output put in for it, the application passes. \
                                 So the application may expect more than OpenCL promises.";
                    let mut finding = finding.clone();
                    finding.evidence.push(cured.to_owned());
                    return Ok(finding);
                }
            }
        }

        let mut finding = Finding::undecided(self.describe_unexplained_failure(testbed));
        finding.evidence = survey.summary(testbed);
        finding
            .evidence
            .extend(problems.iter().map(HiddenProblem::remark));
        finding.last_calls = self.capture.last_calls.clone();
        Ok(finding)
    }

    fn describe_unexplained_failure(&self, testbed: &Testbed) -> String {
        let driver = testbed.subject_name();
        let outcome = match self.behaviour.first_outcome.status {
            Status::Pass => &self.capture.outcome,
            _ => &self.behaviour.first_outcome,
        };
        let ending = describe_ending(outcome);
        let hint = if !self.behaviour.fails_reliably {
            "It does not fail every time.".to_owned()
        } else if !self.capture.outcome.status.is_failure() {
            "It passes once each launch is waited for, so look for a missing event or clFinish."
                .to_owned()
        } else if let Some(reference) = self.behaviour.passing_reference {
            let reference = testbed.name(reference);
            format!(
                "It passes on {reference}, so look at any launch that was not compared, and at its other OpenCL calls."
            )
        } else {
            "No other driver was seen to pass it, so the mistake may be in its host code."
                .to_owned()
        };
        format!(
            "On {driver} the application {ending}, and no build or launch explains that. {hint}"
        )
    }
}

/// Unless the application was cured, one driver's word against another's is not enough.
fn without_proof(testbed: &Testbed, mut finding: Finding) -> Finding {
    let Some(suspect) = &finding.suspect else {
        return finding;
    };
    if finding.conclusion == Conclusion::Driver && suspect.witnesses.len() < 2 {
        finding.conclusion = Conclusion::Undecided;
        finding.reason = format!(
            "{} disagrees with {} on {}. It takes a third driver to tell which is wrong; name one, as with `--reference-with intel-cpu`.",
            testbed.subject_name(),
            testbed.names(&suspect.witnesses),
            suspect.name()
        );
    }
    finding
}
