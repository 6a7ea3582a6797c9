//! Lists the driver families, and finds the one that a stack belongs to.
//!
//! To add a family, write its [`Rules`] under `families/`, add a variant to [`Family`] before
//! `Other`, and add a line to [`Family::rules`].

use strum::VariantArray;

use super::{
    families::{amd, apple, intel, mesa, mobile, nvidia, pocl, portable},
    rules::Rules,
    vendor::Vendor,
};
use crate::model::Stack;

/// Drivers that share a code base and a way of numbering.
///
/// The order of the variants matters: a stack belongs to the first family whose rules match it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, VariantArray)]
pub enum Family {
    Nvidia,
    AmdRocm,
    /// This covers ATI Stream, Catalyst, AMDGPU-PRO and Adrenalin.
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
        Self::VARIANTS
            .iter()
            .copied()
            .find(|family| (family.rules().matches)(stack))
            .unwrap_or(Self::Other)
    }

    /// Returns the family's name in URLs, JSON and the store, such as `intel-cpu`.
    pub fn key(self) -> &'static str {
        self.rules().key
    }

    /// Returns the name that people read, such as `Intel CPU`.
    pub fn name(self) -> &'static str {
        self.rules().name
    }

    pub fn vendor(self) -> Vendor {
        self.rules().vendor
    }
}
