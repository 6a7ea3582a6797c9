//! Keeps run documents on disk until a server has them.
//!
//! There is no lock. A file appears whole or not at all, sending it twice is the same as once, and it
//! is removed only after a receipt. So any number of agents may share a spool, and any may be killed.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::{agent::system::os, model::Run};

const EXTENSION: &str = ".json.gz";
const RUN_HASH_BYTES: usize = 8;

/// A file name of the form `SEQUENCE-RUN-UNIQUE.json.gz`. Names sort in the order of sending.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentName(String);

impl DocumentName {
    fn new(sequence_number: u64, run: &Run) -> Self {
        // A run's id can be any text, and a file's name cannot.
        let run_hash = hex::encode(&Sha256::digest(run.id.as_str())[..RUN_HASH_BYTES]);
        let unique = uuid::Uuid::new_v4().simple();
        Self(format!(
            "{sequence_number:012}-{run_hash}-{unique}{EXTENSION}"
        ))
    }

    fn as_str(&self) -> &str {
        &self.0
    }

    fn sequence_number(&self) -> Option<u64> {
        self.as_str().split('-').next()?.parse().ok()
    }

    /// Returns the part of the name that all documents of one run share.
    pub fn run_hash(&self) -> &str {
        let name = self.as_str();
        name.split('-').nth(1).unwrap_or(name)
    }
}

/// The documents that exist only in memory, and the reason why the disk did not take them.
#[derive(Debug)]
pub struct UnwrittenDocuments {
    pub count: usize,
    pub cause: io::Error,
}

pub struct Spool {
    folder: PathBuf,
    state: Mutex<SpoolState>,
}

struct SpoolState {
    /// This counts on from the names in the folder. A time would not do, since a clock can go back.
    last_sequence_number: u64,
    /// The disk has not taken these gzipped documents yet.
    unwritten: BTreeMap<DocumentName, Vec<u8>>,
}

impl Spool {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let names = document_names_in(folder)?;
        let last_sequence_number = names.last().and_then(DocumentName::sequence_number);
        let state = SpoolState {
            last_sequence_number: last_sequence_number.unwrap_or(0),
            unwritten: BTreeMap::new(),
        };
        Ok(Self {
            folder: folder.to_owned(),
            state: Mutex::new(state),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn refused_folder(&self) -> PathBuf {
        self.folder.join("refused")
    }

    /// Adds a document. If the disk does not take it, it still waits its turn, but in memory.
    pub fn add(&self, run: &Run) -> io::Result<()> {
        let document = to_gzipped_json(run)?;

        let mut state = self.state.lock();
        state.last_sequence_number += 1;
        let name = DocumentName::new(state.last_sequence_number, run);
        state.unwritten.insert(name, document);
        self.write_unwritten(&mut state)
    }

    /// Tries again to write the documents that are only in memory.
    pub fn flush(&self) -> Result<(), UnwrittenDocuments> {
        let mut state = self.state.lock();
        self.write_unwritten(&mut state)
            .map_err(|cause| UnwrittenDocuments {
                count: state.unwritten.len(),
                cause,
            })
    }

    fn write_unwritten(&self, state: &mut SpoolState) -> io::Result<()> {
        while let Some(oldest) = state.unwritten.first_entry() {
            write_durably(&self.folder, oldest.key(), oldest.get())?;
            oldest.remove();
        }
        Ok(())
    }

    /// Returns the documents that are still to be sent, oldest first.
    pub fn waiting(&self) -> io::Result<BTreeSet<DocumentName>> {
        let state = self.state.lock();
        let mut names = document_names_in(&self.folder)?;
        names.extend(state.unwritten.keys().cloned());
        Ok(names)
    }

    /// Returns the gzipped document, or `None` if another agent has sent it meanwhile.
    pub fn read(&self, name: &DocumentName) -> io::Result<Option<Vec<u8>>> {
        if let Some(document) = self.state.lock().unwritten.get(name) {
            return Ok(Some(document.clone()));
        }
        ignore_not_found(fs::read(self.path_of(name)))
    }

    pub fn remove(&self, name: &DocumentName) -> io::Result<()> {
        let was_in_memory = self.state.lock().unwritten.remove(name).is_some();
        if !was_in_memory {
            ignore_not_found(fs::remove_file(self.path_of(name)))?;
        }
        Ok(())
    }

    /// Moves a refused document out of the others' way, and returns its new path.
    pub fn set_aside(&self, name: &DocumentName) -> io::Result<PathBuf> {
        self.write_unwritten(&mut self.state.lock())?;

        let refused_folder = self.refused_folder();
        fs::create_dir_all(&refused_folder)?;
        let new_path = refused_folder.join(name.as_str());
        ignore_not_found(fs::rename(self.path_of(name), &new_path))?;
        Ok(new_path)
    }

    /// Returns the documents that have been set aside, also by earlier agents.
    pub fn refused(&self) -> io::Result<BTreeSet<DocumentName>> {
        document_names_in(&self.refused_folder())
    }

    /// Puts all documents that were set aside back among those that wait.
    pub fn requeue_refused(&self) -> io::Result<()> {
        for name in self.refused()? {
            let refused_path = self.refused_folder().join(name.as_str());
            ignore_not_found(fs::rename(refused_path, self.path_of(&name)))?;
        }
        Ok(())
    }

    fn path_of(&self, name: &DocumentName) -> PathBuf {
        self.folder.join(name.as_str())
    }
}

fn to_gzipped_json(run: &Run) -> io::Result<Vec<u8>> {
    let mut writer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast()));
    serde_json::to_writer(&mut writer, run)?;
    writer.into_inner()?.finish()
}

fn document_names_in(folder: &Path) -> io::Result<BTreeSet<DocumentName>> {
    let mut names = BTreeSet::new();
    let Some(entries) = ignore_not_found(fs::read_dir(folder))? else {
        return Ok(names);
    };
    for entry in entries {
        if let Ok(name) = entry?.file_name().into_string()
            && name.ends_with(EXTENSION)
        {
            names.insert(DocumentName(name));
        }
    }
    Ok(names)
}

fn write_durably(folder: &Path, name: &DocumentName, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(name.as_str()))?;
    // The next case may lock the machine up, and a new name is on disk only once its folder is.
    os::sync_folder(folder)
}

fn ignore_not_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
