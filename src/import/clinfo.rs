//! The devices in the output of `clinfo`, plain or `--raw`.

use std::collections::{HashMap, VecDeque};

use crate::{
    model::{DeviceKind, Stack},
    text::pattern,
};

pub fn stacks(text: &str) -> Vec<Stack> {
    let line = pattern!(
        r"(?ix) ^ (?: \[ [^\]]* \] )? \s* (?: CL_ )?
          (?<key> (?: platform | device | driver ) [\ _] (?: name | version | type ) )
          (?: \s{2,} | \t | :\s ) (?<value> .* )"
    );
    // Platforms are first described, and then named again, in the same order, above their devices.
    let mut versions: HashMap<String, VecDeque<String>> = HashMap::new();
    let (mut platform, mut platform_version) = (String::new(), None);
    let mut stacks: Vec<Stack> = Vec::new();
    let lines = text
        .split(['\n', '\r'])
        .take_while(|it| !it.to_lowercase().starts_with("null platform"));
    for found in lines.filter_map(|text| line.captures(text)) {
        let value = found["value"].trim().to_owned();
        match (
            found["key"].to_lowercase().replace('_', " ").as_str(),
            stacks.last_mut(),
        ) {
            ("platform name", _) => (platform, platform_version) = (value, None),
            ("platform version", _) => versions
                .entry(platform.clone())
                .or_default()
                .push_back(value),
            ("device name", _) => {
                let next = || {
                    versions
                        .get_mut(&platform)
                        .and_then(VecDeque::pop_front)
                        .unwrap_or_default()
                };
                let platform_version = platform_version.get_or_insert_with(next).clone();
                let platform_name = platform.clone();
                stacks.push(Stack {
                    platform_name,
                    platform_version,
                    device_name: value,
                    ..Stack::default()
                });
            }
            ("device version", Some(stack)) => stack.device_version = value,
            ("driver version", Some(stack)) => stack.driver_version = value,
            ("device type", Some(stack)) => {
                stack.device_kind =
                    match ["CPU", "GPU"].map(|kind| value.to_uppercase().contains(kind)) {
                        [true, false] => Some(DeviceKind::Cpu),
                        [false, true] => Some(DeviceKind::Gpu),
                        _ => None,
                    };
            }
            _ => {}
        }
    }
    stacks
}
