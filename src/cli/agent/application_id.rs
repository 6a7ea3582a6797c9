//! Names an application that the user has given no name.

use std::path::Path;

use anyhow::Result;

use crate::{
    corpus::CommandCase,
    model::{CaseId, Revision},
    store::Store,
};

/// Returns the id that `exec` has recorded this very command under, or else one made of its words.
pub fn application_id(store: &Store, command: &CommandCase, revision: &Revision) -> Result<CaseId> {
    let history = store.history()?;
    let mut recorded = history
        .lineages
        .iter()
        .flat_map(|lineage| &lineage.current_revisions);
    if let Some((id, _)) = recorded.find(|(_, current)| *current == revision) {
        return Ok(id.clone());
    }

    // A script says more than its interpreter.
    let paths = || command.words.iter().take(2).map(Path::new);
    let script = paths().rfind(|path| path.is_file());
    let stem = script.or(paths().next()).and_then(Path::file_stem);
    Ok(stem.map_or(command.id.clone(), |stem| {
        stem.to_string_lossy().into_owned().into()
    }))
}
