//! Names the folders that the agent keeps beside its database, in `<database>.agent`.

use std::path::{Path, PathBuf};

pub fn journal(database: &Path) -> PathBuf {
    agent_folder(database).join("journal")
}

pub fn spool(database: &Path) -> PathBuf {
    agent_folder(database).join("spool")
}

fn agent_folder(database: &Path) -> PathBuf {
    database.with_added_extension("agent")
}
