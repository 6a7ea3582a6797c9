//! The rows of `cases`, `revisions` and `sources`.

use std::collections::{HashMap, hash_map::Entry};

use chrono::{DateTime, Utc};
use rusqlite::{Connection, OptionalExtension};

use crate::{
    model::{CaseId, CaseSource, Revision},
    store::{
        Result,
        cells::Named,
        generation,
        values::{At, Json, hash},
    },
};

/// Those that have been looked up or added.
#[derive(Default)]
pub struct Revisions(HashMap<(CaseId, Revision), Named>);

impl Revisions {
    pub fn named(&mut self, db: &Connection, case: &CaseId, revision: &Revision) -> Result<Named> {
        let slot = match self.0.entry((case.clone(), revision.clone())) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(slot) => slot,
        };
        let mut find = db.prepare_cached(
            "SELECT c.id, r.id FROM cases c LEFT JOIN revisions r ON r.case_id = c.id AND r.name = ?2
             WHERE c.name = ?1",
        )?;
        let found: Option<(i64, Option<i64>)> = find
            .query_one((case, revision), |row| row.try_into())
            .optional()?;
        let add_case = || {
            db.prepare_cached("INSERT INTO cases VALUES (NULL, ?)")?
                .insert([case])
        };
        let case_id = found.map_or_else(add_case, |found| Ok(found.0))?;
        let add = || {
            db.prepare_cached("INSERT INTO revisions VALUES (NULL, ?, ?)")?
                .insert((case_id, revision))
        };
        let id = found.and_then(|found| found.1).map_or_else(add, Ok)?;
        Ok(slot
            .insert(Named {
                id,
                case_id,
                case: case.clone(),
                revision: revision.clone(),
            })
            .clone())
    }

    /// A revision's prose may change, so the source of the latest run is kept.
    pub fn keep_source(
        &mut self,
        db: &Connection,
        source: &CaseSource,
        started: DateTime<Utc>,
    ) -> Result<()> {
        let revision = self.named(db, &source.case, &source.revision)?.id;
        let whole = serde_json::to_vec(source)?;
        let mut is_current = db.prepare_cached(
            "SELECT 1 FROM sources WHERE revision = ? AND (hash = ? OR started > ?)",
        )?;
        if is_current.exists((revision, hash(&whole), At(started)))? {
            return Ok(());
        }
        let values = (
            revision,
            At(started),
            hash(&whole),
            Json(&source.info),
            zstd::bulk::compress(&whole, 0)?,
        );
        db.prepare_cached("REPLACE INTO sources VALUES (?, ?, ?, ?, ?)")?
            .execute(values)?;
        generation::touch_catalog(db)
    }
}
