//! Linux, macOS and their like.

mod crash;
mod drivers;
mod limits;
mod log;
mod machine;
mod process;

pub use crash::{cause_of_death, prepare_for_crashes, was_killed};
pub use drivers::{HOW_TO_GET_A_DRIVER, installed_drivers, select_driver};
pub use limits::process_limits;
pub use log::{LogTail, earlier_log};
pub use machine::{boot_id, kernel_release, processor, sync_folder};
pub use process::{
    adopt_pipe, bind_descendants, end_own_tree, end_strays, flush_c_streams, share_pipe, spawn_tree,
};
