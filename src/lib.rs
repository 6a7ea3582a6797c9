//! clmatrix runs problem kernels on OpenCL drivers, and tells which driver, SDK or GPU broke one.
//!
//! The interface is the `clmatrix` command and its HTTP API; this crate exports only its entry point.

// A build with one feature leaves the other's queries and types unused.
#![cfg_attr(
    not(all(feature = "agent", feature = "server")),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "agent")]
#[path = "../agent/mod.rs"]
mod agent;
mod analysis;
mod cli;
mod corpus;
#[cfg(test)]
mod fuzz;
mod http;
mod import;
mod model;
mod opencl_c;
mod report;
#[cfg(feature = "server")]
#[path = "../server/mod.rs"]
mod server;
mod store;
mod text;

pub use cli::main;
