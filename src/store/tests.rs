//! On a real file, with invented runs.

use chrono::DateTime;
use itertools::Itertools;
use proptest::prelude::*;
use strum::VariantArray;

use super::*;
use crate::model::{CaseResult, Outcome, Run, Stack, Status};

fn open() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("test.db")).unwrap();
    (folder, store)
}

fn run(number: usize, day: i64, driver: u8, results: &[(u8, Status)]) -> Run {
    let stack = Stack {
        driver_version: driver.to_string(),
        ..Stack::default()
    };
    let result = |(case, (revision, status)): (usize, &(u8, Status))| {
        let outcome = Outcome {
            build_seconds: Some(0.01 * (1 + day) as f64),
            log: Some("the same log".into()),
            ..Outcome::bare(*status)
        };
        CaseResult::new(
            format!("case-{case}").into(),
            revision.to_string().into(),
            Outcome {
                message: Some(day.to_string()),
                ..outcome
            },
        )
    };
    let header = Run::new(
        number.to_string().into(),
        "m".into(),
        DateTime::from_timestamp(day * 86_400, 0).unwrap(),
        stack,
    );
    Run {
        results: results.iter().enumerate().map(result).collect(),
        ..header
    }
}

fn cells(history: &crate::analysis::History) -> String {
    history
        .columns()
        .map(|(_, column)| format!("{:?}", (column.stack.driver(), column.cells())))
        .sorted()
        .join("\n")
}

#[test]
fn a_log_that_repeats_is_stored_once_in_a_wal_database() {
    let (_folder, store) = open();
    for day in 0..3 {
        store
            .ingest(&run(day, day as i64, 1, &[(1, Status::Fail); 4]))
            .unwrap();
    }
    let found = store.read(|db| {
        let sql = "SELECT (SELECT count(*) FROM results), (SELECT count(*) FROM logs), journal_mode FROM pragma_journal_mode";
        Result::<(u32, u32, String)>::Ok(db.query_one(sql, [], |row| row.try_into())?)
    });
    assert_eq!(found.unwrap(), (12, 1, "wal".into()));
}

#[test]
fn several_can_create_one_database_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/test.db");
    std::thread::scope(|scope| {
        for number in 0..8 {
            let path = &path;
            scope.spawn(move || {
                Store::open(path)
                    .unwrap()
                    .ingest(&run(number, 1, 1, &[(1, Status::Pass)]))
                    .unwrap()
            });
        }
    });
    assert_eq!(
        Store::open(&path).unwrap().history().unwrap().lineages[0]
            .newest()
            .cells()[0]
            .passes,
        8
    );
}

#[test]
fn a_released_migration_is_never_edited() {
    assert_eq!(
        hex::encode(values::hash(include_bytes!(
            "../../migrations/01-history/up.sql"
        ))),
        "5aab04924d3124ff0a9a40ecabb22acc"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::fuzz::config() })]

    #[test]
    fn what_ingest_keeps_current_is_what_a_rebuild_and_a_past_date_derive(
        runs in prop::collection::vec((0..9_i64, 1..3_u8, prop::collection::vec((1..3_u8, prop::sample::select(Status::VARIANTS)), 0..4)), 1..16),
    ) {
        let (_folder, store) = open();
        let runs = runs.iter().enumerate().map(|(number, (day, driver, results))| run(number, *day, *driver, results)).collect_vec();
        for run in &runs {
            store.ingest(&Run { results: run.results[..run.results.len() / 2].into(), ..run.clone() }).unwrap();
            store.history().unwrap();
        }
        store.ingest_all(runs.iter().map(Result::<_>::Ok)).unwrap();
        let kept = cells(&store.history().unwrap());
        store.rebuild().unwrap();
        prop_assert_eq!(cells(&Store::open(store.path()).unwrap().history().unwrap()), kept);

        let day = DateTime::from_timestamp(4 * 86_400, 0).unwrap();
        let past = cells(&store.view(Some(day.date_naive()), true).unwrap());
        for late in runs.iter().filter(|run| run.started > day) {
            store.exclude(&store.run_named(late.id.as_str()).unwrap(), Some("later")).unwrap();
        }
        prop_assert_eq!(cells(&store.history().unwrap()), past);
    }
}
