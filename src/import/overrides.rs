//! What the user says about another tool's results, with the flags of `clmatrix import`.

use chrono::{DateTime, Utc};

use crate::model::Stack;

/// Each value that is given here takes precedence over what the results file says.
#[derive(Default)]
pub struct ImportOverrides {
    /// This is the output of `clinfo` on the machine that ran the tests.
    pub clinfo: Option<String>,
    /// This text picks one of the devices that `clinfo` lists.
    pub device: Option<String>,
    /// An empty field overrides nothing.
    pub stack: Stack,
    /// This names the suite of the CTS, where its console output does not.
    pub suite: Option<String>,
    pub machine: Option<String>,
    pub started: Option<DateTime<Utc>>,
    /// The set-up was sound, so failures count even if no test passed.
    pub trust_failures: bool,
}
