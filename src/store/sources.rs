//! The table `sources`: the files of each revision of a case, compressed.

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension, named_params};

use super::{
    Result, Store, generation,
    sql_types::{Json, RevisionRowId, Timestamp, compress, content_hash, decompress},
};
use crate::model::{CaseId, CaseSource, Revision};

impl Store {
    /// Returns the files of a revision, if a run has brought them.
    pub fn source(&self, case: &CaseId, revision: &Revision) -> Result<Option<CaseSource>> {
        self.read(|db| load(db, case, revision))
    }
}

pub fn load(db: &Connection, case: &CaseId, revision: &Revision) -> Result<Option<CaseSource>> {
    let mut query = db.prepare_cached(
        "SELECT sources.source
         FROM sources
         JOIN revisions ON revisions.id = sources.revision
         JOIN cases ON cases.id = revisions.case_id
         WHERE cases.name = ? AND revisions.name = ?",
    )?;
    let compressed: Option<Vec<u8>> = query
        .query_one((case, revision), |row| row.get("source"))
        .optional()?;
    let Some(compressed) = compressed else {
        return Ok(None);
    };

    let json = decompress(&compressed)?;
    Ok(Some(serde_json::from_slice(&json)?))
}

/// Stores a source that a run has brought. A case's description can change within one revision, so
/// the source from the latest run is the one that is kept.
pub fn save(
    db: &Connection,
    revision: RevisionRowId,
    source: &CaseSource,
    run_started: DateTime<Utc>,
) -> Result<()> {
    let json = serde_json::to_vec(source)?;
    let hash = content_hash(&json);

    let mut same_or_newer = db
        .prepare_cached("SELECT 1 FROM sources WHERE revision = ? AND (hash = ? OR started > ?)")?;
    if same_or_newer.exists((revision, hash, Timestamp(run_started)))? {
        return Ok(());
    }

    let mut replace = db.prepare_cached(
        "REPLACE INTO sources (revision, started, hash, info, source)
         VALUES (:revision, :started, :hash, :info, :source)",
    )?;
    replace.execute(named_params! {
        ":revision": revision,
        ":started": Timestamp(run_started),
        ":hash": hash,
        ":info": Json(&source.info),
        ":source": compress(&json)?,
    })?;
    generation::note_catalog_changed(db)
}
