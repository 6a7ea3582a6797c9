//! Holds a file for each table of the case header, with its keys and what they become in the Plan.

mod argument;
pub mod buffers;
pub mod build;
pub mod expect;
pub mod launch;
pub mod requires;
pub mod transfers;
pub mod workaround;
