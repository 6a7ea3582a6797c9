//! The words of the product as types. Nothing here does IO.

mod bytes;
mod case;
pub mod cl_error;
mod conditions;
mod curation;
pub mod header_path;
mod ids;
pub mod limits;
mod outcome;
mod packed;
mod parts;
pub mod plan;
mod run;
mod stack;

pub use bytes::Bytes;
pub use case::{
    Case, CaseInfo, CaseSource, UnresolvedCause, UnresolvedInclude, WEAKNESS, Workaround,
};
pub use conditions::{Conditions, Layer, MOST_CONDITIONS, ProcessLimit};
pub use curation::{CaseMark, RunDeviceRule};
pub use ids::{CaseId, Revision, RunId, RunNo, StackNo};
pub use outcome::{Difference, Mismatch, Outcome, Phase, Status};
pub use packed::PackedSource;
pub use plan::Plan;
pub use run::{Attempt, CaseResult, Lockup, Run, check_format};
pub use stack::{DeviceKind, Limit, Stack};

/// Keeps a default out of serialised forms, so that a new field changes no old document or revision.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
