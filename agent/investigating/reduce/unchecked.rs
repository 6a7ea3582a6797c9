//! The checks that a reduced case has not been through.

use strum::Display;

use super::{differences, oracle::Watch, scrutiny::Scrutiny};
use crate::model::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum Unchecked {
    #[strum(to_string = "Oclgrind has not run the case, so it may have undefined behaviour")]
    UndefinedBehaviour,
    #[strum(
        to_string = "Oclgrind's check for unset values crashes on the kernel or objects to it, so it may read unset memory"
    )]
    UnsetMemory,
    #[strum(to_string = "Oclgrind computes other values than the reference")]
    ReferenceValues,
    #[strum(to_string = "there was no time to run the case in fresh processes")]
    FreshProcesses,
}

impl Unchecked {
    /// Returns what Oclgrind has not checked in a Plan that it has watched this closely.
    pub(super) fn by_oclgrind(plan: &Plan, watch: Option<Watch>) -> Vec<Self> {
        if !plan.has_steps_to_run() {
            return Vec::new();
        }
        let Some(watch) = watch else {
            return vec![Self::UndefinedBehaviour];
        };

        let mut unchecked = Vec::new();
        if watch.scrutiny < Scrutiny::UnsetValues {
            unchecked.push(Self::UnsetMemory);
        }
        let compares_values = differences::expected_values(plan).next().is_some();
        if compares_values && !watch.has_right_values && differences::has_one_right_answer(plan) {
            unchecked.push(Self::ReferenceValues);
        }
        unchecked
    }
}
