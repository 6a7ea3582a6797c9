//! Run documents that wait on disk until a server has them.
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

/// `TURN-RUN-UNIQUE.json.gz`, so that names sort in the order in which documents are sent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(String);

impl Name {
    fn new(turn: u64, run: &Run) -> Self {
        // A run's id is any text, which a file's name is not.
        let run = hex::encode(&Sha256::digest(run.id.as_str())[..8]);
        Self(format!(
            "{turn:012}-{run}-{}{EXTENSION}",
            uuid::Uuid::new_v4().simple()
        ))
    }

    fn turn(&self) -> u64 {
        self.0
            .split('-')
            .next()
            .and_then(|turn| turn.parse().ok())
            .unwrap_or(0)
    }

    /// The same for all documents of one run.
    pub fn run(&self) -> &str {
        self.0.split('-').nth(1).unwrap_or(&self.0)
    }
}

pub struct Spool {
    folder: PathBuf,
    memory: Mutex<Memory>,
}

struct Memory {
    /// Counts on from what is in the folder, since a clock can go back.
    last_turn: u64,
    /// What the disk did not take.
    unwritten: BTreeMap<Name, Vec<u8>>,
}

impl Spool {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let last_turn = names_in(folder)?.last().map_or(0, Name::turn);
        let memory = Mutex::new(Memory {
            last_turn,
            unwritten: BTreeMap::new(),
        });
        Ok(Self {
            folder: folder.to_owned(),
            memory,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn refused_folder(&self) -> PathBuf {
        self.folder.join("refused")
    }

    /// On an error the document still waits its turn, but in memory.
    pub fn add(&self, run: &Run) -> io::Result<()> {
        let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast()));
        serde_json::to_writer(&mut packer, run)?;
        let packed = packer.into_inner()?.finish()?;

        let mut memory = self.memory.lock();
        memory.last_turn += 1;
        let name = Name::new(memory.last_turn, run);
        memory.unwritten.insert(name, packed);
        self.write_out(&mut memory)
    }

    /// Tries again to write what is only in memory, and returns how much still is.
    pub fn flush(&self) -> Result<(), (usize, io::Error)> {
        let mut memory = self.memory.lock();
        self.write_out(&mut memory)
            .map_err(|error| (memory.unwritten.len(), error))
    }

    fn write_out(&self, memory: &mut Memory) -> io::Result<()> {
        while let Some(oldest) = memory.unwritten.first_entry() {
            write_durably(&self.folder, oldest.key(), oldest.get())?;
            oldest.remove();
        }
        Ok(())
    }

    /// Oldest first.
    pub fn waiting(&self) -> io::Result<BTreeSet<Name>> {
        let memory = self.memory.lock();
        let mut names = names_in(&self.folder)?;
        names.extend(memory.unwritten.keys().cloned());
        Ok(names)
    }

    /// The document in gzip form, unless another agent has sent it meanwhile.
    pub fn read(&self, name: &Name) -> io::Result<Option<Vec<u8>>> {
        if let Some(packed) = self.memory.lock().unwritten.get(name) {
            return Ok(Some(packed.clone()));
        }
        unless_gone(fs::read(self.folder.join(&name.0)))
    }

    pub fn remove(&self, name: &Name) -> io::Result<()> {
        if self.memory.lock().unwritten.remove(name).is_none() {
            unless_gone(fs::remove_file(self.folder.join(&name.0)))?;
        }
        Ok(())
    }

    /// Moves a document out of the others' way, and returns where it is.
    pub fn set_aside(&self, name: &Name) -> io::Result<PathBuf> {
        self.write_out(&mut self.memory.lock())?;
        let refused = self.refused_folder();
        fs::create_dir_all(&refused)?;
        let file = refused.join(&name.0);
        unless_gone(fs::rename(self.folder.join(&name.0), &file))?;
        Ok(file)
    }

    pub fn refused(&self) -> io::Result<BTreeSet<Name>> {
        names_in(&self.refused_folder())
    }

    /// Lets all that was set aside wait again.
    pub fn take_back_refused(&self) -> io::Result<()> {
        for Name(name) in self.refused()? {
            unless_gone(fs::rename(
                self.refused_folder().join(&name),
                self.folder.join(&name),
            ))?;
        }
        Ok(())
    }
}

fn names_in(folder: &Path) -> io::Result<BTreeSet<Name>> {
    let mut names = BTreeSet::new();
    for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten() {
        let name = entry?.file_name();
        let document = name.to_str().filter(|name| name.ends_with(EXTENSION));
        names.extend(document.map(|name| Name(name.to_owned())));
    }
    Ok(names)
}

fn write_durably(folder: &Path, name: &Name, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(&name.0))?;
    // The next case may lock the machine up, and a new name is on disk only once its folder is.
    os::sync_folder(folder)
}

fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
