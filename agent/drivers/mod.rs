//! The drivers of this machine: their devices, what surrounds them, and their switches.

pub mod conditions;
mod device;
mod driver;
pub mod switches;

pub use device::Device;
pub use driver::Driver;
