//! Keeps each source's list of offers for a day, since reading it takes many megabytes.

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Result;

use super::{
    folders::write_in_one_step,
    offer::{Offer, Source},
};
use crate::agent::drivers::installed::drivers_folder;

const MAX_AGE: Duration = Duration::from_secs(24 * 60 * 60);

pub struct KeptOffers {
    pub offers: Vec<Offer>,
    pub is_recent: bool,
}

fn path_of(source: Source) -> Result<PathBuf> {
    Ok(drivers_folder()?.join(format!("offers-of-{source}.json").to_lowercase()))
}

pub fn load(source: Source) -> Option<KeptOffers> {
    let path = path_of(source).ok()?;
    let age = path.metadata().ok()?.modified().ok()?.elapsed();
    Some(KeptOffers {
        offers: serde_json::from_slice(&fs::read(path).ok()?).ok()?,
        is_recent: age.is_ok_and(|age| age < MAX_AGE),
    })
}

pub fn keep(source: Source, offers: &[Offer]) -> Result<()> {
    fs::create_dir_all(drivers_folder()?)?;
    write_in_one_step(&path_of(source)?, &serde_json::to_vec(offers)?)
}
