//! Finds the faults and resets of a GPU in the operating system's log.

mod faults;
mod reader;

pub use faults::{Card, faults, reports_gpu_hang};
pub use reader::output_of;
