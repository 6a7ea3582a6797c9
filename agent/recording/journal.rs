//! What is about to run is on disk before it runs, and each result as soon as it is known.
//!
//! A journal is one JSON value a line, locked while its agent lives. One that nobody has locked is
//! what a freeze or a kill has left.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    agent::system::os,
    model::{CaseId, CaseResult, CaseSource, Run},
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The first line.
    Opened {
        boot: Option<String>,
        uploads: bool,
    },
    /// With no results. Runs are numbered in the order of these lines.
    Run(Box<Run>),
    Starting(Box<Starting>),
    /// It has stopped running, with no result yet.
    Paused {
        run: usize,
        case: CaseId,
    },
    Finished {
        run: usize,
        result: Box<CaseResult>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Starting {
    pub run: usize,
    pub source: CaseSource,
    pub at: DateTime<Utc>,
    pub on_gpu: bool,
    #[serde(default)]
    pub pci_address: Option<String>,
    /// The user asked for this case again, after it was blamed for a lock-up.
    pub retry: bool,
    /// What runs is not the case as it is written, but an edit of it.
    #[serde(default)]
    pub variant: bool,
}

pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    pub fn open(folder: &Path, uploads: bool) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // It gets its name once it is locked, so that no other agent takes it for a dead one's.
        let unnamed = tempfile::NamedTempFile::new_in(folder)?;
        unnamed.as_file().lock()?;
        let path = folder.join(format!("{}.jsonl", uuid::Uuid::new_v4().simple()));
        let journal = Self {
            file: unnamed.persist(&path)?,
            path,
        };
        journal.write(&Entry::Opened {
            boot: os::boot_id(),
            uploads,
        })?;
        folder.ancestors().take(3).try_for_each(os::sync_folder)?;
        Ok(journal)
    }

    /// The line is on disk only after [`Self::sync`].
    pub fn write(&self, entry: &Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        (&self.file).write_all(&line)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// For when all that it holds is stored.
    pub fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// Keeps it under a name that is not recovered, and returns that.
    pub fn set_aside(self) -> io::Result<PathBuf> {
        let aside = self.path.with_extension("refused");
        fs::rename(&self.path, &aside).map(|()| aside)
    }

    /// The journals whose agents are gone, now locked by this one.
    pub fn abandoned(folder: &Path) -> io::Result<Vec<Self>> {
        let mut found = Vec::new();
        for entry in folder
            .exists()
            .then(|| fs::read_dir(folder))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let path = entry?.path();
            if path.extension().is_none_or(|ending| ending != "jsonl") {
                continue;
            }
            let file = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            match file.try_lock() {
                Ok(()) if path.exists() => found.push(Self { file, path }),
                Ok(()) | Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(found)
    }

    /// A freeze can leave the last line cut off, or zeros in its place. Such a line is passed over.
    pub fn read(&self) -> io::Result<JournalContents> {
        let mut remains = JournalContents::default();
        for line in BufReader::new(&self.file).split(b'\n') {
            match serde_json::from_slice(&line?) {
                Ok(Entry::Opened { boot, uploads }) => {
                    (remains.boot, remains.uploads) = (boot, uploads)
                }
                Ok(Entry::Run(run)) => remains.runs.push(*run),
                Ok(Entry::Starting(start)) => {
                    remains
                        .running
                        .insert((start.run, start.source.case.clone()), *start);
                }
                Ok(Entry::Paused { run, case }) => drop(remains.running.remove(&(run, case))),
                Ok(Entry::Finished { run, result }) => remains.finish(run, *result),
                Err(_) => {}
            }
        }
        Ok(remains)
    }
}

#[derive(Default)]
pub struct JournalContents {
    pub boot: Option<String>,
    pub uploads: bool,
    pub runs: Vec<Run>,
    pub running: BTreeMap<(usize, CaseId), Starting>,
}

impl JournalContents {
    /// Gives the run with this number a result, whose case is then no longer running.
    pub fn finish(&mut self, number: usize, result: CaseResult) {
        let started = self.running.remove(&(number, result.case.clone()));
        if let Some(run) = self.runs.get_mut(number) {
            run.cases.extend(started.map(|start| start.source));
            run.results.push(result);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Outcome, Stack, Status};

    fn start(name: &str) -> Entry {
        let source = crate::corpus::from_text(name, b"kernel void k() {}")
            .unwrap()
            .source;
        Entry::Starting(Box::new(Starting {
            run: 0,
            source,
            at: Utc::now(),
            on_gpu: false,
            pci_address: None,
            retry: false,
            variant: false,
        }))
    }

    #[test]
    fn only_a_dead_agents_journal_is_taken_and_it_tells_what_had_finished_and_what_ran() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("journal");
        assert!(Journal::abandoned(&folder).unwrap().is_empty());

        let journal = Journal::open(&folder, true).unwrap();
        let result = CaseResult::new("done".into(), "1".into(), Outcome::bare(Status::Pass));
        for entry in [
            Entry::Run(Run::new("1".into(), "m".into(), Utc::now(), Stack::default()).into()),
            start("done.cl"),
            start("paused.cl"),
            start("running.cl"),
            Entry::Finished {
                run: 0,
                result: result.clone().into(),
            },
            Entry::Paused {
                run: 0,
                case: "paused".into(),
            },
        ] {
            journal.write(&entry).unwrap();
        }
        (&journal.file)
            .write_all(b"{\"finished\":{\"ru\0\0")
            .unwrap();
        assert!(
            Journal::abandoned(&folder).unwrap().is_empty(),
            "its agent lives"
        );

        drop(journal);
        let [found] = <[Journal; 1]>::try_from(Journal::abandoned(&folder).unwrap())
            .ok()
            .unwrap();
        let remains = found.read().unwrap();
        assert_eq!((&remains.boot, remains.uploads), (&os::boot_id(), true));
        assert_eq!(remains.runs[0].results, [result]);
        assert_eq!(remains.runs[0].cases[0].file, "done.cl");
        assert_eq!(
            Vec::from_iter(remains.running.into_keys()),
            [(0, "running".into())]
        );

        assert!(found.set_aside().unwrap().exists());
        assert!(Journal::abandoned(&folder).unwrap().is_empty());
    }

    #[test]
    #[cfg(unix)]
    fn a_journal_that_has_just_gone_is_passed_over_and_an_unreadable_one_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let link = |target, name| std::os::unix::fs::symlink(target, folder.path().join(name));
        link("nowhere", "gone.jsonl").unwrap();
        assert!(Journal::abandoned(folder.path()).unwrap().is_empty());
        link("loop.jsonl", "loop.jsonl").unwrap();
        assert!(Journal::abandoned(folder.path()).is_err());
    }

    #[test]
    fn a_removed_journal_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        Journal::open(folder.path(), false)
            .unwrap()
            .remove()
            .unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
