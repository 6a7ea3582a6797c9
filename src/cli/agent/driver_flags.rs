//! Defines the flags that pick drivers and devices, and that describe their stacks.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use itertools::Itertools;

use super::install_display;
use crate::{
    agent::{
        drivers::{Device, release::ReleaseName},
        running::{
            device_filter::{SelectedDevices, select_devices},
            discovery::{Discovery, DiscoveryOptions, discover},
        },
    },
    cli::{options, output},
    opencl_c::source::is_identifier,
};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Drivers")]
pub struct DriverFlags {
    /// Use this driver instead of the installed ones.
    ///
    /// FILE is an ICD file or the driver's library itself, so the driver need not be installed.
    /// Repeat the flag to use several drivers, such as two versions of one.
    #[arg(long = "icd", value_name = "FILE")]
    icds: Vec<PathBuf>,

    /// Use this version of a driver instead of the system's, such as pocl@7.1 or rusticl@latest.
    ///
    /// It is downloaded into your own folder if it is not there yet. `clmatrix drivers list` shows
    /// the versions. Repeat the flag to use several.
    #[arg(long = "with", value_name = "FAMILY@VERSION")]
    releases: Vec<ReleaseName>,

    /// Use only the devices that match TEXT.
    ///
    /// TEXT is a number from `clmatrix devices`, the word cpu or gpu, or a part of the device's or
    /// the driver's name, in upper or lower case. Repeat the flag to use more devices.
    #[arg(long = "device", value_name = "TEXT")]
    pub device_filters: Vec<String>,

    /// Set an environment variable for the driver.
    ///
    /// The variable is recorded as part of the stack, and only results with the same variables are
    /// compared. Repeat the flag to set several.
    #[arg(long = "env", value_name = "KEY=VALUE", value_parser = parse_variable)]
    variables: Vec<(String, String)>,

    /// Keep these results apart from the device's others.
    ///
    /// Only results with the same label are compared. Use one for a difference that clmatrix cannot
    /// see, as in --label overclocked.
    #[arg(long, value_name = "TEXT", value_parser = options::parse_name)]
    pub label: Option<String>,

    /// Record this name and version of the SDK, instead of what the driver reports.
    #[arg(long, value_name = "NAME", value_parser = options::parse_name)]
    sdk: Option<String>,

    /// Record the name that people know the driver by, such as "Catalyst 10.3".
    #[arg(long, value_name = "NAME", value_parser = options::parse_name)]
    driver_name: Option<String>,

    /// Call a case a hang if the driver takes longer than this [default: 30, or 300 for a command].
    ///
    /// The limit is for one attempt, with its build. Without this flag, a case may set a timeout of
    /// its own, and a slow machine gets more time. On Linux, time spent waiting for a busy processor
    /// does not count.
    #[arg(long, value_name = "SECONDS", value_parser = options::parse_seconds)]
    pub timeout: Option<f64>,
}

/// One driver that the user has named.
#[derive(Clone)]
pub enum DriverChoice {
    Icd(PathBuf),
    Release(ReleaseName),
}

impl DriverChoice {
    pub fn all_of<'a>(
        icds: impl IntoIterator<Item = &'a PathBuf>,
        releases: impl IntoIterator<Item = &'a ReleaseName>,
    ) -> Vec<Self> {
        let icds = icds.into_iter().cloned().map(Self::Icd);
        icds.chain(releases.into_iter().cloned().map(Self::Release))
            .collect()
    }
}

fn parse_variable(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if is_identifier(name) => Ok((name.into(), value.into())),
        _ => Err("expected KEY=VALUE"),
    }
}

impl DriverFlags {
    /// Returns these flags for one other driver.
    pub fn for_driver(&self, choice: DriverChoice) -> Self {
        let mut flags = self.clone();
        (flags.icds, flags.releases) = match choice {
            DriverChoice::Icd(icd) => (vec![icd], Vec::new()),
            DriverChoice::Release(name) => (Vec::new(), vec![name]),
        };
        flags
    }

    /// Returns the flags for all devices of the system's drivers, under the same variables.
    pub fn only_variables(&self) -> Self {
        Self {
            variables: self.variables.clone(),
            ..Self::default()
        }
    }

    pub fn variables(&self) -> BTreeMap<String, String> {
        self.variables.iter().cloned().collect()
    }

    /// Loads the drivers, which need not give any device.
    pub fn discover(&self) -> Result<Discovery> {
        self.discover_with_variables(BTreeMap::new())
    }

    fn discover_with_variables(
        &self,
        mut variables: BTreeMap<String, String>,
    ) -> Result<Discovery> {
        variables.extend(self.variables());
        discover(&DiscoveryOptions {
            icds: self.icds.clone(),
            installed: install_display::obtain_all(&self.releases)?,
            variables,
            label: self.label.clone(),
            sdk: self.sdk.clone(),
            driver_name: self.driver_name.clone(),
            timeout: self.timeout,
        })
    }

    /// Finds at least one device, and warns about drivers that gave none.
    pub fn select(&self) -> Result<SelectedDevices> {
        self.select_with_variables(BTreeMap::new())
    }

    /// Does the same with more variables for the drivers. Those of `--env` override them.
    pub fn select_with_variables(
        &self,
        variables: BTreeMap<String, String>,
    ) -> Result<SelectedDevices> {
        let discovery = self.discover_with_variables(variables)?;
        for warning in &discovery.warnings {
            output::warning(warning);
        }
        select_devices(discovery, &self.device_filters)
    }

    /// Does the same as [`Self::select`], and returns only the devices.
    pub fn devices(&self) -> Result<Vec<Device>> {
        Ok(self.select()?.devices())
    }

    /// Does the same for a command that works on one device, and fails if there are several.
    pub fn only_device(&self) -> Result<Device> {
        let candidates = self.devices()?.into_iter();
        candidates.exactly_one().map_err(|candidates| {
            let names = candidates.format("; ");
            anyhow!("pick one device with --icd, --with or --device: {names}")
        })
    }
}
