//! Cases that may take the machine down, and so are not run unasked.

use crate::{
    agent::{
        drivers::Device,
        judging::{self, Facts},
    },
    model::{Case, CaseResult, Lockup},
};

/// The tags of cases that have taken machines down, or may do anything at all.
const TAGS: [&str; 2] = ["locks-machine", "undefined"];

/// What the user has allowed.
#[derive(Clone, Copy, Default)]
pub struct LockupPolicy {
    pub tagged: bool,
    pub blamed: bool,
}

/// The result of a case that is not to run here. `blamed` is what earlier runs on the stack found.
pub fn withhold(
    case: &Case,
    device: &Device,
    blamed: Option<Lockup>,
    daring: LockupPolicy,
) -> Option<CaseResult> {
    let is_risky = device.is_gpu() && TAGS.iter().any(|tag| case.has_tag(tag));
    let facts = match blamed {
        Some(lockup) if !daring.blamed => Facts::LockedUpBefore(lockup),
        None if is_risky && !daring.tagged => Facts::TaggedAsRisky,
        _ => return None,
    };
    let result = CaseResult::new(
        case.id().clone(),
        case.revision().clone(),
        judging::verdict(facts),
    );
    Some(CaseResult {
        lockup: blamed,
        ..result
    })
}
