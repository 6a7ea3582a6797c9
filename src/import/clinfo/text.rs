//! Reads the output of `clinfo`, of `clinfo --raw`, and of AMD's program of the same name.
//!
//! Each first describes all platforms, with their versions. It then names each platform again, in
//! the same order, above the platform's devices.

use std::collections::{HashMap, VecDeque};

use super::device_type::parse_device_kind;
use crate::{
    model::{DeviceKind, Stack},
    text::{pattern, unquoted},
};

pub fn parse_stacks(output: &str) -> Vec<Stack> {
    // A forum may turn the padding after a key into one space.
    let property = pattern!(
        r"(?ix) ^ (?: \[ [^\]]* \] )? \s* (?: CL_ )?
          (?<key> (?: platform | device | driver ) [\ _] (?: name | version | type ) )
          (?<colon> : )? \s (?<value> .* )"
    );
    let amd_property = pattern!(r"^(?<key>Name|Version):\s(?<value>.*)");

    let mut parser = Parser::default();
    for line in output.split(['\n', '\r']).map(unquoted) {
        // The section on the NULL platform only repeats devices that are listed above it.
        if line.to_lowercase().starts_with("null platform") {
            break;
        }
        if let Some(found) = property.captures(line) {
            let key = found["key"].to_lowercase().replace('_', " ");
            let value = found["value"].trim().to_owned();
            let is_amd_layout =
                found.name("colon").is_some() && value.starts_with("CL_DEVICE_TYPE");
            if is_amd_layout {
                parser.amd_device = Some(AmdDevice {
                    kind: parse_device_kind(&value),
                    is_named: false,
                });
            } else {
                parser.read_property(&key, value);
            }
        } else if let Some(found) = amd_property.captures(line) {
            parser.read_amd_property(&found["key"], found["value"].trim().to_owned());
        }
    }
    parser.stacks
}

/// AMD's program begins a device with its type, and names it near the end.
struct AmdDevice {
    kind: Option<DeviceKind>,
    is_named: bool,
}

#[derive(Default)]
struct Parser {
    /// Two platforms can have one name, so each name has a queue of the versions not yet used.
    versions_by_platform: HashMap<String, VecDeque<String>>,
    platform_name: String,
    /// The version is taken from the queue at the platform's first device.
    platform_version: Option<String>,
    /// AMD's program prints a platform's version above its name.
    versions_come_first: bool,
    early_version: Option<String>,
    amd_device: Option<AmdDevice>,
    stacks: Vec<Stack>,
}

impl Parser {
    fn read_property(&mut self, key: &str, value: String) {
        match (key, self.stacks.last_mut()) {
            ("platform name", _) => {
                self.platform_name = value;
                self.platform_version = None;
                let early_version = self.early_version.take();
                self.queued_versions().extend(early_version);
            }
            ("platform version", _)
                if self.versions_come_first || self.platform_name.is_empty() =>
            {
                self.versions_come_first = true;
                self.early_version = Some(value);
            }
            ("platform version", _) => self.queued_versions().push_back(value),
            ("device name", _) => self.add_device(value),
            ("device version", Some(stack)) => stack.device_version = value,
            // The prose of a post may go on about the driver's version.
            ("driver version", Some(stack)) if stack.driver_version.is_empty() => {
                stack.driver_version = value;
            }
            ("device type", Some(stack)) => stack.device_kind = parse_device_kind(&value),
            _ => {}
        }
    }

    fn read_amd_property(&mut self, key: &str, value: String) {
        let Some(device) = &mut self.amd_device else {
            return;
        };
        if key == "Name" && !device.is_named {
            device.is_named = true;
            let kind = device.kind;
            self.add_device(value);
            self.stacks.last_mut().expect("it was added").device_kind = kind;
        } else if key == "Version" && device.is_named {
            self.amd_device = None;
            self.read_property("device version", value);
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
