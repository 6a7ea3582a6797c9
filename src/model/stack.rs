//! What a case ran on, as the driver and the system describe it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Conditions, limits};

/// Device × driver × SDK × OS. The strings are raw; `analysis` reads versions and names out of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    pub platform_name: String,
    pub platform_version: String,
    pub device_name: String,
    pub device_version: String,
    pub driver_version: String,
    pub os: String,
    /// Set by the user. Without it, the SDK is read from `platform_version`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sdk: Option<String>,
    /// The name that people know the driver by: `Catalyst 10.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_name: Option<String>,
    /// `linux`, `windows` or `macos`. Without it, the family is read from `os`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub os_family: Option<String>,
    /// The release of the operating system's kernel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    /// The GPU's kernel module, with its version if it has one: `nvidia 580.178.04`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_module: Option<String>,
    /// Vendor and device: `10de:2330`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pci_id: Option<String>,
    /// 32 or 64: the process that loaded the driver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The variables that the user set for the driver.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// `None` where they were not recorded, which is no difference from any that were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platform_vendor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_vendor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_kind: Option<DeviceKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opencl_c_version: Option<String>,
    /// The host's processor, which vendors' forms ask for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<String>,
    /// Extensions and OpenCL C features.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    /// Keyed by the names of [`Limit`]; text, so that a newer agent's limits are kept.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, u64>,
}

impl Stack {
    /// `CL_DRIVER_VERSION`, trimmed.
    pub fn driver(&self) -> &str {
        self.driver_version.trim()
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let Self {
            platform_name,
            platform_version,
            device_name,
            device_version,
            driver_version,
            os,
            ..
        } = self;
        let required = [
            platform_name,
            platform_version,
            device_name,
            device_version,
            driver_version,
            os,
        ];
        let optional = [
            &self.sdk,
            &self.driver_name,
            &self.label,
            &self.kernel,
            &self.kernel_module,
        ];
        match required
            .into_iter()
            .chain(optional.into_iter().flatten())
            .find(|it| it.len() > limits::NAME)
        {
            Some(long) => Err(format!(
                "the stack's `{}...` is longer than the limit of {}",
                limits::name(long),
                limits::describe(limits::NAME)
            )),
            None => self.conditions.as_ref().map_or(Ok(()), Conditions::check),
        }
    }

    /// Only what tells one stack from another.
    pub fn essentials(&self) -> Self {
        let trimmed = |text: &str| text.trim().to_owned();
        Self {
            platform_name: trimmed(&self.platform_name),
            platform_version: trimmed(&self.platform_version),
            device_name: trimmed(&self.device_name),
            device_version: trimmed(&self.device_version),
            driver_version: trimmed(&self.driver_version),
            os: trimmed(&self.os),
            driver_name: None,
            cpu: None,
            opencl_c_version: None,
            extensions: Vec::new(),
            limits: BTreeMap::new(),
            ..self.clone()
        }
    }

    /// The essentials that all runs of one driver on one device and system share.
    pub fn without_conditions(&self) -> Self {
        Self {
            conditions: None,
            ..self.essentials()
        }
    }

    /// Whether both can describe the same stack, where one may have left its conditions unsaid.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let both = self.conditions.as_ref().zip(other.conditions.as_ref());
        both.is_none_or(|(ours, theirs)| ours == theirs)
            && self.without_conditions() == other.without_conditions()
    }

    pub fn limit(&self, limit: Limit) -> Option<u64> {
        self.limits.get(&limit.to_string()).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeviceKind {
    Cpu,
    Gpu,
    Accelerator,
    /// Also a simulator, which claims to be every kind at once.
    #[serde(other)]
    Other,
}

/// A number that a device reports: `CL_DEVICE_` and the name in upper case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    AddressBits,
    GlobalMemSize,
    ImageSupport,
    LocalMemSize,
    MaxComputeUnits,
    MaxConstantArgs,
    MaxConstantBufferSize,
    MaxMemAllocSize,
    MaxParameterSize,
    MaxWorkGroupSize,
    MemBaseAddrAlign,
    PrintfBufferSize,
}
