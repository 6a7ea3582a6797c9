//! Reads the devices from the output of `clinfo` or `clinfo --raw`.
//!
//! `clinfo` first describes all platforms, with their versions. It then names each platform again,
//! in the same order, above the platform's devices.

use std::collections::{HashMap, VecDeque};

use crate::{
    model::{DeviceKind, Stack},
    text::pattern,
};

/// Returns a stack for each device that the output lists.
pub fn parse_stacks(output: &str) -> Vec<Stack> {
    let property = pattern!(
        r"(?ix) ^ (?: \[ [^\]]* \] )? \s* (?: CL_ )?
          (?<key> (?: platform | device | driver ) [\ _] (?: name | version | type ) )
          (?: \s{2,} | \t | :\s ) (?<value> .* )"
    );

    let mut parser = Parser::default();
    for line in output.split(['\n', '\r']) {
        // The section on the NULL platform only repeats devices that are listed above it.
        if line.to_lowercase().starts_with("null platform") {
            break;
        }
        if let Some(found) = property.captures(line) {
            let key = found["key"].to_lowercase().replace('_', " ");
            parser.read_property(&key, found["value"].trim().to_owned());
        }
    }
    parser.stacks
}

#[derive(Default)]
struct Parser {
    /// Two platforms can have one name, so each name has a queue of the versions not yet used.
    versions_by_platform: HashMap<String, VecDeque<String>>,
    platform_name: String,
    /// The version is taken from the queue at the platform's first device.
    platform_version: Option<String>,
    stacks: Vec<Stack>,
}

impl Parser {
    fn read_property(&mut self, key: &str, value: String) {
        match (key, self.stacks.last_mut()) {
            ("platform name", _) => {
                self.platform_name = value;
                self.platform_version = None;
            }
            ("platform version", _) => self.queued_versions().push_back(value),
            ("device name", _) => self.add_device(value),
            ("device version", Some(stack)) => stack.device_version = value,
            ("driver version", Some(stack)) => stack.driver_version = value,
            ("device type", Some(stack)) => stack.device_kind = parse_device_kind(&value),
            _ => {}
        }
    }

    fn add_device(&mut self, device_name: String) {
        if self.platform_version.is_none() {
            let version = self.queued_versions().pop_front().unwrap_or_default();
            self.platform_version = Some(version);
        }

        self.stacks.push(Stack {
            platform_name: self.platform_name.clone(),
            platform_version: self.platform_version.clone().unwrap_or_default(),
            device_name,
            ..Stack::default()
        });
    }

    fn queued_versions(&mut self) -> &mut VecDeque<String> {
        self.versions_by_platform
            .entry(self.platform_name.clone())
            .or_default()
    }
}

/// Returns `None` for a device that says it is both a CPU and a GPU, or neither.
fn parse_device_kind(device_type: &str) -> Option<DeviceKind> {
    let device_type = device_type.to_uppercase();
    match (device_type.contains("CPU"), device_type.contains("GPU")) {
        (true, false) => Some(DeviceKind::Cpu),
        (false, true) => Some(DeviceKind::Gpu),
        _ => None,
    }
}
