//! Names what can differ between two stacks of a lineage.

use serde::Serialize;
use strum::Display;

/// A part of a stack that can be blamed for a step, because it differs across the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cause {
    Driver,
    #[strum(serialize = "SDK")]
    Sdk,
    #[strum(serialize = "OS")]
    Os,
    /// The limits of the process differ.
    Limits,
    /// The variables that the driver inherited differ.
    Variables,
    /// The loader's layers differ.
    Layers,
    /// The driver's files differ, although its version is the same.
    Files,
}
