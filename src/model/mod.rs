//! The types that every other layer works with: cases, plans, stacks, outcomes and run documents.
//!
//! Nothing here does IO. The serialised forms are released formats, so a field that gets another
//! name in Rust keeps its old one with `#[serde(rename)]`.

mod activity;
mod bytes;
mod case;
pub mod cl_error;
mod conditions;
mod defaults;
mod diagnosis;
pub mod header_path;
mod ids;
pub mod limits;
mod marks_and_rules;
mod mismatch;
mod outcome;
mod packed_source;
pub mod plan;
mod run;
mod run_parts;
mod stack;
mod status;

pub use activity::{Activity, FailedCall, KernelLaunches};
pub use bytes::Bytes;
pub use case::{
    APPLICATION_TAG, CAPTURED_TAG, Case, CaseInfo, CaseSource, UnresolvedCause, UnresolvedInclude,
    WEAKNESS_TAG, Workaround,
};
pub use conditions::{Conditions, Layer, MAX_CONDITIONS, ProcessLimit};
use defaults::is_default;
pub use diagnosis::{Conclusion, Diagnosis};
pub use ids::{CaseId, Revision, RunId, RunNo, StackNo};
pub use marks_and_rules::{CaseMark, RunDeviceRule};
pub use mismatch::{Difference, Mismatch};
pub use outcome::Outcome;
pub use packed_source::PackedSource;
pub use plan::Plan;
pub use run::{Attempt, CaseResult, Lockup, Run, check_format};
pub use stack::{DeviceKind, DeviceLimit, Stack};
pub use status::{Phase, Status};
