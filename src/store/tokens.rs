//! Tokens and sign-ins. Only their hashes are stored.

use std::{io, time::Duration};

use chrono::{DateTime, Utc};
use itertools::Itertools;
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::{Error, Result, Store, values::At};
use crate::model::limits;

pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);

/// 256 random bits, which is why a plain hash is enough.
pub struct Secret(String);

impl Secret {
    fn random() -> Result<Self> {
        let mut bits = [0; 32];
        getrandom::fill(&mut bits).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("clm_{}", hex::encode(bits))))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    fn hash(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.trim().to_owned())
    }
}

impl Store {
    pub fn create_token(&self, name: &str) -> Result<Secret> {
        limits::check_name("name", name).map_err(Error::Invalid)?;
        let token = Secret::random()?;
        self.write(|db| {
            let values = (name, token.hash(), At::now());
            match db.execute(
                "INSERT OR IGNORE INTO tokens VALUES (NULL, ?, ?, ?)",
                values,
            )? {
                0 => Err(Error::Conflict(format!(
                    "there is a token `{name}`; revoke it, or choose another name"
                ))),
                _ => Ok(token),
            }
        })
    }

    /// By name, each with when it was made.
    pub fn tokens(&self) -> Result<Vec<(String, DateTime<Utc>)>> {
        self.read(|db| {
            let mut all = db.prepare("SELECT name, created FROM tokens ORDER BY name")?;
            Ok(all
                .query_map([], |row| Ok((row.get(0)?, row.get::<_, At>(1)?.0)))?
                .try_collect()?)
        })
    }

    /// Also ends the sign-ins that were made with it.
    pub fn revoke_token(&self, name: &str) -> Result<()> {
        self.write(
            |db| match db.execute("DELETE FROM tokens WHERE name = ?", [name])? {
                0 => Err(Error::Invalid(format!(
                    "there is no token `{name}`; `clmatrix token list` shows them"
                ))),
                _ => Ok(()),
            },
        )
    }

    pub fn token_name(&self, token: &Secret) -> Result<Option<String>> {
        self.read(|db| {
            let mut find = db.prepare_cached("SELECT name FROM tokens WHERE hash = ?")?;
            Ok(find
                .query_one([token.hash()], |row| row.get(0))
                .optional()?)
        })
    }

    /// `None` for a token that is not valid.
    pub fn start_session(&self, token: &Secret) -> Result<Option<Secret>> {
        if self.token_name(token)?.is_none() {
            return Ok(None);
        }
        let session = Secret::random()?;
        self.write(|db| {
            db.execute("DELETE FROM sign_ins WHERE expires < ?", [At::now()])?;
            let values = (
                session.hash(),
                At(Utc::now() + SESSION_LIFETIME),
                token.hash(),
            );
            let added = db.execute(
                "INSERT INTO sign_ins SELECT ?, id, ? FROM tokens WHERE hash = ?",
                values,
            )?;
            Ok((added > 0).then_some(session))
        })
    }

    pub fn session_name(&self, session: &Secret) -> Result<Option<String>> {
        self.read(|db| {
            let mut find = db.prepare_cached(
                "SELECT name FROM sign_ins s JOIN tokens t ON t.id = s.token WHERE s.hash = ? AND expires > ?",
            )?;
            Ok(find.query_one((session.hash(), At::now()), |row| row.get(0)).optional()?)
        })
    }

    pub fn end_session(&self, session: &Secret) -> Result<()> {
        self.write(|db| {
            Ok(db
                .execute("DELETE FROM sign_ins WHERE hash = ?", [session.hash()])
                .map(drop)?)
        })
    }
}
