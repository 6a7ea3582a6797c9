//! The histories that a store keeps in memory between queries.

use std::{collections::HashSet, sync::Arc};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;

use super::revisions::RevisionsById;
use crate::{
    analysis::{History, news::NewsEntry},
    model::RunNo,
};

#[derive(Default)]
pub struct HistoryCache {
    /// This is locked only briefly, so a reader that is up to date never waits for a load.
    pub current: Mutex<Snapshot>,
    /// This stays locked during a load, so that one reader loads the history for all.
    pub loading: Mutex<RevisionsById>,
    /// Only the past history that was asked for last is kept.
    pub past: Mutex<Option<PastSnapshot>>,
    /// This stays locked while the log is brought up to date.
    pub news: Mutex<Option<NewsSnapshot>>,
}

/// The history as it was in one generation of the database.
#[derive(Clone)]
pub struct Snapshot {
    pub generation: i64,
    pub history: Arc<History>,
}

/// The default is empty, and older than even a new database, so the first refresh loads everything.
impl Default for Snapshot {
    fn default() -> Self {
        Self {
            generation: -1,
            history: Arc::default(),
        }
    }
}

/// The history of the runs that had started by `as_of`, in one generation of the database.
pub struct PastSnapshot {
    pub as_of: DateTime<Utc>,
    pub generation: i64,
    pub history: Arc<History>,
}

/// The log of news, which holds until the history changes or a run is no longer waited for.
pub struct NewsSnapshot {
    pub generation: i64,
    pub runs_in_progress: HashSet<RunNo>,
    pub log: Arc<Vec<NewsEntry>>,
}
