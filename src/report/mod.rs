//! What leaves the product for others to read: bundles for vendors, reproducers and exports.

pub mod bundle;
mod c;
mod dossier;
pub mod export;
mod form;
mod markdown;
pub mod privacy;
pub mod repro;

pub use dossier::{FullResult, ReportData};
pub use form::{Form, write_up};
