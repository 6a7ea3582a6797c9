//! The agent's side of the interposer, which is the library in `interposer/` at the top of the
//! repository. A worker installs it for an application, and the agent reads what it has noted.

mod install;
mod observation;
#[allow(dead_code, reason = "the library uses the other half")]
#[path = "../../interposer/record.rs"]
mod record;
#[allow(dead_code, reason = "the library uses the other half")]
#[path = "../../interposer/shared/mod.rs"]
pub mod shared;
mod task_folder;

pub use install::{install, libraries_to_preload};
pub use observation::Observation;
pub use task_folder::TaskFolder;

/// The shared file has this name in the worker's scratch folder.
const RECORD_FILE: &str = "interposer.record";
