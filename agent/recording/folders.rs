//! The folders that the agent keeps beside its database.

use std::path::{Path, PathBuf};

pub fn journal(database: &Path) -> PathBuf {
    folder(database).join("journal")
}

pub fn spool(database: &Path) -> PathBuf {
    folder(database).join("spool")
}

fn folder(database: &Path) -> PathBuf {
    database.with_added_extension("agent")
}
