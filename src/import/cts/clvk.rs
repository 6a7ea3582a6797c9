//! Reads the file in which clvk's `run-conformance.py` gathers the results of many suites.
//!
//! It gives the suites titles and arguments of its own, so their ids begin with `clvk/`.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use super::may_not_have_started;
use crate::{
    import::tool_results::{TestResult, ToolResults},
    model::{DeviceKind, Outcome, Stack, Status},
};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Results {
    #[serde(default)]
    system_info: VulkanDevice,
    test_results: BTreeMap<String, Suite>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct VulkanDevice {
    device_name: String,
    device_type: String,
    /// This is the version of the Vulkan driver. The file does not have clvk's own.
    driver_info: String,
}

#[derive(Deserialize)]
struct Suite {
    #[serde(default)]
    results: BTreeMap<String, Status>,
    #[serde(default)]
    retcode: i64,
}

pub fn read(json: &str) -> Result<ToolResults> {
    let file: Results = serde_json::from_str(json)?;
    let mut results = ToolResults {
        tool: "clvk",
        stack: Some(to_stack(file.system_info)),
        ..ToolResults::default()
    };

    for (title, suite) in file.test_results {
        let suite_name = name_of(&title);
        if suite.results.is_empty() && suite.retcode != 0 {
            let message = format!("the suite ended with {} and no results", suite.retcode);
            results.tests.push(TestResult {
                name: suite_name.clone(),
                outcome: Outcome {
                    message: Some(message),
                    ..Outcome::from_status(Status::Blocked)
                },
            });
        }
        if may_not_have_started(&suite_name, &suite.results) {
            results.unstarted_suites.push(suite_name.clone());
        }
        let tests = suite.results.into_iter().map(|(name, status)| TestResult {
            name: format!("{suite_name}/{name}"),
            outcome: Outcome::from_status(status),
        });
        results.tests.extend(tests);
    }
    Ok(results)
}

/// Turns `Images (API Info)` into `images-api-info`.
fn name_of(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric() && character != '_');
    words
        .filter(|word| !word.is_empty())
        .join("-")
        .to_lowercase()
}

fn to_stack(device: VulkanDevice) -> Stack {
    let device_kind = match device.device_type.rsplit('_').next() {
        Some("GPU") => Some(DeviceKind::Gpu),
        Some("CPU") => Some(DeviceKind::Cpu),
        _ => None,
    };
    Stack {
        platform_name: "clvk".into(),
        device_name: device.device_name,
        driver_version: device.driver_info,
        device_kind,
        ..Stack::default()
    }
}
