//! The drivers of this machine: their devices, the conditions that they run under, and the switches
//! that change how they compile.

pub mod conditions;
mod device;
mod driver;
mod icd_file;
pub mod installed;
pub mod release;
pub mod switches;
mod worker_environment;

pub use device::Device;
pub use driver::Driver;
