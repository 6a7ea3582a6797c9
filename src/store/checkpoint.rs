//! Moves all data into the database's main file at the end, because that is the one people copy.

use std::time::Duration;

use super::{Error, Result, Store};

/// At its end, a command that has written waits this long for another process's transaction.
const CHECKPOINT_TIMEOUT: Duration = Duration::from_secs(10);

impl Store {
    /// Moves the contents of the `-wal` file into the database, even while other processes have it
    /// open. After an error nothing is lost, and the next process to end tries again.
    pub fn checkpoint(&self) -> Result<()> {
        if self.is_read_only()? {
            return Ok(());
        }
        let writer = self.writer.lock();

        // A command that has only read must not wait for somebody else's import.
        let has_written = writer.total_changes() > 0;
        let timeout = if has_written {
            CHECKPOINT_TIMEOUT
        } else {
            Duration::ZERO
        };
        writer.busy_timeout(timeout)?;

        let was_blocked: bool =
            writer.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get("busy"))?;
        if was_blocked {
            return Err(Error::Busy);
        }
        Ok(())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.checkpoint().ok();
    }
}
