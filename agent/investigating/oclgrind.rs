//! Oclgrind as a watcher for undefined behaviour. It installs no ICD file, so it is looked for here.

use std::path::PathBuf;

use anyhow::Result;

use crate::{
    agent::{
        drivers::Device,
        running::discovery::{self, DiscoveryOptions},
    },
    model::Plan,
};

/// Beside the `oclgrind` program, as its own launcher finds it.
fn library() -> Option<PathBuf> {
    let prefix = which::which("oclgrind")
        .ok()?
        .parent()?
        .parent()?
        .to_owned();
    let name = format!(
        "{}oclgrind-rt-icd{}",
        std::env::consts::DLL_PREFIX,
        std::env::consts::DLL_SUFFIX
    );
    ["lib/oclgrind", "lib", "lib64"]
        .iter()
        .map(|folder| prefix.join(folder).join(&name))
        .find(|it| it.exists())
}

pub fn find() -> Result<Option<Device>> {
    let Some(library) = library() else {
        return Ok(None);
    };
    Ok(discovery::discover(&DiscoveryOptions {
        icds: vec![library],
        ..DiscoveryOptions::default()
    })?
    .devices
    .pop())
}

/// The Plan with races watched, and with `uninitialised` also the use of such values, a check
/// that can itself be wrong or crash. Bad addresses and barriers are always watched.
pub fn watched(plan: &Plan, uninitialised: bool) -> Plan {
    let mut plan = plan.clone();
    let switches = [("OCLGRIND_DATA_RACES", "1"), ("OCLGRIND_MAX_ERRORS", "20")];
    let more = uninitialised.then_some(("OCLGRIND_UNINITIALIZED", "1"));
    plan.env.extend(
        switches
            .into_iter()
            .chain(more)
            .map(|(name, value)| (name.into(), value.into())),
    );
    plan
}
