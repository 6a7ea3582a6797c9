//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::model::limits;

#[derive(Args)]
pub struct Database {
    /// The SQLite file [default: clmatrix/clmatrix.db in your data folder]
    #[arg(long, value_name = "FILE", env = "CLMATRIX_DB")]
    db: Option<PathBuf>,
}

impl Database {
    pub fn path(&self) -> Result<PathBuf> {
        let default = || Some(dirs::data_local_dir()?.join("clmatrix").join("clmatrix.db"));
        self.db
            .clone()
            .or_else(default)
            .context("this user has no data folder; name a database with --db")
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    limits::timeout(text.parse().map_err(|_| "expected a number of seconds")?)
}

pub fn name(text: &str) -> Result<String, String> {
    limits::check_name("the value", text).map(|()| text.trim().to_owned())
}
