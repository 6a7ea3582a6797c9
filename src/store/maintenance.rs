//! Backs the database up, prunes its old logs and rebuilds its cells.

use std::{fs::File, path::Path};

use chrono::{DateTime, Utc};
use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};
use tempfile::NamedTempFile;

use super::{Error, Result, Store, cells, sql_types::Timestamp};
use crate::model::StackNo;

impl Store {
    /// Copies one state of the database to a new file, while others go on writing. The file appears
    /// whole or not at all.
    pub fn backup(&self, file: &Path) -> Result<()> {
        let folder = std::path::absolute(file)?.with_file_name("");
        let temporary = NamedTempFile::new_in(folder)?.into_temp_path();

        let mut copy = Connection::open(&temporary)?;
        self.read(|db| copy_database(db, &mut copy))?;
        copy.close().map_err(|(_, error)| error)?;

        File::options().write(true).open(&temporary)?.sync_all()?;
        temporary
            .persist_noclobber(file)
            .map_err(|failure| failure.error)?;
        Ok(())
    }

    /// Removes the logs that only runs from before this time have, and returns how many. Each
    /// cell's last pass and last failure keep their logs, because reports quote them.
    pub fn prune(&self, before: DateTime<Utc>) -> Result<usize> {
        self.write(|db| {
            detach_old_logs(db, before)?;
            delete_detached_logs(db)
        })
    }

    /// Derives all cells again from the results, and returns the number of stacks.
    pub fn rebuild(&self) -> Result<usize> {
        let stacks = self.read(all_stacks)?;
        // Each stack has a transaction of its own, so that uploads can go on in between.
        for stack in &stacks {
            self.write(|db| cells::rebuild(db, *stack))?;
        }
        Ok(stacks.len())
    }
}

fn copy_database(source: &Connection, copy: &mut Connection) -> Result<()> {
    const ALL_PAGES: i32 = -1;

    match Backup::new(source, copy)?.step(ALL_PAGES)? {
        StepResult::Done => Ok(()),
        _ => Err(Error::Busy),
    }
}

/// Takes the logs out of the details that no recent or quoted result uses. Those details also lose
/// their hash, so that a new result with the same logs gets a row that has them.
fn detach_old_logs(db: &Connection, before: DateTime<Utc>) -> Result<()> {
    db.execute(
        "WITH
             quoted (run, case_id) AS (
                 SELECT passed_run, case_id FROM cells JOIN revisions ON revisions.id = revision
                 UNION ALL
                 SELECT failed_run, case_id FROM cells JOIN revisions ON revisions.id = revision
             ),
             recent_runs AS (SELECT id FROM runs WHERE dated >= ?),
             kept_details (id) AS (
                 SELECT detail FROM results WHERE run IN recent_runs
                 UNION SELECT detail FROM attempts WHERE run IN recent_runs
                 UNION SELECT detail FROM quoted CROSS JOIN results USING (run, case_id)
                 UNION SELECT detail FROM quoted CROSS JOIN attempts USING (run, case_id)
             )
         UPDATE details
         SET hash = NULL,
             log = NULL, stdout = NULL, stderr = NULL, kernel_log = NULL, backtrace = NULL
         WHERE coalesce(log, stdout, stderr, kernel_log, backtrace) IS NOT NULL
             AND id NOT IN (SELECT id FROM kept_details WHERE id IS NOT NULL)",
        [Timestamp(before)],
    )?;
    Ok(())
}

/// Deletes the logs to which no details refer, and returns how many.
fn delete_detached_logs(db: &Connection) -> Result<usize> {
    let deleted = db.execute(
        "DELETE FROM logs
         WHERE id NOT IN (
             SELECT value
             FROM details, json_each(json_array(log, stdout, stderr, kernel_log, backtrace))
             WHERE value IS NOT NULL
         )",
        [],
    )?;
    Ok(deleted)
}

fn all_stacks(db: &Connection) -> Result<Vec<StackNo>> {
    let mut query = db.prepare("SELECT id FROM stacks")?;
    let stacks = query.query_and_then([], |row| Ok(row.get("id")?))?;
    stacks.collect()
}
