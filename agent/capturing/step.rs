//! One build or launch that has been captured.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::{
    declarations::Declaration,
    launch_plan::LaunchRecord,
    storage::{Key, Storage},
};
use crate::{
    agent::interposer::shared::messages::LaunchCall,
    model::{Plan, cl_error, plan::RawBytes},
};

#[derive(Clone)]
pub struct CapturedStep {
    /// This can be the stem of a file's name, such as `launch-0001-row_filter`.
    pub name: String,
    /// A build has no kernel.
    pub kernel: Option<String>,
    pub end: StepEnd,
    /// A launch has its place among all of the application's, and a build among the distinct ones.
    pub number: u64,
    pub(super) storage: Arc<Storage>,
    pub(super) build: Key,
    pub(super) launch: Option<StoredLaunch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepEnd {
    Succeeded,
    /// The driver gave the error of this name.
    Failed(String),
    /// The application crashed, hung or was ended meanwhile.
    Unfinished,
}

impl StepEnd {
    pub(super) fn of_status(status: i32) -> Self {
        match status {
            0 => Self::Succeeded,
            error => Self::Failed(cl_error::name(error)),
        }
    }
}

#[derive(Clone)]
pub(super) struct StoredLaunch {
    pub call: LaunchCall,
    pub declarations: Vec<Declaration>,
    /// Both lists have the contents of each memory object. They are equal until the launch succeeds.
    pub before: Vec<Key>,
    pub after: Vec<Key>,
}

impl CapturedStep {
    /// A launch's Plan expects what the driver has left in its memory.
    pub fn plan(&self) -> Result<Plan> {
        let build = self.storage.load_build(&self.build)?;
        let Some(launch) = &self.launch else {
            return Ok(Plan {
                build,
                ..Plan::default()
            });
        };

        let load_all = |keys: &[Key]| -> Result<Vec<RawBytes>> {
            keys.iter()
                .map(|key| self.storage.load(key).map(RawBytes::from))
                .try_collect()
        };
        let record = LaunchRecord {
            call: &launch.call,
            declarations: &launch.declarations,
            before: &load_all(&launch.before)?,
            after: &load_all(&launch.after)?,
        };
        let launch_plan = record.to_plan(build).map_err(|reason| anyhow!(reason))?;
        Ok(launch_plan.plan)
    }
}
