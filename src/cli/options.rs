//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::{model::limits, store::Store};

#[derive(Args)]
pub struct Database {
    /// The SQLite file [default: clmatrix/clmatrix.db in your data folder]
    #[arg(
        long,
        value_name = "FILE",
        env = "CLMATRIX_DB",
        hide_env_values = true,
        global = true
    )]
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

    pub fn open_existing(&self) -> Result<Store> {
        Ok(Store::open_existing(&self.path()?)?)
    }
}

pub fn seconds(text: &str) -> Result<f64, String> {
    limits::timeout(text.parse().map_err(|_| "expected a number of seconds")?)
}

pub fn name(text: &str) -> Result<String, String> {
    limits::check_name("the value", text).map(|()| text.trim().to_owned())
}

pub fn moment(text: &str) -> Result<DateTime<Utc>, &'static str> {
    let day = text
        .parse::<NaiveDate>()
        .map(|day| day.and_time(NaiveTime::MIN).and_utc());
    day.or(text.parse())
        .map_err(|_| "expected 2026-03-02 or 2026-03-02T10:00:00Z")
}

/// One of an enum's words, each with its line of help.
pub fn choice<T>(
    all: &'static [T],
    about: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + ToString + std::str::FromStr<Err = strum::ParseError> + Send + Sync,
{
    let values = all.iter().map(|&word| {
        let value = PossibleValue::new(word.to_string());
        let help = about(word);
        if help.is_empty() {
            value
        } else {
            value.help(help)
        }
    });
    PossibleValuesParser::new(values).try_map(|word| word.parse())
}
