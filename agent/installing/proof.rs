//! Proves a new driver with the trivial kernel.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;

use crate::agent::{
    drivers::installed::InstalledDriver,
    running::{
        deadline::Deadline,
        discovery::{DiscoveryOptions, discover},
        health::DeviceHealth,
        ready_worker::{ReadyWorker, Startup},
    },
};

/// Returns why the driver cannot be used, if none of its devices runs the kernel.
pub fn find_flaw(driver: InstalledDriver) -> Result<Option<String>> {
    let discovery = discover(&DiscoveryOptions {
        installed: vec![Arc::new(driver)],
        ..DiscoveryOptions::default()
    })?;

    let mut flaws = discovery.warnings;
    for device in &discovery.devices {
        let health = DeviceHealth::default();
        let deadline = Deadline::for_setup(None);
        match ReadyWorker::start(device, &health, &BTreeMap::new(), None, deadline, None)? {
            Startup::Ready(_) => return Ok(None),
            Startup::Failed(outcome) => flaws.extend(outcome.message),
        }
    }
    Ok(Some(flaws.join("; ")))
}
