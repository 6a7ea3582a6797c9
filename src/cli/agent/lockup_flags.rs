//! Defines the flags that let a case run although it may take the machine down.

use clap::Args;

use crate::agent::running::lockup_policy::LockupPolicy;

#[derive(Args)]
pub struct LockupFlags {
    /// Let a GPU run cases that may freeze the machine.
    ///
    /// Cases that are tagged locks-machine or undefined are skipped on a GPU unless you give this
    /// flag. Save your work first.
    #[arg(long)]
    allow_lockups: bool,

    /// Run a case again that was running when this machine went down.
    ///
    /// Such a case is otherwise left out on that stack, and reported as blocked. With this flag it
    /// runs alone. If the machine goes down again, the case is recorded as a hang.
    #[arg(long)]
    retry_lockups: bool,
}

impl LockupFlags {
    pub fn policy(&self) -> LockupPolicy {
        LockupPolicy {
            allows_risky_tags: self.allow_lockups,
            retries_lockups: self.retry_lockups,
        }
    }
}
