//! The table `news`: the log of what has been announced.

use std::{collections::HashSet, sync::Arc};

use chrono::{DateTime, NaiveDate, Utc};
use rusqlite::{Connection, named_params};

use super::{
    Error, Result, Store,
    history_cache::NewsSnapshot,
    sql_types::{Json, RowExt, Timestamp},
};
use crate::{
    analysis::{
        SILENCE_TIMEOUT,
        news::{EarlierPost, NewsEntry, NewsKind, NewsUpdate, RunStates},
    },
    model::RunNo,
};

impl Store {
    /// Brings the log up to date, and returns it with the oldest entry first.
    pub fn news(&self) -> Result<Arc<Vec<NewsEntry>>> {
        let mut cached = self.history_cache.news.lock();
        let generation = self.generation()?;
        let runs_in_progress = self.read(runs_in_progress)?;
        if let Some(snapshot) = cached.as_ref()
            && snapshot.generation == generation
            && snapshot.runs_in_progress == runs_in_progress
        {
            return Ok(Arc::clone(&snapshot.log));
        }

        // A run may begin or end while the history loads. It must not seem whole before it is.
        let history = self.history()?;
        let mut runs = self.read(run_states)?;
        runs.in_progress.extend(&runs_in_progress);

        let stored_log = self.read(load)?;
        let mut log = stored_log.clone();
        let earlier_posts = self.read(earlier_posts)?;
        let now = Utc::now();
        let update = NewsUpdate {
            history: &history,
            runs: &runs,
            earlier_posts: &earlier_posts,
            arrival_of: &|run| self.time_of(run, "received").unwrap_or(now),
            now,
        };
        update.apply_to(&mut log);

        if log != stored_log || !earlier_posts.is_empty() {
            match self.write(|db| save_changes(db, &stored_log, &log)) {
                // The entries of a read-only database come out the same each time.
                Ok(()) | Err(Error::ReadOnly) => {}
                Err(error) => return Err(error),
            }
        }
        let log = Arc::new(log);
        *cached = Some(NewsSnapshot {
            generation,
            runs_in_progress: runs.in_progress,
            log: Arc::clone(&log),
        });
        Ok(log)
    }

    /// Returns the entries that a new log would have had at the end of that day. None is stored.
    pub fn news_on(&self, day: NaiveDate) -> Result<Vec<NewsEntry>> {
        let now = Utc::now();
        let history = self.history_on(Some(day))?;
        let update = NewsUpdate {
            history: &history,
            runs: &RunStates::default(),
            earlier_posts: &HashSet::new(),
            arrival_of: &|run| self.time_of(run, "dated").unwrap_or(now),
            now,
        };
        let mut log = Vec::new();
        update.apply_to(&mut log);
        Ok(log)
    }

    fn time_of(&self, run: RunNo, column: &str) -> Result<DateTime<Utc>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT received, dated FROM runs WHERE id = ?")?;
            Ok(query.query_one([run], |row| row.get_time(column))?)
        })
    }

    pub fn record_posted(&self, entries: &[&NewsEntry]) -> Result<()> {
        self.write(|db| {
            let mut update = db.prepare("UPDATE news SET posted = TRUE WHERE uid = ?")?;
            for entry in entries {
                update.execute([&entry.id])?;
            }
            Ok::<_, Error>(())
        })?;
        *self.history_cache.news.lock() = None;
        Ok(())
    }

    /// What the database held before its first webhook is not new, and so counts as posted.
    pub fn prepare_for_webhook(&self) -> Result<()> {
        self.news()?;
        self.write(|db| {
            db.execute_batch(
                "UPDATE news SET posted = TRUE WHERE NOT (SELECT announcing FROM meta);
                 UPDATE meta SET announcing = TRUE;",
            )?;
            Ok::<_, Error>(())
        })?;
        *self.history_cache.news.lock() = None;
        Ok(())
    }
}

fn load(db: &Connection) -> Result<Vec<NewsEntry>> {
    let mut query = db.prepare_cached("SELECT posted, entry FROM news ORDER BY id")?;
    let entries = query.query_and_then([], |row| {
        let mut entry: NewsEntry = row.get_json("entry")?;
        entry.is_posted = row.get("posted")?;
        Ok(entry)
    })?;
    entries.collect()
}

fn save_changes(db: &Connection, stored_log: &[NewsEntry], log: &[NewsEntry]) -> Result<()> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO news (uid, posted, entry) VALUES (:uid, :posted, :entry)
         ON CONFLICT DO UPDATE SET entry = :entry",
    )?;
    for (index, entry) in log.iter().enumerate() {
        if stored_log.get(index) != Some(entry) {
            upsert.execute(named_params! {
                ":uid": entry.id,
                ":posted": entry.is_posted,
                ":entry": Json(entry),
            })?;
        }
    }
    db.execute("DELETE FROM announced", [])?;
    Ok(())
}

fn earlier_posts(db: &Connection) -> Result<HashSet<EarlierPost>> {
    let mut query = db.prepare_cached(
        "SELECT cases.name AS case_name, announced.stack, announced.fix
         FROM announced
         JOIN cases ON cases.id = announced.case_id",
    )?;
    let posts = query.query_and_then([], |row| {
        let is_fix: bool = row.get("fix")?;
        Ok(EarlierPost {
            kind: if is_fix {
                NewsKind::Fix
            } else {
                NewsKind::Regression
            },
            case: row.get("case_name")?,
            stack: row.get("stack")?,
        })
    })?;
    posts.collect()
}

fn run_states(db: &Connection) -> Result<RunStates> {
    let mut query = db.prepare_cached("SELECT id FROM runs WHERE excluded IS NOT NULL")?;
    let excluded = query.query_and_then([], |row| Ok(row.get("id")?))?;
    Ok(RunStates {
        excluded: excluded.collect::<Result<_>>()?,
        in_progress: runs_in_progress(db)?,
    })
}

fn runs_in_progress(db: &Connection) -> Result<HashSet<RunNo>> {
    let mut query = db.prepare_cached(
        "SELECT id FROM runs INDEXED BY runs_in_progress WHERE NOT finished AND received > ?",
    )?;
    let since = Timestamp(Utc::now() - SILENCE_TIMEOUT);
    let runs = query.query_and_then([since], |row| Ok(row.get("id")?))?;
    runs.collect()
}
