//! The driver families. A new one is a variant here, a line in [`Family::rules`], and its
//! [`Rules`] under `families/`.

use strum::{Display, EnumString, VariantArray};

use super::families::{Rules, amd, apple, intel, mesa, mobile, nvidia, pocl, portable};
use crate::model::Stack;

/// Drivers that share a code base and a way of numbering. A stack belongs to the first that claims it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, VariantArray)]
pub enum Family {
    Nvidia,
    AmdRocm,
    /// ATI Stream, Catalyst, AMDGPU-PRO and Adrenalin.
    Amd,
    Beignet,
    IntelFpga,
    IntelGpu,
    IntelCpu,
    Clover,
    Rusticl,
    Pocl,
    Apple,
    Mali,
    Adreno,
    PowerVr,
    OpenClOn12,
    Oclgrind,
    Other,
}

impl Family {
    pub(super) fn rules(self) -> &'static Rules {
        match self {
            Self::Nvidia => &nvidia::NVIDIA,
            Self::AmdRocm => &amd::ROCM,
            Self::Amd => &amd::APP,
            Self::Beignet => &intel::BEIGNET,
            Self::IntelFpga => &intel::FPGA,
            Self::IntelGpu => &intel::GPU,
            Self::IntelCpu => &intel::CPU,
            Self::Clover => &mesa::CLOVER,
            Self::Rusticl => &mesa::RUSTICL,
            Self::Pocl => &pocl::POCL,
            Self::Apple => &apple::APPLE,
            Self::Mali => &mobile::MALI,
            Self::Adreno => &mobile::ADRENO,
            Self::PowerVr => &mobile::POWERVR,
            Self::OpenClOn12 => &portable::OPENCL_ON_12,
            Self::Oclgrind => &portable::OCLGRIND,
            Self::Other => &portable::OTHER,
        }
    }

    pub(super) fn of(stack: &Stack) -> Self {
        let claims = |family: &Self| (family.rules().claims)(stack);
        Self::VARIANTS
            .iter()
            .copied()
            .find(claims)
            .unwrap_or(Self::Other)
    }

    /// The name in URLs, JSON and the store: `intel-cpu`.
    pub fn key(self) -> &'static str {
        self.rules().key
    }

    pub fn name(self) -> &'static str {
        self.rules().name
    }

    pub fn vendor(self) -> Vendor {
        self.rules().vendor
    }
}

/// Who maintains a driver, and so takes its bug reports.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantArray,
)]
#[strum(ascii_case_insensitive)]
pub enum Vendor {
    #[strum(serialize = "AMD")]
    Amd,
    Apple,
    Arm,
    Imagination,
    Intel,
    Mesa,
    Microsoft,
    #[strum(serialize = "NVIDIA")]
    Nvidia,
    Oclgrind,
    #[strum(serialize = "PoCL")]
    Pocl,
    Qualcomm,
    Other,
}
