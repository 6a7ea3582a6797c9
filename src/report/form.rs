//! The vendors' bug forms, which a report can be laid out to answer.

use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use crate::analysis::vendors::{Family, Vendor};

/// Each form has its layout in `templates/report/forms/`, and is named like its [`Vendor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum VendorForm {
    Intel,
    Amd,
    Nvidia,
    Mesa,
    Pocl,
    Plain,
}

impl VendorForm {
    /// Returns the name as the vendor spells it, such as `PoCL`.
    pub fn name(self) -> String {
        match self.to_string().parse::<Vendor>() {
            Ok(vendor) => vendor.to_string(),
            Err(_) => "Plain".into(),
        }
    }

    /// Returns the form in which the vendor of these drivers takes bug reports.
    pub fn for_family(family: Family) -> Self {
        match family {
            // Intel's form is only meant for its GPU driver.
            Family::IntelCpu | Family::IntelFpga => Self::Plain,
            _ => family.vendor().to_string().parse().unwrap_or(Self::Plain),
        }
    }
}
