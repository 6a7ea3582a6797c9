//! The SQLite database. All SQL is here and in `migrations/`; `docs/schema.md` explains the tables.
//!
//! [`Store`] is defined in `database.rs`, and each other file adds the methods for its own tables.
//! Runs enter through `ingest`, and pages and commands read them through `history`.

mod across_runs;
mod cells;
mod checkpoint;
mod database;
mod details;
mod device_rules;
mod diagnoses;
mod error;
mod fault_logs;
mod generation;
mod history;
mod history_cache;
mod ingest;
mod logs;
mod machines;
mod maintenance;
mod marks;
mod news;
mod open;
mod results;
mod revisions;
mod run_documents;
mod runs;
mod schema;
mod sources;
mod sql_types;
mod stacks;
mod statements;
#[cfg(test)]
mod tests;
pub mod tokens;

pub use across_runs::ResultRow;
pub use database::Store;
pub use error::{Error, Result};
pub use ingest::IngestSummary;
pub use machines::MachineContact;
pub use marks::to_case_mark;
pub use runs::{RunFilter, RunSummary};
