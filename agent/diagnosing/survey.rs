//! Examines all captured launches, and sorts what comes of it.

use std::{mem, ops::RangeInclusive};

use anyhow::Result;
use itertools::Itertools;

use super::{cross_examination::LaunchVerdict, finding::Finding, launches, testbed::Testbed};
use crate::agent::capturing::{Capture, CapturedStep, StepEnd};
use crate::model::Conclusion;

/// A second sample has this many runs of launches. A run is to take in each kernel of a loop.
const RUN_COUNT: u64 = 20;
const RUN_LENGTH: u64 = 10;

#[derive(Default)]
pub struct Survey {
    /// There is at most one for each kernel, in the order of the launches.
    suspicious: Vec<Finding>,
    /// The same holds for these.
    legal: Vec<Finding>,
    /// Each of these sentences tells of a kernel that was not compared.
    gaps: Vec<String>,
    compared_count: usize,
    launch_count: u64,
    /// The launches were compared with the devices of these indices.
    references: Vec<usize>,
}

impl Survey {
    /// Takes at most half of the time, and stops sooner once the driver is found at fault.
    pub fn of_launches(testbed: &mut Testbed, capture: &Capture) -> Result<Self> {
        let mut survey = Self {
            launch_count: capture.launch_count,
            ..Self::default()
        };
        if !capture.launches.is_empty() {
            testbed.tell("Replaying each launch on a reference.");
        }

        let time_at_start = testbed.time_left();
        let mut settled_kernels = Vec::new();
        for step in most_telling_first(&capture.launches) {
            let time_to_keep = match survey.kernels_that_the_driver_gets_wrong().is_empty() {
                true => time_at_start / 2,
                false => time_at_start * 7 / 8,
            };
            if testbed.time_left() < time_to_keep {
                break;
            }
            if settled_kernels.contains(&&step.kernel) {
                continue;
            }

            let verdict = launches::examine(testbed, step)?;
            if matches!(
                verdict,
                LaunchVerdict::Suspicious(_) | LaunchVerdict::NotCompared(_)
            ) {
                settled_kernels.push(&step.kernel);
            }
            survey.add(step, verdict);
        }
        Ok(survey)
    }

    fn add(&mut self, step: &CapturedStep, verdict: LaunchVerdict) {
        let kernel = step.kernel.as_deref();
        match verdict {
            LaunchVerdict::NotCompared(why) => {
                let name = kernel.unwrap_or_default();
                self.gaps
                    .push(format!("The kernel {name} was not compared, since {why}."));
                return;
            }
            LaunchVerdict::Same(reference) => self.references.push(reference),
            LaunchVerdict::Legal(finding) => {
                let suspects = finding.suspect.iter();
                self.references
                    .extend(suspects.map(|suspect| suspect.witnesses[0]));
                if self.legal.iter().all(|known| known.kernel() != kernel) {
                    self.legal.push(finding);
                }
            }
            LaunchVerdict::Suspicious(finding) => self.suspicious.push(finding),
        }
        self.compared_count += 1;
    }

    pub fn kernels_that_the_driver_gets_wrong(&self) -> Vec<String> {
        let wrong = self
            .suspicious
            .iter()
            .filter(|finding| finding.conclusion == Conclusion::Driver);
        wrong
            .filter_map(Finding::kernel)
            .map(String::from)
            .collect()
    }

    /// A valid launch that goes wrong by itself is the driver's fault, whatever other kernels do.
    pub fn take_strongest(&mut self) -> Option<Finding> {
        let findings = mem::take(&mut self.suspicious).into_iter();
        findings.min_by_key(|finding| match finding.conclusion {
            Conclusion::Driver => 0,
            Conclusion::Application => 1,
            Conclusion::Undecided | Conclusion::NoFault => 2,
        })
    }

    /// Oclgrind gets some valid kernels wrong, so its values alone do not count against a pass.
    pub fn set_aside_what_only_oclgrind_disputes(&mut self, testbed: &Testbed) {
        let only_oclgrind = Vec::from_iter(testbed.roles.oclgrind);
        let is_disputed_by_it_alone = |finding: &mut Finding| {
            let witnesses = finding.suspect.as_ref().map(|suspect| &suspect.witnesses);
            finding.conclusion != Conclusion::Application && witnesses == Some(&only_oclgrind)
        };
        for finding in self.suspicious.extract_if(.., is_disputed_by_it_alone) {
            self.references.extend(&only_oclgrind);
            self.gaps.push(format!(
                "But Oclgrind has other results for the kernel {}. It has faults of its own; \
                 to tell which is right, name a driver of another family, as with `--reference-with intel-cpu`.",
                finding.kernel().unwrap_or_default()
            ));
        }
    }

    pub fn has_suspicion(&self) -> bool {
        !self.suspicious.is_empty()
    }

    pub fn legal_differences(&self) -> &[Finding] {
        &self.legal
    }

    /// Says what was compared, and what was not.
    pub fn summary(&self, testbed: &Testbed) -> Vec<String> {
        let references = self.references.iter().copied().unique().collect_vec();
        let mut sentences = vec![match (self.compared_count, self.launch_count) {
            (_, 0) => "It launches no kernel.".to_owned(),
            (0, _) => "No launch was compared with a reference, so only the application's own checks speak.".to_owned(),
            (compared, total) => format!(
                "Launches that were compared with {}: {compared} of {total}.",
                testbed.names(&references)
            ),
        }];
        sentences.extend(self.legal.iter().map(|finding| finding.reason.clone()));
        sentences.extend(self.gaps.iter().cloned());
        sentences
    }
}

/// A launch that failed or never ended comes first. Then each kernel has its turn before any has
/// a second.
pub fn most_telling_first(launches: &[CapturedStep]) -> impl Iterator<Item = &CapturedStep> {
    let failed = launches
        .iter()
        .filter(|step| !matches!(step.end, StepEnd::Succeeded));
    let firsts = launches.iter().unique_by(|step| &step.kernel);
    failed
        .chain(firsts)
        .chain(launches)
        .unique_by(|step| &step.name)
}

/// Returns the numbers of a sample that ends with the last launch. It has all launches if they are few.
pub fn spread_over(launch_count: u64) -> Vec<RangeInclusive<u64>> {
    let run_ends = (1..=RUN_COUNT).map(|run| (launch_count * run).div_ceil(RUN_COUNT));
    run_ends
        .map(|last| last.saturating_sub(RUN_LENGTH) + 1..=last)
        .collect()
}
