//! One driver, which a worker loads without any other.

use std::{
    fmt, io,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
};

use anyhow::{Context, Result};

use super::{
    icd_file,
    installed::{InstalledDriver, ROOT_FORBIDDEN},
    worker_environment,
};
use crate::agent::system::os;

#[derive(Clone, Debug)]
pub struct Driver {
    /// The user or the system named the driver like this, and messages do the same.
    name: PathBuf,
    /// This is `None` where the system has OpenCL built in.
    library: Option<PathBuf>,
    /// This is set if clmatrix has installed the driver.
    installation: Option<Arc<InstalledDriver>>,
}

impl Driver {
    /// Returns the OpenCL of a system that has no installable drivers, such as macOS.
    pub fn built_in() -> Self {
        Self {
            name: "the system's OpenCL".into(),
            library: None,
            installation: None,
        }
    }

    /// `name` is an ICD file, the path of a library, or a name that the dynamic linker looks up.
    pub fn named(name: &Path) -> Result<Self> {
        let library = if is_for_dynamic_linker(name) {
            name.to_owned()
        } else {
            icd_file::library_of(name)
                .with_context(|| format!("cannot use the driver {}", name.display()))?
        };
        Ok(Self {
            name: name.to_owned(),
            library: Some(library),
            installation: None,
        })
    }

    pub fn installed(installation: Arc<InstalledDriver>) -> Self {
        Self {
            name: installation.manifest.release.to_string().into(),
            library: Some(installation.manifest.library.clone()),
            installation: Some(installation),
        }
    }

    /// Returns `+debian` for a second build of one version, and an empty text for any other driver.
    pub fn build_suffix(&self) -> &str {
        let Some(installation) = &self.installation else {
            return "";
        };
        let release = &installation.manifest.release;
        &release.version[release.upstream_version().len()..]
    }

    /// Names the packages of a driver that clmatrix has installed.
    pub fn packages(&self) -> Option<String> {
        Some(self.installation.as_ref()?.manifest.packages.clone())
    }

    /// Returns where the agent finds a file that this driver's workers know by this path.
    pub fn path_for_agent(&self, path: &Path) -> PathBuf {
        match &self.installation {
            Some(installation) => installation.path_outside_root(path),
            None => path.to_owned(),
        }
    }

    pub fn library_for_agent(&self) -> Option<PathBuf> {
        Some(self.path_for_agent(self.library()?))
    }

    /// The system gives only a number for what went wrong while a worker entered its root.
    pub fn explain_failed_start(&self, error: io::Error) -> io::Error {
        let installation = self.installation.as_ref();
        if installation.is_some_and(|driver| driver.manifest.root_libc.is_some()) {
            return io::Error::other(format!("{ROOT_FORBIDDEN}: {error}"));
        }
        error
    }

    /// Returns the library as a worker sees it.
    pub fn library(&self) -> Option<&Path> {
        self.library.as_deref()
    }

    /// Sets up the command of a worker, so that it loads this driver only and uses no cache.
    /// `scratch` is the worker's temporary folder.
    pub fn configure_worker(&self, command: &mut Command, scratch: &Path) -> io::Result<()> {
        worker_environment::apply(command, scratch);
        if let Some(library) = self.library() {
            os::select_driver(command, library, scratch)?;
        }
        if let Some(installation) = &self.installation {
            installation.configure_worker(command)?;
        }
        Ok(())
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

/// Returns whether this is the bare name of a library that is not in the working folder.
fn is_for_dynamic_linker(name: &Path) -> bool {
    let has_no_folder = name.components().count() == 1;
    is_named_like_a_library(name) && has_no_folder && !name.exists()
}

fn is_named_like_a_library(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    if name.ends_with(".icd") {
        return false;
    }
    name.contains(".so") || name.ends_with(".dll") || name.ends_with(".dylib")
}
