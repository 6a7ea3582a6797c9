//! The `os` module for Windows.

mod crash;
mod drivers;
mod limits;
mod log;
mod machine;
mod process;
#[path = "../no_roots.rs"]
mod roots;

pub use crash::{cause_of_death, install_crash_handler, was_killed};
pub use drivers::{HOW_TO_GET_A_DRIVER, installed_drivers, select_driver};
pub use limits::process_limits;
pub use log::{LogTail, earlier_log_command};
pub use machine::{boot_id, is_only_the_users, kernel_release, processor_name, sync_folder};
pub use process::{
    adopt_pipe, exit_with_descendants, flush_c_streams, kill_escaped_descendants, share_pipe,
    spawn_tree, tie_descendants_to_self,
};
pub use roots::{libc_version, overlay_usr};
