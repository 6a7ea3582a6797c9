//! The `--db` flag, and the parsers for values that several commands take.

use std::{env, path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use super::output;
use crate::{model::limits, store::Store};

const DATABASE_VARIABLE: &str = "CLMATRIX_DB";

#[derive(Args)]
pub struct DatabaseFlags {
    /// Use this SQLite file as the database [default: clmatrix/clmatrix.db in your data folder]
    #[arg(
        long,
        value_name = "FILE",
        env = DATABASE_VARIABLE,
        hide_env_values = true,
        global = true
    )]
    db: Option<PathBuf>,
}

impl DatabaseFlags {
    pub fn path(&self) -> Result<PathBuf> {
        if let Some(path) = &self.db {
            return Ok(path.clone());
        }
        let data_folder = dirs::data_local_dir()
            .context("this user has no data folder; name a database with --db")?;
        Ok(data_folder.join("clmatrix").join("clmatrix.db"))
    }

    pub fn open_existing(&self) -> Result<Store> {
        Ok(Store::open_existing(&self.path()?)?)
    }

    /// Opens the database for a command that can do without one, and warns of a `--db` that names none.
    pub fn open_if_any(&self) -> Result<Option<Store>> {
        if self.path().is_ok_and(|path| path.exists()) {
            return self.open_existing().map(Some);
        }
        if let Some(path) = &self.db
            && env::var_os(DATABASE_VARIABLE).is_none_or(|usual| usual != *path)
        {
            output::warning(format_args!("there is no database {}", path.display()));
        }
        Ok(None)
    }

    pub fn open_or_create(&self) -> Result<Store> {
        Ok(Store::open(&self.path()?)?)
    }
}

/// Parses a time limit.
pub fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().map_err(|_| "expected a number of seconds")?;
    limits::check_timeout(seconds)
}

pub fn parse_date(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse()
        .map_err(|_| "expected a date such as 2026-03-02")
}

/// Parses a name that will be stored, such as a label or the name of a machine.
pub fn parse_name(text: &str) -> Result<String, String> {
    limits::check_name("the value", text)?;
    Ok(text.trim().to_owned())
}

/// Parses a time, or a date, which stands for its first moment in UTC.
pub fn parse_date_or_time(text: &str) -> Result<DateTime<Utc>, &'static str> {
    if let Ok(date) = text.parse::<NaiveDate>() {
        return Ok(date.and_time(NaiveTime::MIN).and_utc());
    }
    text.parse()
        .map_err(|_| "expected a date such as 2026-03-02, or a time such as 2026-03-02T10:00:00Z")
}

/// Returns a parser for the variants of an enum. `--help` lists each with its `help`, if that is not
/// empty.
pub fn enum_parser<T>(
    variants: &'static [T],
    help: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + ToString + FromStr<Err = strum::ParseError> + Send + Sync,
{
    let possible_values = variants.iter().map(|&variant| {
        let value = PossibleValue::new(variant.to_string());
        match help(variant) {
            "" => value,
            help => value.help(help),
        }
    });
    PossibleValuesParser::new(possible_values).try_map(|word| word.parse())
}
