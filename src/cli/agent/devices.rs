//! Defines `clmatrix devices`, which lists the OpenCL devices of this machine.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{driver_flags::DriverFlags, wording::DeviceNames};
use crate::{
    agent::running::device_filter::NumberedDevice,
    analysis::vendors,
    cli::{Exit, output},
    model::Stack,
};

const TABLE_HEADING: [&str; 6] = ["#", "device", "kind", "family", "driver", "sdk"];

const EXAMPLES: &str = "\
Examples:
  clmatrix devices                List the devices of every installed driver
  clmatrix devices --icd new.icd  See whether a driver works before you install it";

/// List the OpenCL devices of this machine.
///
/// These are the devices that `clmatrix run` uses with the same flags. To use only one of them, give
/// its number to --device.
///
/// Each driver is loaded in a process of its own. If one crashes, hangs or shows no device, you get
/// a warning, and the others are still listed.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct DevicesCommand {
    /// Print one line of JSON for each device, with all that a run records about its stack.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl DevicesCommand {
    pub fn run(self) -> Result<Exit> {
        let devices = self.drivers.select()?.numbered;
        if self.json {
            for device in &devices {
                output::json(&DeviceLine::new(device))?;
            }
        } else {
            output::table(TABLE_HEADING, devices.iter().map(table_row))?;
        }
        Ok(Exit::Done)
    }
}

fn table_row(NumberedDevice { number, device }: &NumberedDevice) -> [String; 6] {
    let names = DeviceNames::of(&device.stack);
    let kind = match device.stack.device_kind {
        Some(kind) => kind.to_string(),
        None => String::new(),
    };
    let family = vendors::parse_stack(&device.stack).family;
    [
        number.to_string(),
        names.device,
        kind,
        family.name().to_owned(),
        names.driver,
        names.sdk.unwrap_or_default(),
    ]
}

/// One line of `devices --json`.
#[derive(Serialize)]
struct DeviceLine<'a> {
    #[serde(flatten)]
    device_names: DeviceNames,
    number: usize,
    icd: String,
    stack: &'a Stack,
}

impl<'a> DeviceLine<'a> {
    fn new(NumberedDevice { number, device }: &'a NumberedDevice) -> Self {
        Self {
            device_names: DeviceNames::of(&device.stack),
            number: *number,
            icd: device.driver.to_string(),
            stack: &device.stack,
        }
    }
}
