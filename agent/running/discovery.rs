//! Finds the devices of each driver, in a process of its own.

use std::{collections::BTreeMap, path::PathBuf, thread};

use anyhow::Result;
use itertools::Itertools;

use super::{deadline::Deadline, process::Worker, supervise};
use crate::{
    agent::{
        drivers::{Device, Driver, conditions, switches},
        interrupt::Interrupted,
        judging::Ending,
        protocol::{DeviceList, ListedDevice, Request},
        system::{self, os},
    },
    analysis::vendors::{self},
    model::Stack,
};

/// The seconds that a driver has to list its devices, unless `--timeout` gives it more.
const LISTING: f64 = 10.0;

/// Which drivers to use, and what the user says about them.
#[derive(Clone, Default)]
pub struct DiscoveryOptions {
    /// None means every installed one.
    pub icds: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub label: Option<String>,
    pub sdk: Option<String>,
    pub driver_name: Option<String>,
    pub timeout: Option<f64>,
}

#[derive(Default)]
pub struct Discovery {
    pub devices: Vec<Device>,
    /// About the drivers that gave no device, or not all of them.
    pub problems: Vec<String>,
    /// Those that gave no device, although they were asked for by name or they failed.
    pub lost_drivers: Vec<String>,
}

pub fn discover(setup: &DiscoveryOptions) -> Result<Discovery> {
    let mut found = Discovery::default();
    let drivers: Vec<Driver> = if !setup.icds.is_empty() {
        setup
            .icds
            .iter()
            .map(|name| Driver::named(name))
            .try_collect()?
    } else if let Some(installed) = os::installed_drivers() {
        let (drivers, errors): (_, Vec<_>) = installed
            .iter()
            .map(|name| Driver::named(name))
            .partition_result();
        found
            .problems
            .extend(errors.iter().map(|error| format!("{error:#}")));
        drivers
    } else {
        vec![Driver::built_in()]
    };
    let drivers = drivers
        .iter()
        .unique_by(|driver| driver.library())
        .collect_vec();
    let listings: Vec<_> = thread::scope(|scope| {
        let lists = drivers
            .iter()
            .map(|driver| scope.spawn(|| list(driver, setup)))
            .collect_vec();
        lists
            .into_iter()
            .map(|list| list.join().expect("listing does not panic"))
            .try_collect()
    })?;
    let mut seen = Vec::new();
    for (driver, Loaded { listing, mapped }) in drivers.into_iter().zip(listings) {
        // One library can be installed under two names.
        let stacks = listing
            .devices
            .iter()
            .map(|it| it.stack.essentials())
            .collect_vec();
        if setup.icds.is_empty() && !stacks.is_empty() && seen.contains(&stacks) {
            continue;
        }
        seen.push(stacks);
        found
            .problems
            .extend(problems(&listing).map(|problem| format!("{driver}: {problem}")));
        if listing.devices.is_empty() && (!setup.icds.is_empty() || !listing.errors.is_empty()) {
            found.lost_drivers.push(driver.to_string());
        }
        let devices = listing
            .devices
            .into_iter()
            .map(|it| device(driver, it, &mapped, setup));
        found.devices.extend(devices);
    }
    Ok(found)
}

/// What a worker shows of a driver once it has loaded it.
struct Loaded {
    listing: DeviceList,
    /// The files in the worker's memory.
    mapped: Vec<PathBuf>,
}

fn list(driver: &Driver, setup: &DiscoveryOptions) -> Result<Loaded, Interrupted> {
    let failed = |why: String| {
        let listing = DeviceList {
            errors: vec![why],
            ..DeviceList::default()
        };
        Ok(Loaded {
            listing,
            mapped: Vec::new(),
        })
    };
    let mut worker = match Worker::start(driver, &setup.env, None) {
        Ok(worker) => worker,
        Err(error) => return failed(format!("cannot start a worker: {error}")),
    };
    let deadline = Deadline::of_setup(setup.timeout, LISTING);
    let (ending, heard) = supervise::follow(&mut worker, &Request::List, deadline)?;
    match (heard.listing, ending) {
        (Some(listing), _) => Ok(Loaded {
            listing,
            mapped: conditions::mapped_files(worker.pid()),
        }),
        (_, Ending::Died(death)) => failed(format!(
            "it crashed ({}) while listing its devices",
            death.cause
        )),
        _ => failed(format!(
            "it hung for {:?} while listing its devices",
            deadline.limit
        )),
    }
}

fn problems(listing: &DeviceList) -> impl Iterator<Item = String> {
    let DeviceList {
        devices,
        empty,
        errors,
    } = listing;
    let unloaded = (devices.is_empty() && empty.is_empty() && errors.is_empty()).then(|| {
        "the loader finds no platform in it; is its library missing, or for other hardware?".into()
    });
    let empty = empty.iter().map(|platform| match platform.as_str() {
        "rusticl" => {
            "rusticl shows no device until RUSTICL_ENABLE names a driver, such as llvmpipe".into()
        }
        name => format!("the platform {name} has no device"),
    });
    errors.iter().cloned().chain(empty).chain(unloaded)
}

fn device(
    driver: &Driver,
    listed: ListedDevice,
    mapped: &[PathBuf],
    setup: &DiscoveryOptions,
) -> Device {
    let ListedDevice {
        place,
        stack,
        capabilities,
        pci_address,
    } = listed;
    let DiscoveryOptions {
        env,
        label,
        sdk,
        driver_name,
        ..
    } = setup.clone();
    let stack = system::complete(stack, pci_address.as_deref());
    let family = vendors::identify(&stack).family;
    let env = switches::inherited(family).into_iter().chain(env).collect();
    let conditions = Some(conditions::observe(driver, family, mapped, &env));
    let stack = Stack {
        env,
        conditions,
        label,
        sdk,
        driver_name,
        ..stack
    };
    Device {
        driver: driver.clone(),
        place,
        stack,
        capabilities,
        pci_address,
    }
}
