//! The drivers that clmatrix has installed in the user's own folder.
//!
//! A driver's manifest is written last and removed first. So a folder without one is no driver,
//! however an installation or a removal has ended.

use std::{
    env,
    fs::{self, File},
    io,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::release::Release;
use crate::{agent::system::os, analysis::vendors::numbers};

pub const MANIFEST_FILE: &str = "driver.json";
/// This folder of a driver holds an ICD loader and a linker, which a machine may lack.
pub const FALLBACK_FOLDER: &str = "fallback";
/// A driver with a root of its own has its own packages in this folder.
pub const DRIVER_LAYER: &str = "driver";
/// All that those packages need is in this one, down to the C library.
pub const BASE_LAYER: &str = "base";
pub const ROOT_FORBIDDEN: &str = "the driver runs in a root of its own, which this system forbids. \
    That takes Linux 5.11, and user namespaces for users other than root";
const DEFAULT_PATH: &str = "/usr/bin:/bin";
const FOLDER_VARIABLE: &str = "CLMATRIX_DRIVERS";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub release: Release,
    /// This is the driver's library, as a worker sees it.
    pub library: PathBuf,
    /// This names the source, and the packages that decide how the driver behaves.
    pub packages: String,
    /// A driver with a root of its own has this version of the C library there.
    pub root_libc: Option<String>,
}

#[derive(Debug)]
pub struct InstalledDriver {
    pub manifest: Manifest,
    pub folder: PathBuf,
    /// A shared lock on the manifest keeps other processes from removing the driver.
    _in_use: Option<File>,
}

pub fn drivers_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty()) {
        return Ok(path::absolute(folder)?);
    }
    let data_folder = dirs::data_local_dir();
    let data_folder = data_folder
        .with_context(|| format!("there is no data folder; set {FOLDER_VARIABLE} to one"))?;
    Ok(data_folder.join("clmatrix").join("drivers"))
}

/// Returns the installed releases, with the oldest of each family first.
pub fn releases() -> Vec<Release> {
    let entries = drivers_folder()
        .ok()
        .and_then(|folder| fs::read_dir(folder).ok());
    let folders = entries.into_iter().flatten().flatten();
    let manifests = folders.filter_map(|entry| {
        let text = fs::read(entry.path().join(MANIFEST_FILE)).ok()?;
        serde_json::from_slice::<Manifest>(&text).ok()
    });
    let mut releases = Vec::from_iter(manifests.map(|manifest| manifest.release));
    releases.sort();
    releases
}

impl InstalledDriver {
    /// Returns `None` if the release is not installed.
    pub fn open(release: &Release) -> Result<Option<Self>> {
        let folder = drivers_folder()?.join(release.folder_name());
        let path = folder.join(MANIFEST_FILE);
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.with_context(|| format!("cannot read {}", path.display()))?,
        };
        file.lock_shared()?;
        // A removal may have held the lock, and a damaged manifest calls for a new installation.
        let manifest = fs::read(&path)
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok());
        Ok(manifest.map(|manifest| Self {
            manifest,
            folder,
            _in_use: Some(file),
        }))
    }

    /// Returns a driver whose files are in place, but whose manifest is not stored yet.
    pub fn on_trial(manifest: Manifest, folder: &Path) -> Self {
        Self {
            manifest,
            folder: folder.to_owned(),
            _in_use: None,
        }
    }

    /// Gives the command the driver's settings, and its loader or its root.
    pub fn configure_worker(&self, command: &mut Command) -> io::Result<()> {
        for (name, value) in self.manifest.release.family.settings() {
            if env::var_os(name).is_none() {
                command.env(name, value);
            }
        }
        if self.manifest.root_libc.is_some() {
            return os::overlay_usr(command, &self.layers());
        }

        for variable in ["LD_LIBRARY_PATH", "PATH"] {
            let default = (variable == "PATH").then(|| DEFAULT_PATH.into());
            let inherited = env::var_os(variable)
                .filter(|value| !value.is_empty())
                .or(default);
            let inherited = inherited.iter().flat_map(env::split_paths);
            let folders = inherited.chain([self.folder.join(FALLBACK_FOLDER)]);
            command.env(
                variable,
                env::join_paths(folders).map_err(io::Error::other)?,
            );
        }
        Ok(())
    }

    /// Returns the roots whose `/usr` folders a worker sees as one. An earlier one hides the later.
    ///
    /// The newer C library must win, since the machine's own programs run there too.
    fn layers(&self) -> Vec<PathBuf> {
        let Some(root_libc) = &self.manifest.root_libc else {
            return Vec::new();
        };
        let driver = self.folder.join(DRIVER_LAYER);
        let base = self.folder.join(BASE_LAYER);
        let machine = PathBuf::from("/");
        if numbers(root_libc) > numbers(&os::libc_version().unwrap_or_default()) {
            vec![driver, base, machine]
        } else {
            vec![driver, machine, base]
        }
    }

    /// Returns where the agent finds a file that a worker knows by this path.
    pub fn path_outside_root(&self, path: &Path) -> PathBuf {
        let relative = path.strip_prefix("/").unwrap_or(path);
        let mut candidates = self.layers().into_iter().map(|layer| layer.join(relative));
        candidates
            .find(|file| file.exists())
            .unwrap_or_else(|| path.to_owned())
    }
}
