//! Creates and removes the folders of drivers, so that nothing half done ever stays.
//!
//! A process changes a folder only while it holds the lock file beside it. The system releases that
//! lock if the process dies, and the next installation or removal then sweeps the folder away.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    process, thread,
    time::Duration,
};

use anyhow::{Context, Result, bail};

use crate::agent::{
    drivers::{
        installed::{MANIFEST_FILE, Manifest, drivers_folder},
        release::Release,
    },
    interrupt,
};

const LOCKS_FOLDER: &str = ".locks";
const WORK_PREFIX: &str = ".work-";
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Dropping this removes the folder, unless it has a manifest by then.
pub struct ClaimedFolder {
    pub path: PathBuf,
    lock_path: PathBuf,
    _lock: File,
}

impl ClaimedFolder {
    /// Returns `None` if another process holds the folder.
    fn try_claim(name: &str) -> Result<Option<Self>> {
        let parent = drivers_folder()?;
        let locks = parent.join(LOCKS_FOLDER);
        let lock_path = locks.join(name);
        let lock = fs::create_dir_all(&locks).and_then(|()| File::create(&lock_path));
        let lock = lock.with_context(|| format!("cannot write to {}", parent.display()))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self {
                path: parent.join(name),
                lock_path,
                _lock: lock,
            })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Calls `on_wait` once if another process holds the folder, and waits for that process.
    pub fn of_release(release: &Release, on_wait: impl FnOnce()) -> Result<Self> {
        let mut on_wait = Some(on_wait);
        loop {
            if let Some(folder) = Self::try_claim(&release.folder_name())? {
                return Ok(folder);
            }
            if let Some(on_wait) = on_wait.take() {
                on_wait();
            }
            interrupt::check()?;
            thread::sleep(LOCK_POLL_INTERVAL);
        }
    }

    /// Returns a new folder for lists and downloads. The system's temporary one may be memory.
    pub fn for_work() -> Result<Self> {
        let name = format!("{WORK_PREFIX}{}", uuid::Uuid::new_v4().simple());
        let folder = loop {
            // A sweep can hold even a new lock, for a moment.
            if let Some(folder) = Self::try_claim(&name)? {
                break folder;
            }
        };
        folder.make_empty()?;
        Ok(folder)
    }

    pub fn make_empty(&self) -> io::Result<()> {
        if self.path.exists() {
            fs::remove_dir_all(&self.path)?;
        }
        fs::create_dir(&self.path)
    }

    /// Turns the folder into an installed driver.
    pub fn complete(&self, manifest: &Manifest) -> Result<()> {
        write_in_one_step(
            &self.path.join(MANIFEST_FILE),
            &serde_json::to_vec_pretty(manifest)?,
        )
    }
}

impl Drop for ClaimedFolder {
    fn drop(&mut self) {
        if !self.path.join(MANIFEST_FILE).exists() {
            fs::remove_dir_all(&self.path).ok();
        }
        // Another process may wait for the lock of a driver, so that file has to stay.
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(WORK_PREFIX) {
            fs::remove_file(&self.lock_path).ok();
        }
    }
}

pub fn write_in_one_step(path: &Path, contents: &[u8]) -> Result<()> {
    let new_path = path.with_extension(format!("new-{}", process::id()));
    let written = File::create(&new_path).and_then(|mut file| {
        file.write_all(contents)?;
        file.sync_all()?;
        fs::rename(&new_path, path)
    });
    if written.is_err() {
        fs::remove_file(new_path).ok();
    }
    Ok(written?)
}

/// Removes what killed processes have left. Only a folder that has a lock file is clmatrix's own.
pub fn sweep() -> Result<()> {
    let parent = drivers_folder()?;
    for lock in fs::read_dir(parent.join(LOCKS_FOLDER))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = lock.file_name();
        if parent.join(&name).exists() && !parent.join(&name).join(MANIFEST_FILE).exists() {
            drop(ClaimedFolder::try_claim(&name.to_string_lossy())?);
        }
    }
    Ok(())
}

pub fn remove(release: &Release) -> Result<()> {
    sweep()?;
    let folder = ClaimedFolder::of_release(release, || {})?;
    let path = folder.path.join(MANIFEST_FILE);
    let manifest = File::open(&path).with_context(|| format!("{release} is not installed"))?;
    if manifest.try_lock().is_err() {
        bail!("{release} is in use by another clmatrix; remove it once that has ended");
    }
    fs::remove_file(path)?;
    fs::remove_dir_all(&folder.path)
        .with_context(|| format!("cannot remove {}", folder.path.display()))
}
