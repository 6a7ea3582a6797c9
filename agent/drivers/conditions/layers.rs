//! Finds the layers that the loader puts between a worker and its driver.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{files, fingerprint, variables};
use crate::model::{Layer, MAX_CONDITIONS};

const LAYERS_VARIABLE: &str = "OPENCL_LAYERS";

pub fn in_use(stack_env: &BTreeMap<String, String>, mapped_files: &[PathBuf]) -> Vec<Layer> {
    let libraries = match stack_env.get(LAYERS_VARIABLE) {
        Some(libraries) => OsString::from(libraries),
        None => env::var_os(LAYERS_VARIABLE).unwrap_or_default(),
    };
    env::split_paths(&libraries)
        .filter_map(|library| describe(&library, mapped_files))
        .take(MAX_CONDITIONS)
        .collect()
}

/// Returns `None` for an empty entry of the list.
fn describe(library: &Path, mapped_files: &[PathBuf]) -> Option<Layer> {
    let file_name = library.file_name()?.to_string_lossy();
    let file = files::locate(library, mapped_files);
    let fingerprint = file.and_then(|file| fingerprint::of(&[file]));
    Some(Layer {
        name: variables::clip_to_name_limit(&file_name),
        fingerprint: fingerprint.unwrap_or_else(|| "missing".into()),
    })
}
