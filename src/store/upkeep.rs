//! Backing up, pruning and rebuilding.

use std::{fs::File, path::Path};

use chrono::{DateTime, Utc};
use itertools::Itertools;
use rusqlite::{
    Connection,
    backup::{Backup, StepResult},
};

use super::{Error, Result, Store, cells, values::At};
use crate::model::StackNo;

impl Store {
    /// A copy of one moment, while others go on writing. The file appears whole or not at all.
    pub fn backup(&self, file: &Path) -> Result<()> {
        let folder = std::path::absolute(file)?.with_file_name("");
        let partial = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        let mut copy = Connection::open(&partial)?;
        self.read(|db| match Backup::new(db, &mut copy)?.step(-1)? {
            StepResult::Done => Ok(()),
            _ => Err(Error::Busy),
        })?;
        copy.close().map_err(|(_, error)| error)?;
        File::options().write(true).open(&partial)?.sync_all()?;
        Ok(partial
            .persist_noclobber(file)
            .map_err(|failure| failure.error)?)
    }

    /// Removes the logs that only runs before that moment have, and returns how many. Each cell's
    /// last pass and last failure keep theirs, since reports quote them.
    pub fn prune(&self, before: DateTime<Utc>) -> Result<usize> {
        self.write(|db| {
            db.execute(
                "WITH kept (run, case_id) AS (
                     SELECT passed_run, case_id FROM cells JOIN revisions r ON r.id = revision
                     UNION ALL SELECT failed_run, case_id FROM cells JOIN revisions r ON r.id = revision),
                 recent AS (SELECT id FROM runs WHERE started >= ?),
                 used (id) AS (
                     SELECT detail FROM results WHERE run IN recent
                     UNION SELECT detail FROM attempts WHERE run IN recent
                     UNION SELECT detail FROM kept CROSS JOIN results USING (run, case_id)
                     UNION SELECT detail FROM kept CROSS JOIN attempts USING (run, case_id))
                 UPDATE details
                 SET hash = NULL, log = NULL, stdout = NULL, stderr = NULL, kernel_log = NULL, backtrace = NULL
                 WHERE coalesce(log, stdout, stderr, kernel_log, backtrace) IS NOT NULL
                     AND id NOT IN (SELECT id FROM used WHERE id IS NOT NULL)",
                [At(before)],
            )?;
            Ok(db.execute(
                "DELETE FROM logs WHERE id NOT IN (
                     SELECT value FROM details, json_each(json_array(log, stdout, stderr, kernel_log, backtrace))
                     WHERE value IS NOT NULL)",
                [],
            )?)
        })
    }

    /// Derives the cells again from the results, a stack at a time so that uploads go on.
    pub fn rebuild(&self) -> Result<usize> {
        let stacks: Vec<StackNo> = self.read(|db| {
            Result::<_>::Ok(
                db.prepare("SELECT id FROM stacks")?
                    .query_map([], |row| row.get(0))?
                    .try_collect()?,
            )
        })?;
        stacks
            .iter()
            .try_for_each(|stack| self.write(|db| cells::rebuild(db, *stack)))?;
        Ok(stacks.len())
    }
}
