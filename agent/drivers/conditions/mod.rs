//! Finds the [`Conditions`] under which a driver runs here.
//!
//! Each difference makes another column of the matrix. So nothing is recorded that differs from
//! job to job, or between two machines with the same packages.

mod files;
mod fingerprint;
mod variables;

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

pub use files::mapped_files;

use super::Driver;
use crate::{
    agent::system::os,
    analysis::vendors::Family,
    model::{Conditions, Layer, MOST_CONDITIONS},
};

const LAYERS_VARIABLE: &str = "OPENCL_LAYERS";

/// `mapped` are the files of a worker that has loaded the driver. `own_env` are the variables that
/// the stack has already.
pub fn observe(
    driver: &Driver,
    family: Family,
    mapped: &[PathBuf],
    own_env: &BTreeMap<String, String>,
) -> Conditions {
    let limits = os::process_limits()
        .into_iter()
        .map(|(limit, value)| (limit.to_string(), value));
    let inherited = env::vars_os()
        .map(|(name, value)| {
            (
                name.to_string_lossy().into(),
                value.to_string_lossy().into(),
            )
        })
        .filter(|(name, _)| !own_env.contains_key(name));
    let layer_list = own_env
        .get(LAYERS_VARIABLE)
        .map(Into::into)
        .or_else(|| env::var_os(LAYERS_VARIABLE));
    let layers = layer_list.iter().flat_map(env::split_paths);
    Conditions {
        limits: limits.collect(),
        variables: variables::worth_recording(family, inherited),
        layers: layers
            .filter_map(|file| layer(&file, mapped))
            .take(MOST_CONDITIONS)
            .collect(),
        files: files::fingerprints(family, driver.library(), mapped),
    }
}

/// An empty entry of the list is no layer.
fn layer(library: &Path, mapped: &[PathBuf]) -> Option<Layer> {
    let name = variables::clip(&library.file_name()?.to_string_lossy());
    let fingerprint = files::locate(library, mapped).and_then(|file| fingerprint::of(&[file]));
    Some(Layer {
        name,
        fingerprint: fingerprint.unwrap_or_else(|| "missing".into()),
    })
}
