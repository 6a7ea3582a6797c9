//! Defines what the parser of every format returns.

use crate::model::{CaseInfo, Plan, Workaround};

/// All that a case file says. `corpus::parse` adds the id, the revision and the files.
pub struct ParsedCase {
    pub info: CaseInfo,
    pub plan: Plan,
    pub workarounds: Vec<Workaround>,
}
