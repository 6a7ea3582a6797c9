//! The flags that let a case run although it may take the machine down.

use clap::Args;

use crate::agent::running::lockup_policy::LockupPolicy;

#[derive(Args)]
pub struct Lockups {
    /// On a GPU, also run a case that is tagged locks-machine or undefined
    #[arg(long)]
    allow_lockups: bool,
    /// Run a case again that was running when this machine went down
    #[arg(long)]
    retry_lockups: bool,
}

impl Lockups {
    pub fn daring(&self) -> LockupPolicy {
        LockupPolicy {
            tagged: self.allow_lockups,
            blamed: self.retry_lockups,
        }
    }
}
