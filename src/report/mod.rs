//! Writes what leaves clmatrix for others to read: reports for vendors, reproducers and exports.

pub mod bundle;
mod c;
pub mod captured;
pub mod export;
mod form;
mod full_result;
mod markdown;
pub mod privacy;
#[cfg(feature = "server")]
pub mod public_copy;
mod report_data;
mod report_text;
pub mod repro;

pub use form::VendorForm;
pub use full_result::FullResult;
pub use report_data::{PrivateNames, ReportData};
pub use report_text::render_report;
