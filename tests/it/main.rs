//! Drives the real binary, on real drivers and a real SQLite file.
//!
//! A test marked `#[ignore]` needs root or old driver versions; `scripts/test --all` runs it, or
//! for those of `windows`, `scripts/test-windows`. One whose name starts with `slow_` is left to
//! `scripts/test --slow`.

#![cfg(all(unix, feature = "agent", feature = "server"))]

mod agent;
mod applications;
mod capture;
mod case_data;
mod conditions;
mod dashboard;
mod database_file;
mod diagnose;
mod docs;
mod drivers;
mod explain;
mod exports;
mod fleet;
mod headers;
mod history;
mod hunt;
mod imports;
mod investigate;
mod junit;
mod layers;
mod one_history;
mod publish;
mod reduce;
mod reports;
mod round_trip;
mod sample_runs;
mod server;
mod support;
mod user_workflows;
mod weaknesses;
mod windows;
