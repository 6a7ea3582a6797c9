//! Drives the real binary, on real drivers and a real SQLite file.
//!
//! A test marked `#[ignore]` needs root or old driver versions; `scripts/test --all` runs it, or
//! for those of `windows`, `scripts/test-windows`.

#![cfg(all(unix, feature = "agent", feature = "server"))]

mod agent;
mod conditions;
mod dashboard;
mod day;
mod docs;
mod exports;
mod fleet;
mod headers;
mod history;
mod imports;
mod invented;
mod investigate;
mod keeping;
mod layers;
mod reports;
mod round_trip;
mod server;
mod support;
mod weaknesses;
mod windows;
