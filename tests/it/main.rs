//! Drives the real binary, on real drivers and a real SQLite file.

mod agent;
mod corpus;
mod dashboard;
mod fleet;
mod formats;
mod history;
mod reports;
mod support;
