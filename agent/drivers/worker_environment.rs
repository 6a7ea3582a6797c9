//! The environment variables that the agent sets for every worker, whatever its driver is.

use std::{path::Path, process::Command};

use crate::http::TOKEN_VARIABLE;

/// These switch off the compilers' caches, which would carry a verdict over from another version
/// of the driver.
const CACHES_OFF: [(&str, &str); 7] = [
    ("POCL_KERNEL_CACHE", "0"),
    ("CUDA_CACHE_DISABLE", "1"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("MESA_GLSL_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
    ("AMD_COMGR_CACHE", "0"),
    ("OCL_CODE_CACHE_ENABLE", "0"),
];

/// These are set to the worker's temporary folder. That takes care of caches that have no switch,
/// and of the files that a killed driver leaves behind.
const FOLDER_VARIABLES: [&str; 6] = [
    "POCL_CACHE_DIR",
    "XDG_CACHE_HOME",
    "cl_cache_dir",
    "TMPDIR",
    "TEMP",
    "TMP",
];

pub fn apply(command: &mut Command, scratch: &Path) {
    command.envs(CACHES_OFF);
    for name in FOLDER_VARIABLES {
        command.env(name, scratch);
    }
    // A driver has no business with the server's token.
    command.env_remove(TOKEN_VARIABLE);
}

/// Returns whether the agent sets this variable, so that an inherited value has no effect.
pub fn overrides(variable: &str) -> bool {
    let is_cache_switch = CACHES_OFF.iter().any(|(name, _)| *name == variable);
    is_cache_switch || FOLDER_VARIABLES.contains(&variable)
}
