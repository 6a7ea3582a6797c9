//! Finds the [`Conditions`] under which a driver runs on this machine.
//!
//! Each difference in the conditions makes another column of the matrix. So nothing is recorded
//! that differs from job to job, or between two machines with the same packages.

mod files;
mod fingerprint;
mod late_files;
mod layers;
mod redact;
mod variables;

use std::{collections::BTreeMap, env, path::PathBuf};

use super::driver::Driver;
use crate::{agent::system::os, analysis::vendors::Family, model::Conditions};

/// `mapped_files` are those of a worker that has loaded the driver. `stack_env` holds the variables
/// that are already part of the stack, and so are not recorded as conditions.
pub fn observe(
    driver: &Driver,
    family: Family,
    mapped_files: &[PathBuf],
    stack_env: &BTreeMap<String, String>,
) -> Conditions {
    Conditions {
        layers: layers::in_use(stack_env, mapped_files),
        files: files::fingerprints(family, driver.library_for_agent().as_deref(), mapped_files),
        ..settings(family, stack_env)
    }
}

/// Returns the conditions that are known without loading a driver: the limits and the variables.
pub fn settings(family: Family, stack_env: &BTreeMap<String, String>) -> Conditions {
    let inherited = agent_variables().filter(|(name, _)| !stack_env.contains_key(name));
    Conditions {
        limits: os::process_limits(),
        variables: variables::worth_recording(family, inherited),
        ..Conditions::default()
    }
}

/// Returns the agent's own environment. Unlike `env::vars`, it does not panic on invalid Unicode.
fn agent_variables() -> impl Iterator<Item = (String, String)> {
    env::vars_os().map(|(name, value)| {
        let name = name.to_string_lossy().into_owned();
        let value = value.to_string_lossy().into_owned();
        (name, value)
    })
}
