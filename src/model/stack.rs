//! A stack: what a case ran on, as the driver and the system describe it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Conditions, limits};

/// A device, a driver, an SDK and an OS: one column of the matrix.
///
/// The strings are kept as they were reported. `analysis::vendors` reads versions and names out of
/// them.
///
/// # Adding a field
///
/// 1. **Format.** Make it optional, and leave it out of the JSON while it is unset. The store finds
///    a stack by the exact text of its JSON, so the existing fields must also keep their names and
///    their order. Limit its length in [`Stack::validate`], and list it in `docs/api.md` and
///    `docs/running.md`.
/// 2. **Value.** The agent records what the driver reports in `agent/worker/describe.rs`, and what
///    the system knows in `agent/system`. Imports build their stacks in `src/import`.
/// 3. **Identity.** Decide in [`Stack::identity`] whether another value makes another stack. If it
///    does, a machine gets a new column with its first run that has the field.
/// 4. **Lineage.** Take the first of these that fits:
///    - Stacks with different values must never be compared, as with `bits`. Add the field to
///      `LineageKey` in `src/analysis/history/lineage.rs`.
///    - The values are versions with an order, and a change can break a case, as with
///      `kernel_module`. Add a `Cause`, and compare the field in `differences`, `same_versions`,
///      `same_sdk_os_and_settings` and `version_order` of `src/analysis/columns/differences.rs`.
///      The compiler points out none of these.
///    - The values have no order, as with a limit or a file. The field belongs in [`Conditions`].
/// 5. **Storage.** No migration is needed. The table `descriptions` holds the whole stack of each
///    run as JSON, and `stacks` holds its identity. A column of the matrix has only the identity
///    and the driver's name, so read any other field from a run.
/// 6. **Privacy.** The field is uploaded and exported. `src/report/privacy` takes host names, user
///    names and folders out of every string of a stack, but it cannot recognise other private data,
///    such as a serial number.
/// 7. **Display.** The pages and the vendors' forms in `templates/` name each field that they show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    /// The driver reports this as `CL_PLATFORM_NAME`.
    pub platform_name: String,
    /// The driver reports this as `CL_PLATFORM_VERSION`.
    pub platform_version: String,
    /// The driver reports this as `CL_DEVICE_NAME`.
    pub device_name: String,
    /// The driver reports this as `CL_DEVICE_VERSION`.
    pub device_version: String,
    /// The driver reports this as `CL_DRIVER_VERSION`.
    pub driver_version: String,
    /// The operating system is named with its version, as in `Ubuntu 24.04`.
    pub os: String,
    /// The user names the SDK. Without that, it is read from `platform_version`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sdk: Option<String>,
    /// People know the driver by this name, such as `Catalyst 10.3`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver_name: Option<String>,
    /// The family is `linux`, `windows` or `macos`. If it is missing, it is read from `os`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub os_family: Option<String>,
    /// This is the release of the operating system's kernel, not an OpenCL kernel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    /// The GPU's kernel module is named with its version if it has one: `nvidia 580.178.04`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_module: Option<String>,
    /// The PCI id names the vendor and the device: `10de:2330`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pci_id: Option<String>,
    /// The process that loaded the driver had this many bits: 32 or 64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u8>,
    /// The user gives a label to keep a stack in a lineage of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The user set these environment variables for the driver.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// `None` means that the conditions were not recorded. That counts as no difference from any
    /// that were.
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
    /// The host's processor is recorded because vendors' forms ask for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<String>,
    /// If clmatrix has installed the driver, this says from what, as in
    /// `rusticl@25.0.7 from Debian stable: libclc-19 1:19.1.7-3, …`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packages: Option<String>,
    /// The list holds both extensions and OpenCL C features.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    /// The keys are the names of the device's limits. They are text and not an enum, so that the
    /// limits that only a newer agent knows are kept.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub limits: BTreeMap<String, u64>,
}

impl Stack {
    /// Returns the stack's identity: a copy with only the fields that tell one stack from another.
    pub fn identity(&self) -> Self {
        let trimmed = |text: &str| text.trim().to_owned();
        Self {
            platform_name: trimmed(&self.platform_name),
            platform_version: trimmed(&self.platform_version),
            device_name: trimmed(&self.device_name),
            device_version: trimmed(&self.device_version),
            driver_version: trimmed(&self.driver_version),
            os: trimmed(&self.os),
            sdk: self.sdk.clone(),
            os_family: self.os_family.clone(),
            kernel: self.kernel.clone(),
            kernel_module: self.kernel_module.clone(),
            pci_id: self.pci_id.clone(),
            bits: self.bits,
            label: self.label.clone(),
            env: self.env.clone(),
            conditions: self.conditions.clone(),
            platform_vendor: self.platform_vendor.clone(),
            device_vendor: self.device_vendor.clone(),
            device_kind: self.device_kind,

            // These fields only describe a stack, and may differ between its runs.
            driver_name: None,
            opencl_c_version: None,
            cpu: None,
            packages: None,
            extensions: Vec::new(),
            limits: BTreeMap::new(),
        }
    }

    /// Returns the identity without the conditions. All runs of one driver on one device and system
    /// share it.
    pub fn identity_without_conditions(&self) -> Self {
        Self {
            conditions: None,
            ..self.identity()
        }
    }

    /// Returns whether both can describe the same stack, although one may lack its conditions.
    pub fn agrees_with(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (&self.conditions, &other.conditions)
            && ours != theirs
        {
            return false;
        }
        self.identity_without_conditions() == other.identity_without_conditions()
    }

    /// Returns the driver's version without the spaces that some drivers put around it.
    pub fn driver(&self) -> &str {
        self.driver_version.trim()
    }

    /// Returns the value of one of the device's limits, if it was recorded.
    pub fn limit(&self, limit: DeviceLimit) -> Option<u64> {
        self.limits.get(&limit.to_string()).copied()
    }

    /// Refuses a stack with a name that is too long, or with conditions that are too large.
    pub(super) fn validate(&self) -> Result<(), String> {
        let required = [
            &self.platform_name,
            &self.platform_version,
            &self.device_name,
            &self.device_version,
            &self.driver_version,
            &self.os,
        ];
        let optional = [
            &self.sdk,
            &self.driver_name,
            &self.label,
            &self.kernel,
            &self.kernel_module,
            &self.packages,
        ];
        for text in required.into_iter().chain(optional.into_iter().flatten()) {
            limits::check_length("the stack's", text)?;
        }

        match &self.conditions {
            Some(conditions) => conditions.validate(),
            None => Ok(()),
        }
    }
}

/// The device's type, as `CL_DEVICE_TYPE` reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeviceKind {
    Cpu,
    Gpu,
    Accelerator,
    /// This includes a simulator, which reports every type at once.
    #[serde(other)]
    Other,
}

/// A number that a device reports. OpenCL's name for it is `CL_DEVICE_` and this one in upper case.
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
pub enum DeviceLimit {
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
