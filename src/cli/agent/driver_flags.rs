//! Defines the flags that pick drivers and devices, and that describe their stacks.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use itertools::Itertools;

use crate::{
    agent::{
        drivers::Device,
        running::{
            device_filter::{SelectedDevices, select_devices},
            discovery::{Discovery, DiscoveryOptions, discover},
        },
    },
    cli::{options, output},
    opencl_c::source::is_identifier,
};

#[derive(Args, Default)]
#[command(next_help_heading = "Drivers")]
pub struct DriverFlags {
    /// Use this driver instead of the installed ones.
    ///
    /// FILE is an ICD file or the driver's library itself, so the driver need not be installed.
    /// Repeat the flag to use several drivers, such as two versions of one.
    #[arg(long = "icd", value_name = "FILE")]
    icds: Vec<PathBuf>,

    /// Use only the devices that match TEXT.
    ///
    /// TEXT is a number from `clmatrix devices`, the word cpu or gpu, or a part of the device's or
    /// the driver's name, in upper or lower case. Repeat the flag to use more devices.
    #[arg(long = "device", value_name = "TEXT")]
    device_filters: Vec<String>,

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
    label: Option<String>,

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

fn parse_variable(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if is_identifier(name) => Ok((name.into(), value.into())),
        _ => Err("expected KEY=VALUE"),
    }
}

impl DriverFlags {
    /// Returns the flags as they are when only `--icd` is given.
    pub fn for_icd(icd: PathBuf) -> Self {
        Self {
            icds: vec![icd],
            ..Self::default()
        }
    }

    /// Returns the flags for other drivers under the same variables. No ICD means the installed ones.
    pub fn for_other_icds(&self, icds: Vec<PathBuf>) -> Self {
        Self {
            icds,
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
            anyhow!("pick one device with --icd or --device: {names}")
        })
    }
}
