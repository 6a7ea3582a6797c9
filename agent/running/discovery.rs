//! Finds the devices of each driver. A worker loads the driver, since even that may crash or hang.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, thread};

use anyhow::Result;
use itertools::Itertools;

use super::{deadline::Deadline, process::Worker, supervisor::supervise};
use crate::{
    agent::{
        drivers::{Device, Driver, conditions, installed::InstalledDriver, switches},
        interrupt::Interrupted,
        judging::Ending,
        protocol::{DeviceList, ListedDevice, Request},
        system::{self, os, procfs},
    },
    analysis::vendors,
    model::Stack,
};

/// Which drivers to load, and what the user adds to their stacks.
#[derive(Clone, Default)]
pub struct DiscoveryOptions {
    /// These are ICD files or libraries.
    pub icds: Vec<PathBuf>,
    /// clmatrix has installed these. With none of either kind, the system's drivers are loaded.
    pub installed: Vec<Arc<InstalledDriver>>,
    pub variables: BTreeMap<String, String>,
    pub label: Option<String>,
    pub sdk: Option<String>,
    pub driver_name: Option<String>,
    /// This is the value of `--timeout`, in seconds.
    pub timeout: Option<f64>,
}

impl DiscoveryOptions {
    fn names_drivers(&self) -> bool {
        !self.icds.is_empty() || !self.installed.is_empty()
    }
}

#[derive(Default)]
pub struct Discovery {
    pub devices: Vec<Device>,
    /// These say why a driver gave no device, or not all of its devices.
    pub warnings: Vec<String>,
    /// These drivers gave no device, and either reported an error or were named by the user.
    pub failed_drivers: Vec<String>,
}

pub fn discover(options: &DiscoveryOptions) -> Result<Discovery> {
    let mut discovery = Discovery::default();
    let drivers = find_drivers(options, &mut discovery.warnings)?;
    let drivers = drivers
        .iter()
        .unique_by(|driver| driver.library_for_agent())
        .collect_vec();

    let mut stacks_of_earlier_drivers = Vec::new();
    for loaded in load_in_parallel(&drivers, options)? {
        // One library can be installed under two names.
        let stacks = loaded.essential_stacks();
        let is_duplicate = !stacks.is_empty() && stacks_of_earlier_drivers.contains(&stacks);
        if is_duplicate && !options.names_drivers() {
            continue;
        }
        stacks_of_earlier_drivers.push(stacks);
        discovery.add(loaded, options);
    }
    Ok(discovery)
}

impl Discovery {
    fn add(&mut self, loaded: LoadedDriver, options: &DiscoveryOptions) {
        let LoadedDriver {
            driver,
            device_list,
            mapped_files,
        } = loaded;

        for problem in problems_in(&device_list) {
            self.warnings.push(format!("{driver}: {problem}"));
        }

        let should_have_devices = options.names_drivers() || !device_list.errors.is_empty();
        if should_have_devices && device_list.devices.is_empty() {
            self.failed_drivers.push(driver.to_string());
        }

        for listed in device_list.devices {
            let device = complete_device(listed, driver, &mapped_files, options);
            self.devices.push(device);
        }
    }
}

/// An unusable driver is an error if the user named it, and a warning if it is merely installed.
fn find_drivers(options: &DiscoveryOptions, warnings: &mut Vec<String>) -> Result<Vec<Driver>> {
    if options.names_drivers() {
        let named = options.icds.iter().map(|icd| Driver::named(icd));
        let installed = options.installed.iter().cloned().map(Driver::installed);
        return named.chain(installed.map(Ok)).collect();
    }
    let Some(installed) = os::installed_drivers() else {
        return Ok(vec![Driver::built_in()]);
    };

    let mut drivers = Vec::new();
    for icd in &installed {
        match Driver::named(icd) {
            Ok(driver) => drivers.push(driver),
            Err(error) => warnings.push(format!("{error:#}")),
        }
    }
    Ok(drivers)
}

/// What a worker shows of a driver once it has loaded it.
struct LoadedDriver<'a> {
    driver: &'a Driver,
    device_list: DeviceList,
    /// These files are in the worker's memory.
    mapped_files: Vec<PathBuf>,
}

impl<'a> LoadedDriver<'a> {
    fn failed(driver: &'a Driver, error: String) -> Self {
        Self {
            driver,
            device_list: DeviceList {
                errors: vec![error],
                ..DeviceList::default()
            },
            mapped_files: Vec::new(),
        }
    }

    fn essential_stacks(&self) -> Vec<Stack> {
        let devices = self.device_list.devices.iter();
        devices.map(|device| device.stack.identity()).collect()
    }
}

fn load_in_parallel<'a>(
    drivers: &[&'a Driver],
    options: &DiscoveryOptions,
) -> Result<Vec<LoadedDriver<'a>>, Interrupted> {
    thread::scope(|scope| {
        let threads = drivers
            .iter()
            .map(|driver| scope.spawn(|| load(driver, options)))
            .collect_vec();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("listing devices does not panic"))
            .collect()
    })
}

fn load<'a>(
    driver: &'a Driver,
    options: &DiscoveryOptions,
) -> Result<LoadedDriver<'a>, Interrupted> {
    let mut worker = match Worker::start(driver, &options.variables, None) {
        Ok(worker) => worker,
        Err(error) => {
            let error = format!("cannot start a worker: {error}");
            return Ok(LoadedDriver::failed(driver, error));
        }
    };

    let deadline = Deadline::for_setup(options.timeout);
    let response = supervise(&mut worker, &Request::List, deadline, None)?;
    let Some(device_list) = response.transcript.device_list else {
        let error = match response.ending {
            Ending::Died(death) => {
                format!("it crashed ({}) while listing its devices", death.cause)
            }
            _ => format!("it hung for {:?} while listing its devices", deadline.limit),
        };
        return Ok(LoadedDriver::failed(driver, error));
    };

    let mapped_files = procfs::mapped_files(worker.pid());
    Ok(LoadedDriver {
        driver,
        device_list,
        mapped_files: mapped_files
            .iter()
            .map(|file| driver.path_for_agent(file))
            .collect(),
    })
}

fn problems_in(list: &DeviceList) -> Vec<String> {
    let mut problems = list.errors.clone();
    for platform in &list.empty_platforms {
        problems.push(match platform.as_str() {
            "rusticl" => {
                "rusticl shows no device until RUSTICL_ENABLE names a driver, such as llvmpipe"
                    .into()
            }
            name => format!("the platform {name} has no device"),
        });
    }

    if problems.is_empty() && list.devices.is_empty() {
        problems.push(
            "the loader finds no platform in it; is its library missing, or for other hardware?"
                .into(),
        );
    }
    problems
}

/// Adds what the system and the user know about the stack to what the driver has reported.
fn complete_device(
    listed: ListedDevice,
    driver: &Driver,
    mapped_files: &[PathBuf],
    options: &DiscoveryOptions,
) -> Device {
    let stack = system::complete_stack(listed.stack, listed.pci_address.as_deref());
    let family = vendors::parse_stack(&stack).family;

    let mut variables = switches::inherited_variables(family);
    variables.extend(options.variables.clone());
    let conditions = conditions::observe(driver, family, mapped_files, &variables);

    Device {
        driver: driver.clone(),
        index: listed.index,
        stack: Stack {
            env: variables,
            conditions: Some(conditions),
            label: options.label.clone(),
            sdk: options.sdk.clone(),
            driver_name: options.driver_name.clone(),
            packages: driver.packages(),
            ..stack
        },
        capabilities: listed.capabilities,
        pci_address: listed.pci_address,
    }
}
