//! One driver, and the environment in which a worker loads it alone.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use crate::{agent::system::os, http::TOKEN_VARIABLE, opencl_c::source};

/// A compiler's cache would carry a verdict over from another driver version.
const CACHES_OFF: [(&str, &str); 7] = [
    ("POCL_KERNEL_CACHE", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("MESA_GLSL_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("AMD_COMGR_CACHE", "0"),
    ("OCL_CODE_CACHE_ENABLE", "0"),
];
/// Set to the worker's own folder, for caches without a switch and for what a killed driver leaves.
const FOLDERS: [&str; 6] = [
    "POCL_CACHE_DIR",
    "XDG_CACHE_HOME",
    "cl_cache_dir",
    "TMPDIR",
    "TEMP",
    "TMP",
];

/// Whether the agent sets this variable for every worker, whatever it has inherited.
pub fn overrides(variable: &str) -> bool {
    CACHES_OFF.iter().any(|(name, _)| *name == variable) || FOLDERS.contains(&variable)
}

#[derive(Clone, Debug)]
pub struct Driver {
    /// As the user or the system named it.
    name: PathBuf,
    /// `None` where the system has OpenCL built in.
    library: Option<PathBuf>,
}

impl Driver {
    pub fn built_in() -> Self {
        Self {
            name: "the system's OpenCL".into(),
            library: None,
        }
    }

    /// From an ICD file, a library's path, or a name that the dynamic linker finds.
    pub fn named(name: &Path) -> Result<Self> {
        let text = name.to_string_lossy().to_lowercase();
        let is_library = text.contains(".so") || text.ends_with(".dll") || text.ends_with(".dylib");
        let is_library = is_library && !text.ends_with(".icd");
        let library = if is_library && name.components().count() == 1 && !name.exists() {
            name.to_owned()
        } else {
            library_in(name).with_context(|| format!("cannot use the driver {}", name.display()))?
        };
        Ok(Self {
            name: name.to_owned(),
            library: Some(library),
        })
    }

    pub fn library(&self) -> Option<&Path> {
        self.library.as_deref()
    }

    pub fn prepare(&self, command: &mut Command, scratch: &Path) -> io::Result<()> {
        command
            .envs(CACHES_OFF)
            .envs(FOLDERS.map(|name| (name, scratch)));
        command.env_remove(TOKEN_VARIABLE);
        self.library().map_or(Ok(()), |library| {
            os::select_driver(command, library, scratch)
        })
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.display().fmt(f)
    }
}

/// The file itself if it is a library, or else the one that it names.
fn library_in(file: &Path) -> Result<PathBuf> {
    let mut start = Vec::new();
    File::open(file)?.take(4096).read_to_end(&mut start)?;
    if start.starts_with(b"\xff\xfe") {
        bail!("it is UTF-16; save it as UTF-8");
    }
    if start.contains(&0) {
        return Ok(path::absolute(file)?);
    }
    let text = source::plain(&start);
    let line = text
        .lines()
        .map(<[u8]>::trim_ascii)
        .find(|line| !line.is_empty());
    let library = line
        .context("it is empty, and should name the driver's library")?
        .to_path()?;
    let beside = file.with_file_name("").join(library);
    Ok(if beside.exists() {
        path::absolute(beside)?
    } else {
        library.to_owned()
    })
}
