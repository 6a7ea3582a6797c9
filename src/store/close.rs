//! Leaves everything in the database's own file, since that is the file that people copy.

use std::time::Duration;

use super::{Error, Result, Store};

/// How long the end of a command waits for another process's transaction.
const PATIENCE: Duration = Duration::from_secs(10);

impl Store {
    /// Moves what is in the `-wal` file into the database, also while other processes have it open.
    /// After an error nothing is lost, and the next process to end tries again.
    pub fn checkpoint(&self) -> Result<()> {
        if self.is_read_only()? {
            return Ok(());
        }
        let writer = self.writer.lock();
        // A command that has only read must not wait for somebody else's import.
        let has_written = writer.total_changes() > 0;
        writer.busy_timeout(if has_written {
            PATIENCE
        } else {
            Duration::ZERO
        })?;
        let is_incomplete = writer.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| {
            row.get::<_, bool>("busy")
        })?;
        if is_incomplete {
            Err(Error::Busy)
        } else {
            Ok(())
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.checkpoint().ok();
    }
}
