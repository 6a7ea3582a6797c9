//! The flags that pick drivers and devices.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use itertools::Itertools;

use crate::{
    agent::{
        drivers::Device,
        running::discovery::{self, DiscoveryOptions},
        system::os,
    },
    cli::{options, output},
    opencl_c::source::is_identifier,
};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Drivers")]
pub struct Drivers {
    /// An ICD file or a driver library, in place of the installed drivers
    #[arg(long, value_name = "FILE")]
    pub icd: Vec<PathBuf>,
    /// Only the device with this number in `devices`, of this kind (cpu, gpu), or with this in its name
    #[arg(long, value_name = "TEXT")]
    pub device: Vec<String>,
    /// Set for the driver, and recorded as part of the stack
    #[arg(long, value_name = "KEY=VALUE", value_parser = variable)]
    env: Vec<(String, String)>,
    /// Keeps these results apart from others of the device, as for an overclocked card
    #[arg(long, value_name = "TEXT", value_parser = options::name)]
    label: Option<String>,
    /// The SDK's name and version, in place of what the driver reports
    #[arg(long, value_name = "NAME", value_parser = options::name)]
    sdk: Option<String>,
    /// The name that people know the driver by, such as "Catalyst 10.3"
    #[arg(long, value_name = "NAME", value_parser = options::name)]
    driver_name: Option<String>,
    /// One attempt's deadline, build included [default: 30, or more on a slow or busy machine]
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    pub timeout: Option<f64>,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| is_identifier(name));
    pair.map(|(name, value)| (name.into(), value.into()))
        .ok_or("expected KEY=VALUE")
}

pub struct Found {
    /// The chosen devices, each with its number among all.
    pub numbered: Vec<(usize, Device)>,
    /// The drivers that should have given a device, and gave none.
    pub lost_drivers: Vec<String>,
}

impl Found {
    pub fn devices(&self) -> Vec<Device> {
        self.numbered
            .iter()
            .map(|(_, device)| device.clone())
            .collect()
    }
}

impl Drivers {
    pub fn find(&self) -> Result<Vec<Device>> {
        Ok(self.search()?.devices())
    }

    /// Finds at least one device. Warns of drivers that gave none.
    pub fn search(&self) -> Result<Found> {
        let Self {
            icd: icds,
            env,
            label,
            sdk,
            driver_name,
            timeout,
            ..
        } = self.clone();
        let setup = DiscoveryOptions {
            icds,
            env: env.into_iter().collect(),
            label,
            sdk,
            driver_name,
            timeout,
        };
        let found = discovery::discover(&setup)?;
        found.problems.iter().for_each(output::warning);
        if found.devices.is_empty() {
            bail!("no OpenCL device was found. {}", os::HOW_TO_GET_A_DRIVER);
        }
        let mut all = (1..).zip(found.devices).collect_vec();
        if let Some(text) = self
            .device
            .iter()
            .find(|text| !all.iter().any(|it| is_meant(it, text)))
        {
            let known = all
                .iter()
                .map(|(number, device)| format!("{number}  {device}"))
                .join("\n  ");
            bail!("no device matches `{text}`; there are:\n  {known}");
        }
        all.retain(|it| {
            self.device.is_empty() || self.device.iter().any(|text| is_meant(it, text))
        });
        // Whoever picks devices has got all those that were asked for.
        let lost_drivers = if self.device.is_empty() {
            found.lost_drivers
        } else {
            Vec::new()
        };
        Ok(Found {
            numbered: all,
            lost_drivers,
        })
    }
}

fn is_meant((number, device): &(usize, Device), text: &str) -> bool {
    let (text, stack) = (text.trim().to_lowercase(), &device.stack);
    match text.as_str() {
        "cpu" | "gpu" => stack
            .device_kind
            .is_some_and(|kind| kind.to_string() == text),
        _ if text.len() <= 2 && text.parse::<usize>().is_ok() => text.parse() == Ok(*number),
        _ => [
            &device.to_string(),
            &stack.device_name,
            &stack.platform_name,
        ]
        .iter()
        .any(|name| name.to_lowercase().contains(&text)),
    }
}
