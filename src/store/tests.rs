//! Tests the store on a real file, with invented runs.

use chrono::{DateTime, TimeDelta, Utc};
use itertools::Itertools;
use proptest::{collection::vec, prelude::*, sample::select};
use strum::VariantArray;
use tempfile::TempDir;

use super::{Result, Store, sql_types::content_hash};
use crate::{
    analysis::History,
    model::{CaseResult, Outcome, Run, Stack, Status},
};

/// The store's file is removed when the returned folder is dropped.
fn temporary_store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("test.db")).unwrap();
    (folder, store)
}

fn start_of_day(day: i64) -> DateTime<Utc> {
    let first_day: DateTime<Utc> = "2026-01-01T00:00:00Z".parse().unwrap();
    first_day + TimeDelta::days(day)
}

/// Invents a run. `results` has the revision and the status of `case-0`, `case-1` and so on.
fn invented_run(id: usize, day: i64, driver: u8, results: &[(u8, Status)]) -> Run {
    let stack = Stack {
        driver_version: driver.to_string(),
        ..Stack::default()
    };
    let mut run = Run::new(id.to_string().into(), "m".into(), start_of_day(day), stack);

    for (index, (revision, status)) in results.iter().enumerate() {
        let outcome = Outcome {
            message: Some(day.to_string()),
            build_seconds: Some(0.01 * (1 + day) as f64),
            log: Some("the same log".into()),
            ..Outcome::from_status(*status)
        };
        let case = format!("case-{index}").into();
        let revision = revision.to_string().into();
        run.results.push(CaseResult::new(case, revision, outcome));
    }
    run
}

/// Generates runs of two drivers on any of nine days, each with up to three cases in two revisions.
fn arbitrary_runs() -> impl Strategy<Value = Vec<Run>> {
    let day = 0..9_i64;
    let driver = 1..3_u8;
    let revision = 1..3_u8;
    let results = vec((revision, select(Status::VARIANTS)), 0..4);

    vec((day, driver, results), 1..16).prop_map(|runs| {
        runs.into_iter()
            .enumerate()
            .map(|(id, (day, driver, results))| invented_run(id, day, driver, &results))
            .collect()
    })
}

/// Prints every cell, so that two histories can be compared.
fn print_cells(history: &History) -> String {
    history
        .columns()
        .map(|column| format!("{}: {:?}", column.stack.driver(), column.cells()))
        .sorted()
        .join("\n")
}

#[test]
fn a_log_that_repeats_is_stored_once_in_a_wal_database() {
    let (_folder, store) = temporary_store();
    for day in 0..3 {
        let run = invented_run(day, day as i64, 1, &[(1, Status::Fail); 4]);
        store.ingest(&run).unwrap();
    }

    let db = store.readers.get().unwrap();
    let count_rows = |table: &str| -> u32 {
        let sql = format!("SELECT count(*) AS count FROM {table}");
        db.query_one(&sql, [], |row| row.get("count")).unwrap()
    };
    let journal_mode: String = db
        .query_one("PRAGMA journal_mode", [], |row| row.get("journal_mode"))
        .unwrap();
    assert_eq!(count_rows("results"), 12);
    assert_eq!(count_rows("logs"), 1);
    assert_eq!(journal_mode, "wal");
}

#[test]
fn several_can_create_one_database_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("new/test.db");
    std::thread::scope(|scope| {
        for id in 0..8 {
            scope.spawn(move || {
                let store = Store::open(path).unwrap();
                store
                    .ingest(&invented_run(id, 1, 1, &[(1, Status::Pass)]))
                    .unwrap();
            });
        }
    });

    let history = Store::open(path).unwrap().history().unwrap();
    let column = history.lineages[0].newest_column();
    assert_eq!(column.cells()[0].passes, 8);
}

#[test]
fn a_released_migration_is_never_edited() {
    let hash = |migration: &[u8]| hex::encode(content_hash(migration));
    let history = include_bytes!("../../migrations/01-history/up.sql");
    let activity = include_bytes!("../../migrations/02-activity/up.sql");
    assert_eq!(hash(history), "5aab04924d3124ff0a9a40ecabb22acc");
    assert_eq!(hash(activity), "da3329612c0cd154ea4e493ffc76ef7d");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::fuzz::config() })]

    #[test]
    fn what_ingest_keeps_current_is_what_a_rebuild_and_a_past_date_derive(runs in arbitrary_runs()) {
        // Each run arrives in two documents, and the history is refreshed in between.
        let (_folder, store) = temporary_store();
        for run in &runs {
            let mut first_half = run.clone();
            first_half.results.truncate(run.results.len() / 2);
            store.ingest(&first_half).unwrap();
            store.history().unwrap();
        }
        store.ingest_all(runs.iter().map(Result::<_>::Ok)).unwrap();
        let after_ingest = print_cells(&store.history().unwrap());

        store.rebuild().unwrap();
        let after_rebuild = print_cells(&Store::open(store.path()).unwrap().history().unwrap());
        prop_assert_eq!(after_rebuild, after_ingest);

        // A view of a past day must equal the history with all later runs excluded.
        let day = start_of_day(4);
        let as_of_day = print_cells(&store.history_on(Some(day.date_naive())).unwrap());
        for later_run in runs.iter().filter(|run| run.started > day) {
            let stored = store.run_by_id(&later_run.id).unwrap().unwrap();
            store.set_exclusion(&stored, Some("later")).unwrap();
        }
        prop_assert_eq!(print_cells(&store.history().unwrap()), as_of_day);
    }
}
