//! `devices`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::drivers::Drivers;
use crate::{
    agent::drivers::Device,
    analysis::vendors,
    cli::{Exit, output},
    model::Stack,
};

/// The fields that name a device in JSON Lines.
#[derive(Serialize)]
pub struct Naming {
    device: String,
    driver: String,
    sdk: Option<String>,
}

impl Naming {
    pub fn of(stack: &Stack) -> Self {
        let sdk = vendors::identify(stack).sdk.map(|sdk| sdk.name);
        Self {
            device: stack.device_name.trim().to_owned(),
            driver: stack.driver().to_owned(),
            sdk,
        }
    }
}

#[derive(Args)]
pub struct Devices {
    /// Print JSON Lines, with the whole stack
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drivers: Drivers,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    naming: Naming,
    number: usize,
    icd: String,
    stack: &'a Stack,
}

impl Devices {
    pub fn run(self) -> Result<Exit> {
        let devices = self.drivers.search()?.numbered;
        let lines = devices
            .iter()
            .map(|(number, Device { stack, driver, .. })| Line {
                naming: Naming::of(stack),
                number: *number,
                icd: driver.to_string(),
                stack,
            });
        if self.json {
            lines.into_iter().try_for_each(|line| output::json(&line))?;
            return Ok(Exit::Done);
        }
        let rows = lines.map(
            |Line {
                 naming,
                 number,
                 stack,
                 ..
             }| {
                let kind = stack
                    .device_kind
                    .map(|kind| kind.to_string())
                    .unwrap_or_default();
                let family = vendors::identify(stack).family.name().to_owned();
                [
                    number.to_string(),
                    naming.device,
                    kind,
                    family,
                    naming.driver,
                    naming.sdk.unwrap_or_default(),
                ]
            },
        );
        output::table(["#", "device", "kind", "family", "driver", "sdk"], rows)?;
        Ok(Exit::Done)
    }
}
