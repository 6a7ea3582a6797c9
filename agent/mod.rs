//! Runs cases on the drivers of this machine.
//!
//! Every command goes through the `service`. `running` starts a `worker` process for one of the
//! `drivers` and gathers facts, `judging` turns those into a verdict, and `recording` keeps it.
//! `investigating` runs one case many times to find out more about a failure. `installing` gets
//! other versions of drivers, and `bisecting` picks those to try. `hunting` generates kernels.

pub mod bisecting;
pub mod capturing;
pub mod diagnosing;
pub mod drivers;
pub mod hunting;
pub mod installing;
mod interposer;
pub mod interrupt;
pub mod investigating;
pub mod judging;
mod protocol;
pub mod recording;
pub mod running;
pub mod service;
pub mod system;
pub mod worker;
