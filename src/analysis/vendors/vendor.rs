//! Lists the makers of drivers.

use strum::{Display, EnumString, VariantArray};

/// The company or project that maintains a driver, and so takes its bug reports.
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
