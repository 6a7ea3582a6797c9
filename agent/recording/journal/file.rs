//! Creates, locks, writes and reads a journal's file.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use super::entries::{Entry, JournalContents};
use crate::agent::system::os;

const EXTENSION: &str = "jsonl";
/// The journal's folder and the agent's may be new, and the database's folder lists the latter.
const FOLDERS_TO_SYNC: usize = 3;

/// A journal's file, which this process has locked.
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts a journal for an agent that sends its results to a server if `is_uploading`.
    pub fn create(folder: &Path, is_uploading: bool) -> io::Result<Self> {
        fs::create_dir_all(folder)?;

        // It gets its name once it is locked, so that no other agent takes it for a dead one's.
        let unnamed = NamedTempFile::new_in(folder)?;
        unnamed.as_file().lock()?;
        let path = folder.join(format!("{}.{EXTENSION}", uuid::Uuid::new_v4().simple()));
        let file = unnamed.persist(&path)?;

        let journal = Self { file, path };
        journal.write(&Entry::Opened {
            boot_id: os::boot_id(),
            is_uploading,
        })?;
        for ancestor in folder.ancestors().take(FOLDERS_TO_SYNC) {
            os::sync_folder(ancestor)?;
        }
        Ok(journal)
    }

    /// Appends a line, which is on disk only after [`Self::sync`].
    pub fn write(&self, entry: &Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        (&self.file).write_all(&line)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Deletes the file. Call this only once all that it holds is stored.
    pub fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// Keeps the file under a name that recovery does not read, and returns that name.
    pub fn set_aside(self) -> io::Result<PathBuf> {
        let new_path = self.path.with_extension("refused");
        fs::rename(&self.path, &new_path)?;
        Ok(new_path)
    }

    /// Locks and returns the journals in the folder whose agents are gone.
    pub fn lock_abandoned(folder: &Path) -> io::Result<Vec<Self>> {
        let mut abandoned = Vec::new();
        if !folder.exists() {
            return Ok(abandoned);
        }
        for folder_entry in fs::read_dir(folder)? {
            let path = folder_entry?.path();
            if path.extension() == Some(EXTENSION.as_ref()) {
                abandoned.extend(Self::lock_if_abandoned(path)?);
            }
        }
        Ok(abandoned)
    }

    /// Another agent may remove the file at any moment until this one has the lock.
    fn lock_if_abandoned(path: PathBuf) -> io::Result<Option<Self>> {
        let file = match File::open(&path) {
            Ok(file) => file,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        };
        match file.try_lock() {
            Ok(()) if path.exists() => Ok(Some(Self { file, path })),
            Ok(()) | Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn read(&self) -> io::Result<JournalContents> {
        let mut contents = JournalContents::default();
        for line in BufReader::new(&self.file).split(b'\n') {
            // A freeze can leave the last line cut off, or zeros in its place.
            if let Ok(entry) = serde_json::from_slice(&line?) {
                contents.apply(entry);
            }
        }
        Ok(contents)
    }
}

#[cfg(test)]
mod tests {
    use chrono::Utc;

    use super::*;
    use crate::{
        agent::recording::journal::{CaseStart, RunningCase},
        corpus,
        model::{CaseResult, Outcome, Run, Stack, Status},
    };

    fn starting(file_name: &str) -> Entry {
        let case = corpus::parse_standalone(file_name, b"kernel void k() {}").unwrap();
        Entry::Starting(Box::new(CaseStart {
            run_index: 0,
            source: case.source,
            started_at: Utc::now(),
            is_on_gpu: false,
            pci_address: None,
            is_lockup_retry: false,
            is_variant: false,
            is_off_card: false,
        }))
    }

    fn in_first_run(case: &str) -> RunningCase {
        RunningCase {
            run_index: 0,
            case: case.into(),
        }
    }

    fn count_abandoned(folder: &Path) -> usize {
        Journal::lock_abandoned(folder).unwrap().len()
    }

    #[test]
    fn only_a_dead_agents_journal_is_taken_and_it_tells_what_had_finished_and_what_ran() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("journal");
        assert_eq!(count_abandoned(&folder), 0);

        let journal = Journal::create(&folder, true).unwrap();
        let run = Run::new("1".into(), "m".into(), Utc::now(), Stack::default());
        let result = CaseResult::new(
            "done".into(),
            "1".into(),
            Outcome::from_status(Status::Pass),
        );
        let entries = [
            Entry::Run(Box::new(run)),
            starting("done.cl"),
            starting("paused.cl"),
            starting("running.cl"),
            Entry::Finished {
                run_index: 0,
                result: Box::new(result.clone()),
                source: None,
            },
            Entry::Paused(in_first_run("paused")),
        ];
        for entry in &entries {
            journal.write(entry).unwrap();
        }
        let torn_line = b"{\"finished\":{\"ru\0\0";
        (&journal.file).write_all(torn_line).unwrap();
        assert_eq!(count_abandoned(&folder), 0, "its agent lives");

        drop(journal);
        let mut abandoned = Journal::lock_abandoned(&folder).unwrap();
        assert_eq!(abandoned.len(), 1);
        let journal = abandoned.remove(0);
        let contents = journal.read().unwrap();
        assert_eq!(contents.boot_id, os::boot_id());
        assert!(contents.is_uploading);
        assert_eq!(contents.runs[0].results, [result]);
        assert_eq!(contents.runs[0].cases[0].file_name, "done.cl");
        let running = Vec::from_iter(contents.running.into_keys());
        assert_eq!(running, [in_first_run("running")]);

        assert!(journal.set_aside().unwrap().exists());
        assert_eq!(count_abandoned(&folder), 0);
    }

    #[test]
    fn entries_keep_the_names_that_earlier_releases_wrote() {
        let lines = [
            r#"{"opened":{"boot":"b","uploads":true}}"#,
            r#"{"paused":{"run":1,"case":"c"}}"#,
        ];
        for line in lines {
            let entry: Entry = serde_json::from_str(line).unwrap();
            assert_eq!(serde_json::to_string(&entry).unwrap(), line);
        }

        let start = serde_json::to_value(starting("a.cl")).unwrap();
        for field in ["run", "source", "at", "on_gpu", "retry", "variant"] {
            assert!(start["starting"].get(field).is_some(), "{field}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_journal_that_has_just_gone_is_passed_over_and_an_unreadable_one_is_an_error() {
        use std::os::unix::fs::symlink;

        let folder = tempfile::tempdir().unwrap();
        symlink("nowhere", folder.path().join("gone.jsonl")).unwrap();
        assert_eq!(count_abandoned(folder.path()), 0);

        symlink("loop.jsonl", folder.path().join("loop.jsonl")).unwrap();
        assert!(Journal::lock_abandoned(folder.path()).is_err());
    }

    #[test]
    fn a_removed_journal_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal::create(folder.path(), false).unwrap();
        journal.remove().unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
