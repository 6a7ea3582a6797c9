//! The tables `cases` and `revisions`, which give each name a row id for the other tables to use.

use std::collections::{HashMap, hash_map::Entry};

use rusqlite::{Connection, OptionalExtension};

use super::{
    Result,
    sql_types::{CaseRowId, RevisionRowId},
};
use crate::model::{CaseId, Revision};

/// One revision of one case, with the row ids of both.
pub struct RevisionRow {
    pub id: RevisionRowId,
    pub case_row_id: CaseRowId,
    pub case: CaseId,
    pub revision: Revision,
}

/// A cache of revisions by row id. It also lets all cells of a revision share the same strings.
#[derive(Default)]
pub struct RevisionsById(HashMap<RevisionRowId, RevisionRow>);

impl RevisionsById {
    pub fn get(&mut self, db: &Connection, id: RevisionRowId) -> Result<&RevisionRow> {
        match self.0.entry(id) {
            Entry::Occupied(cached) => Ok(cached.into_mut()),
            Entry::Vacant(entry) => Ok(entry.insert(load(db, id)?)),
        }
    }
}

/// A cache of revisions by name, for one transaction that may add new ones.
#[derive(Default)]
pub struct RevisionsByName(HashMap<(CaseId, Revision), RevisionRow>);

impl RevisionsByName {
    pub fn get_or_insert(
        &mut self,
        db: &Connection,
        case: &CaseId,
        revision: &Revision,
    ) -> Result<&RevisionRow> {
        let entry = match self.0.entry((case.clone(), revision.clone())) {
            Entry::Occupied(cached) => return Ok(cached.into_mut()),
            Entry::Vacant(entry) => entry,
        };

        Ok(entry.insert(find_or_insert(db, case, revision)?))
    }
}

fn load(db: &Connection, id: RevisionRowId) -> Result<RevisionRow> {
    let mut query = db.prepare_cached(
        "SELECT revisions.case_id, cases.name AS case_name, revisions.name AS revision
         FROM revisions
         JOIN cases ON cases.id = revisions.case_id
         WHERE revisions.id = ?",
    )?;
    let revision = query.query_one([id], |row| {
        Ok(RevisionRow {
            id,
            case_row_id: row.get("case_id")?,
            case: row.get("case_name")?,
            revision: row.get("revision")?,
        })
    })?;
    Ok(revision)
}

/// The ids of those rows of a case and its revision that exist already.
#[derive(Default)]
struct StoredIds {
    case: Option<CaseRowId>,
    revision: Option<RevisionRowId>,
}

fn find_or_insert(db: &Connection, case: &CaseId, revision: &Revision) -> Result<RevisionRow> {
    let stored = find_ids(db, case, revision)?;
    let case_row_id = match stored.case {
        Some(id) => id,
        None => insert_case(db, case)?,
    };
    let id = match stored.revision {
        Some(id) => id,
        None => insert_revision(db, case_row_id, revision)?,
    };

    Ok(RevisionRow {
        id,
        case_row_id,
        case: case.clone(),
        revision: revision.clone(),
    })
}

fn find_ids(db: &Connection, case: &CaseId, revision: &Revision) -> Result<StoredIds> {
    let mut query = db.prepare_cached(
        "SELECT cases.id AS case_id, revisions.id AS revision_id
         FROM cases
         LEFT JOIN revisions ON revisions.case_id = cases.id AND revisions.name = ?
         WHERE cases.name = ?",
    )?;
    let ids = query.query_one((revision, case), |row| {
        Ok(StoredIds {
            case: row.get("case_id")?,
            revision: row.get("revision_id")?,
        })
    });
    Ok(ids.optional()?.unwrap_or_default())
}

fn insert_case(db: &Connection, case: &CaseId) -> Result<CaseRowId> {
    let mut insert = db.prepare_cached("INSERT INTO cases (name) VALUES (?)")?;
    Ok(CaseRowId(insert.insert([case])?))
}

fn insert_revision(db: &Connection, case: CaseRowId, revision: &Revision) -> Result<RevisionRowId> {
    let mut insert = db.prepare_cached("INSERT INTO revisions (case_id, name) VALUES (?, ?)")?;
    Ok(RevisionRowId(insert.insert((case, revision))?))
}
