//! The machines that report, and what the webhook has been told.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use rusqlite::Connection;

use super::{Error, Result, Store, values::At};
use crate::model::{CaseId, StackNo, limits};

/// A regression or a fix, on a stack where it was seen.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WebhookEvent {
    pub case: CaseId,
    pub stack: StackNo,
    pub fix: bool,
}

/// The machine's row.
pub(super) fn heard_from(db: &Connection, machine: &str, at: DateTime<Utc>) -> Result<i64> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO machines VALUES (NULL, ?1, ?2)
         ON CONFLICT DO UPDATE SET heard = max(heard, ?2) RETURNING id",
    )?;
    Ok(upsert.query_one((machine, At(at)), |row| row.get(0))?)
}

impl Store {
    pub fn heartbeat(&self, machine: &str) -> Result<()> {
        limits::check_name("machine", machine).map_err(Error::Invalid)?;
        self.write(|db| heard_from(db, machine, Utc::now()).map(drop))
    }

    /// By name, each with when it was last heard from.
    pub fn machines(&self) -> Result<Vec<(String, DateTime<Utc>)>> {
        self.read(|db| {
            let mut all = db.prepare_cached("SELECT name, heard FROM machines ORDER BY name")?;
            Ok(all
                .query_map([], |row| Ok((row.get(0)?, row.get::<_, At>(1)?.0)))?
                .try_collect()?)
        })
    }

    /// `None` until [`Self::announce`] is first called.
    pub fn announced(&self) -> Result<Option<HashSet<WebhookEvent>>> {
        self.read(|db| {
            let mut all = db
                .prepare("SELECT name, stack, fix FROM announced JOIN cases c ON c.id = case_id")?;
            let all = all.query_map([], |row| {
                Ok(WebhookEvent {
                    case: row.get(0)?,
                    stack: row.get(1)?,
                    fix: row.get(2)?,
                })
            })?;
            let announcing: bool =
                db.query_one("SELECT announcing FROM meta", [], |row| row.get(0))?;
            Ok(announcing.then(|| all.try_collect()).transpose()?)
        })
    }

    pub fn announce(&self, news: &[WebhookEvent]) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE meta SET announcing = 1", [])?;
            let mut add = db.prepare(
                "INSERT OR IGNORE INTO announced SELECT id, ?, ? FROM cases WHERE name = ?",
            )?;
            Ok(news
                .iter()
                .try_for_each(|it| add.execute((it.stack, it.fix, &it.case)).map(drop))?)
        })
    }
}
