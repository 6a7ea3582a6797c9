//! How Rust values are written into SQL columns and read back. This is part of the file's format.

use std::io;

use chrono::{DateTime, SubsecRound, Utc};
use rusqlite::{
    Result, Row, RowIndex, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::model::{CaseId, Lockup, Phase, Revision, RunId, RunNo, StackNo, Status};

/// The id of a row of `cases`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CaseRowId(pub i64);

/// The id of a row of `revisions`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RevisionRowId(pub i64);

/// Stores an id as the text that it holds.
macro_rules! store_as_text {
    ($id:ty) => {
        impl ToSql for $id {
            fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
                Ok(self.as_str().into())
            }
        }

        impl FromSql for $id {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_str().map(Self::from)
            }
        }
    };
}

store_as_text!(CaseId);
store_as_text!(Revision);
store_as_text!(RunId);

/// Stores an id as the integer that it holds.
macro_rules! store_as_integer {
    ($id:ty) => {
        impl ToSql for $id {
            fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
                Ok(self.0.into())
            }
        }

        impl FromSql for $id {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                value.as_i64().map(Self)
            }
        }
    };
}

store_as_integer!(CaseRowId);
store_as_integer!(RevisionRowId);
store_as_integer!(RunNo);
store_as_integer!(StackNo);

/// Stores each variant of an enum as a code. A code that has been released never changes.
macro_rules! store_as_code {
    ($enum:ident: $($variant:ident = $code:literal),*) => {
        impl ToSql for $enum {
            fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
                let code = match self {
                    $(Self::$variant => $code,)*
                };
                Ok(code.into())
            }
        }

        impl FromSql for $enum {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                match value.as_i64()? {
                    $($code => Ok(Self::$variant),)*
                    unknown => Err(FromSqlError::OutOfRange(unknown)),
                }
            }
        }
    };
}

store_as_code!(Status: Pass = 0, Fail = 1, Hang = 2, Crash = 3, Skip = 4, Blocked = 5);
store_as_code!(Phase:
    Setup = 0, Build = 1, Link = 2, Reload = 3, Launch = 4, Read = 5, Check = 6, Release = 7
);
store_as_code!(Lockup: Suspected = 0, Confirmed = 1);

/// As the upper bound of a query, this time includes every run.
pub const END_OF_TIME: DateTime<Utc> = DateTime::<Utc>::MAX_UTC;

/// A point in time, stored as microseconds since 1970 in UTC.
#[derive(Clone, Copy)]
pub struct Timestamp(pub DateTime<Utc>);

impl Timestamp {
    pub fn now() -> Self {
        Self(Utc::now())
    }
}

impl ToSql for Timestamp {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(self.0.timestamp_micros().into())
    }
}

impl FromSql for Timestamp {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let microseconds = value.as_i64()?;
        match DateTime::from_timestamp_micros(microseconds) {
            Some(time) => Ok(Self(time)),
            None => Err(FromSqlError::OutOfRange(microseconds)),
        }
    }
}

/// Returns the time as it is read back after it has been stored as a [`Timestamp`].
pub fn to_stored_precision(time: DateTime<Utc>) -> DateTime<Utc> {
    time.trunc_subsecs(6)
}

/// A value that is stored as JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        match serde_json::to_string(&self.0) {
            Ok(text) => Ok(text.into()),
            Err(error) => Err(rusqlite::Error::ToSqlConversionFailure(error.into())),
        }
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

/// Reads the columns whose SQL type differs from the type that the caller needs.
pub trait RowExt {
    fn get_time(&self, column: impl RowIndex) -> Result<DateTime<Utc>>;
    fn get_count(&self, column: impl RowIndex) -> Result<usize>;
    fn get_json<T: DeserializeOwned>(&self, column: impl RowIndex) -> Result<T>;
    fn get_optional_json<T: DeserializeOwned>(&self, column: impl RowIndex) -> Result<Option<T>>;
}

impl RowExt for Row<'_> {
    fn get_time(&self, column: impl RowIndex) -> Result<DateTime<Utc>> {
        let Timestamp(time) = self.get(column)?;
        Ok(time)
    }

    fn get_count(&self, column: impl RowIndex) -> Result<usize> {
        let count: u32 = self.get(column)?;
        Ok(count as usize)
    }

    fn get_json<T: DeserializeOwned>(&self, column: impl RowIndex) -> Result<T> {
        let Json(value) = self.get(column)?;
        Ok(value)
    }

    fn get_optional_json<T: DeserializeOwned>(&self, column: impl RowIndex) -> Result<Option<T>> {
        let json: Option<Json<T>> = self.get(column)?;
        Ok(json.map(|Json(value)| value))
    }
}

/// Converts a duration to the whole nanoseconds in which it is stored.
pub fn to_nanoseconds(seconds: Option<f64>) -> Option<i64> {
    seconds.map(|seconds| (seconds * 1e9).round() as i64)
}

pub fn to_seconds(nanoseconds: Option<i64>) -> Option<f64> {
    nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e9)
}

/// Returns the first half of a SHA-256 hash, by which content that is stored already is found.
pub fn content_hash(content: &[u8]) -> [u8; 16] {
    let hash = Sha256::digest(content);
    *hash.first_chunk().expect("SHA-256 has 32 bytes")
}

pub fn compress(content: &[u8]) -> io::Result<Vec<u8>> {
    zstd::bulk::compress(content, zstd::DEFAULT_COMPRESSION_LEVEL)
}

pub fn decompress(compressed: &[u8]) -> io::Result<Vec<u8>> {
    zstd::decode_all(compressed)
}
