//! Keeps the sources and the data of a capture on disk, so that memory stays flat.

use std::{
    fs,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::omission::Capturable;
use crate::model::{limits, plan::Build};

/// A capture stores at most this many bytes.
const DISK_LIMIT: usize = 1 << 30;

pub struct Storage {
    folder: TempDir,
    used_bytes: AtomicUsize,
}

/// This is the hash of some stored bytes. Equal bytes are stored once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(String);

impl Key {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }
}

impl Storage {
    pub fn create() -> Result<Self> {
        Ok(Self {
            folder: tempfile::tempdir().context("cannot create a temporary folder")?,
            used_bytes: AtomicUsize::new(0),
        })
    }

    pub fn check_room_for(&self, bytes: usize) -> Capturable<()> {
        if self.used_bytes.load(Relaxed) + bytes > DISK_LIMIT {
            let limit = limits::describe_size(DISK_LIMIT);
            return Err(format!("the limit of {limit} on disk is reached"));
        }
        Ok(())
    }

    pub fn is_half_full(&self) -> bool {
        self.used_bytes.load(Relaxed) > DISK_LIMIT / 2
    }

    pub fn store(&self, bytes: &[u8]) -> Result<Key> {
        let key = Key::of(bytes);
        let path = self.path_of(&key);
        if !path.exists() {
            fs::write(path, bytes).context("cannot write to the temporary folder")?;
            self.used_bytes.fetch_add(bytes.len(), Relaxed);
        }
        Ok(key)
    }

    pub fn load(&self, key: &Key) -> Result<Vec<u8>> {
        fs::read(self.path_of(key)).context("cannot read a capture from the temporary folder")
    }

    pub fn load_build(&self, key: &Key) -> Result<Build> {
        Ok(serde_json::from_slice(&self.load(key)?)?)
    }

    fn path_of(&self, Key(name): &Key) -> PathBuf {
        self.folder.path().join(name)
    }
}
