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

use super::system::os;
use crate::model::{CaseId, CaseResult, CaseSource, Run};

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
    /// The user asked for this case again, after it was blamed for a lock-up.
    pub retry: bool,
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
        let journal = Self { file: unnamed.persist(&path)?, path };
        journal.write(&Entry::Opened { boot: os::boot_id(), uploads })?;
        folder.ancestors().take(3).try_for_each(os::sync_folder)?;
        Ok(journal)
    }

    /// Only a start waits for the disk, and takes all before it along.
    pub fn write(&self, entry: &Entry) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        (&self.file).write_all(&line)?;
        if matches!(entry, Entry::Starting(_)) { self.file.sync_data() } else { Ok(()) }
    }

    /// For when all that it holds is stored.
    pub fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    /// The journals whose agents are gone, now locked by this one.
    pub fn abandoned(folder: &Path) -> io::Result<Vec<Self>> {
        let mut found = Vec::new();
        for entry in
            folder.exists().then(|| fs::read_dir(folder)).transpose()?.into_iter().flatten()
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
    pub fn read(&self) -> io::Result<Remains> {
        let mut remains = Remains::default();
        for line in BufReader::new(&self.file).split(b'\n') {
            match serde_json::from_slice(&line?) {
                Ok(Entry::Opened { boot, uploads }) => {
                    (remains.boot, remains.uploads) = (boot, uploads)
                }
                Ok(Entry::Run(run)) => remains.runs.push(*run),
                Ok(Entry::Starting(start)) => {
                    remains.running.insert((start.run, start.source.case.clone()), *start);
                }
                Ok(Entry::Paused { run, case }) => drop(remains.running.remove(&(run, case))),
                Ok(Entry::Finished { run, result }) => {
                    let started = remains.running.remove(&(run, result.case.clone()));
                    if let Some(run) = remains.runs.get_mut(run) {
                        run.cases.extend(started.map(|start| start.source));
                        run.results.push(*result);
                    }
                }
                Err(_) => {}
            }
        }
        Ok(remains)
    }
}

#[derive(Default)]
pub struct Remains {
    pub boot: Option<String>,
    pub uploads: bool,
    pub runs: Vec<Run>,
    pub running: BTreeMap<(usize, CaseId), Starting>,
}
