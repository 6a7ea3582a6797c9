//! The table `announced`: the regressions and fixes that have been sent to the webhook.

use std::collections::HashSet;

use rusqlite::{Connection, named_params};

use super::{Result, Store};
use crate::model::{CaseId, StackNo};

/// A regression or a fix of a case, on a stack where it was seen.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WebhookEvent {
    pub case: CaseId,
    pub stack: StackNo,
    /// This is true for a fix, and false for a regression.
    pub is_fix: bool,
}

impl Store {
    /// Returns the events that have been announced, or `None` if the database has never had a
    /// webhook.
    pub fn announced_events(&self) -> Result<Option<HashSet<WebhookEvent>>> {
        self.read(|db| {
            let has_had_webhook: bool = db.query_one("SELECT announcing FROM meta", [], |row| {
                row.get("announcing")
            })?;
            if !has_had_webhook {
                return Ok(None);
            }
            Ok(Some(load_events(db)?))
        })
    }

    /// Records that these events have been announced. Even an empty list records that the database
    /// has a webhook.
    pub fn record_announced(&self, events: &[WebhookEvent]) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE meta SET announcing = 1", [])?;

            let mut insert = db.prepare(
                "INSERT OR IGNORE INTO announced (case_id, stack, fix)
                 SELECT id, :stack, :fix FROM cases WHERE name = :case",
            )?;
            for event in events {
                insert.execute(named_params! {
                    ":case": event.case,
                    ":stack": event.stack,
                    ":fix": event.is_fix,
                })?;
            }
            Ok(())
        })
    }
}

fn load_events(db: &Connection) -> Result<HashSet<WebhookEvent>> {
    let mut query = db.prepare(
        "SELECT cases.name AS case_name, announced.stack, announced.fix
         FROM announced
         JOIN cases ON cases.id = announced.case_id",
    )?;
    let events = query.query_and_then([], |row| {
        Ok(WebhookEvent {
            case: row.get("case_name")?,
            stack: row.get("stack")?,
            is_fix: row.get("fix")?,
        })
    })?;
    events.collect()
}
