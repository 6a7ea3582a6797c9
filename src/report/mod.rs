//! What leaves the product for others to read: bundles for vendors, reproducers and exports.

pub mod bundle;
mod c;
pub mod export;
mod form;
mod markdown;
pub mod privacy;
mod report_data;
pub mod repro;

pub use form::{Form, write_up};
pub use report_data::{FullResult, ReportData};
