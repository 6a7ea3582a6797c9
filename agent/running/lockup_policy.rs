//! Withholds cases that may take the machine down, unless the user asks for them.

use crate::{
    agent::{
        drivers::Device,
        judging::{self, Facts},
    },
    model::{Case, CaseResult, Lockup},
};

/// Cases with these tags have taken machines down, or may do anything at all.
const RISKY_TAGS: [&str; 2] = ["locks-machine", "undefined"];

pub fn has_risky_tag(case: &Case) -> bool {
    RISKY_TAGS.iter().any(|tag| case.has_tag(tag))
}

/// Which of the dangerous cases the user has allowed to run.
#[derive(Clone, Copy, Default)]
pub struct LockupPolicy {
    /// A case with a risky tag may run on a GPU (`--allow-lockups`).
    pub allows_risky_tags: bool,
    /// A case that is blamed for a lock-up may run again (`--retry-lockups`).
    pub retries_lockups: bool,
}

impl LockupPolicy {
    /// Returns the result to record instead of running the case, or `None` if it may run.
    ///
    /// `earlier_lockup` is what earlier runs on the device's stack have blamed the case for.
    pub fn withheld_result(
        self,
        case: &Case,
        device: &Device,
        earlier_lockup: Option<Lockup>,
    ) -> Option<CaseResult> {
        let is_risky = device.is_gpu() && has_risky_tag(case);
        let facts = match earlier_lockup {
            Some(lockup) if !self.retries_lockups => Facts::LockedUpBefore(lockup),
            None if is_risky && !self.allows_risky_tags => Facts::TaggedAsRisky,
            _ => return None,
        };

        let outcome = judging::judge(facts);
        Some(CaseResult {
            lockup: earlier_lockup,
            ..CaseResult::new(case.id().clone(), case.revision().clone(), outcome)
        })
    }
}
