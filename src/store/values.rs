//! How the model's types are written in columns. The numbers are part of the file's format.

use chrono::{DateTime, Utc};
use rusqlite::{
    Result, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::model::{CaseId, Lockup, Phase, Revision, RunId, RunNo, StackNo, Status};

macro_rules! column {
    ($kind:ty, |$written:ident| $write:expr, |$read:ident| $parse:expr) => {
        impl ToSql for $kind {
            fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
                let $written = self;
                Ok($write.into())
            }
        }

        impl FromSql for $kind {
            fn column_result($read: ValueRef) -> FromSqlResult<Self> {
                $parse
            }
        }
    };
}

macro_rules! numbered {
    ($kind:ident: $($variant:ident = $number:literal),*) => {
        column!($kind, |it| match it { $($kind::$variant => $number),* }, |value| {
            match value.as_i64()? {
                $($number => Ok($kind::$variant),)*
                other => Err(FromSqlError::OutOfRange(other)),
            }
        });
    };
}

numbered!(Status: Pass = 0, Fail = 1, Hang = 2, Crash = 3, Skip = 4, Blocked = 5);
numbered!(Phase: Setup = 0, Build = 1, Link = 2, Reload = 3, Launch = 4, Read = 5, Check = 6, Release = 7);
numbered!(Lockup: Suspected = 0, Confirmed = 1);
column!(CaseId, |it| it.as_str(), |value| value
    .as_str()
    .map(Self::from));
column!(Revision, |it| it.as_str(), |value| value
    .as_str()
    .map(Self::from));
column!(RunId, |it| it.as_str(), |value| value
    .as_str()
    .map(Self::from));
column!(RunNo, |it| it.0, |value| value.as_i64().map(Self));
column!(StackNo, |it| it.0, |value| value.as_i64().map(Self));

/// An instant, to the microsecond.
#[derive(Clone, Copy)]
pub struct At(pub DateTime<Utc>);

impl At {
    pub fn now() -> Self {
        Self(Utc::now())
    }
}

column!(At, |it| it.0.timestamp_micros(), |value| {
    let number = value.as_i64()?;
    DateTime::from_timestamp_micros(number)
        .map(Self)
        .ok_or(FromSqlError::OutOfRange(number))
});

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

pub fn nanoseconds(seconds: Option<f64>) -> Option<i64> {
    seconds.map(|seconds| (seconds * 1e9).round() as i64)
}

pub fn seconds(nanoseconds: Option<i64>) -> Option<f64> {
    nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e9)
}

/// What finds a text that is stored already.
pub type Hash = [u8; 16];

pub fn hash(bytes: &[u8]) -> Hash {
    Sha256::digest(bytes)[..size_of::<Hash>()]
        .try_into()
        .expect("half of a digest")
}
