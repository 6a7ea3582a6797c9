//! Finds the faults and resets of a GPU in the operating system's log.

mod faults;
mod reader;

pub use faults::{Gpu, gpu_fault_lines, reports_gpu_hang};
pub use reader::run_log_reader;
