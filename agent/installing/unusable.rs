//! Remembers for a while which releases failed the trivial kernel, so that `bisect` need not download
//! them again. An installation that the user asks for always tries anew.

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Result;

use crate::agent::{
    drivers::{installed::drivers_folder, release::Release},
    system::os,
};

const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

fn path_of(release: &Release) -> Result<PathBuf> {
    Ok(drivers_folder()?.join(format!("{}.unusable", release.folder_name())))
}

/// Several machines may share one home folder.
fn heading() -> String {
    format!("{}\n", os::processor_name().unwrap_or_default())
}

pub fn remember(release: &Release, flaw: &str) -> Result<()> {
    Ok(fs::write(path_of(release)?, heading() + flaw)?)
}

pub fn forget(release: &Release) -> Result<()> {
    fs::remove_file(path_of(release)?).ok();
    Ok(())
}

pub fn recall(release: &Release) -> Option<String> {
    let path = path_of(release).ok()?;
    let age = path.metadata().ok()?.modified().ok()?.elapsed().ok()?;
    let text = fs::read_to_string(path).ok()?;
    let flaw = text.strip_prefix(&heading())?;
    (age < MAX_AGE).then(|| flaw.to_owned())
}
