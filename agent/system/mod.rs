//! The machine on which the drivers run. All that differs between operating systems is in [`os`],
//! whose `unix` and `windows` forms export the same names.

pub mod kernel_log;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
pub mod os;
pub mod procfs;
mod stack;
mod sysfs;

pub use stack::complete_stack;

pub fn machine_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}
