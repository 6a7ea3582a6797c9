//! Reads `clinfo --json`, which has one list of platforms and one of their devices, in the same order.

use serde_json::{Deserializer, Value};

use super::device_type::parse_device_kind;
use crate::{model::Stack, text::pattern};

/// Returns `None` if the text holds no such JSON.
pub fn parse_stacks(output: &str) -> Option<Vec<Stack>> {
    let start = pattern!(r#"\{\s*"(?:platforms|devices)"\s*:"#).find(output)?;
    let mut values = Deserializer::from_str(&output[start.start()..]).into_iter::<Value>();
    let listing = values.next()?.ok()?;

    let platforms = listing["platforms"].as_array()?;
    let device_lists = listing["devices"].as_array()?;
    let mut stacks = Vec::new();
    for (platform, devices) in platforms.iter().zip(device_lists) {
        let online_devices = devices["online"].as_array().into_iter().flatten();
        stacks.extend(online_devices.map(|device| to_stack(platform, device)));
    }
    Some(stacks)
}

fn to_stack(platform: &Value, device: &Value) -> Stack {
    let text = |value: &Value| value.as_str().unwrap_or_default().trim().to_owned();
    Stack {
        platform_name: text(&platform["CL_PLATFORM_NAME"]),
        platform_version: text(&platform["CL_PLATFORM_VERSION"]),
        device_name: text(&device["CL_DEVICE_NAME"]),
        device_version: text(&device["CL_DEVICE_VERSION"]),
        driver_version: text(&device["CL_DRIVER_VERSION"]),
        device_kind: parse_device_kind(&device["CL_DEVICE_TYPE"].to_string()),
        ..Stack::default()
    }
}
