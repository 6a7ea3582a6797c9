//! The server's tokens, and the sessions of browsers that signed in with one.
//!
//! Only the hashes of their secrets are stored.

use std::{io, time::Duration};

use chrono::{DateTime, Utc};
use rusqlite::{OptionalExtension, named_params};
use sha2::{Digest, Sha256};

use super::{
    Error, Result, Store,
    sql_types::{RowExt, Timestamp},
};
use crate::model::limits;

pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);

/// The secret of a token or a session. It has 256 random bits, so a plain hash protects it enough.
pub struct Secret(String);

impl Secret {
    fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("clm_{}", hex::encode(bytes))))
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

/// What is known of a token apart from its secret.
pub struct TokenInfo {
    pub name: String,
    pub created: DateTime<Utc>,
}

impl Store {
    /// Creates a token and returns its secret, which cannot be read again later.
    pub fn create_token(&self, name: &str) -> Result<Secret> {
        limits::check_name("name", name).map_err(Error::Invalid)?;
        let token = Secret::random()?;

        self.write(|db| {
            let inserted = db.execute(
                "INSERT OR IGNORE INTO tokens (name, hash, created) VALUES (?, ?, ?)",
                (name, token.hash(), Timestamp::now()),
            )?;
            if inserted == 0 {
                return Err(Error::Conflict(format!(
                    "there is a token `{name}`; revoke it, or choose another name"
                )));
            }
            Ok(token)
        })
    }

    /// Returns each token's name and the time when it was created, ordered by name.
    pub fn tokens(&self) -> Result<Vec<TokenInfo>> {
        self.read(|db| {
            let mut query = db.prepare("SELECT name, created FROM tokens ORDER BY name")?;
            let tokens = query.query_and_then([], |row| {
                Ok(TokenInfo {
                    name: row.get("name")?,
                    created: row.get_time("created")?,
                })
            })?;
            tokens.collect()
        })
    }

    /// Deletes a token, which also ends the sessions that were started with it.
    pub fn revoke_token(&self, name: &str) -> Result<()> {
        self.write(|db| {
            let deleted = db.execute("DELETE FROM tokens WHERE name = ?", [name])?;
            if deleted == 0 {
                return Err(Error::Invalid(format!(
                    "there is no token `{name}`; `clmatrix token list` shows them"
                )));
            }
            Ok(())
        })
    }

    /// Returns the name of the token with this secret, or `None` if there is no such token.
    pub fn token_name(&self, token: &Secret) -> Result<Option<String>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT name FROM tokens WHERE hash = ?")?;
            let name = query.query_one([token.hash()], |row| row.get("name"));
            Ok(name.optional()?)
        })
    }

    /// Returns the secret of a new session, or `None` if the token is not valid.
    pub fn start_session(&self, token: &Secret) -> Result<Option<Secret>> {
        // A wrong token is turned away without taking the write lock.
        if self.token_name(token)?.is_none() {
            return Ok(None);
        }
        let session = Secret::random()?;

        self.write(|db| {
            db.execute("DELETE FROM sign_ins WHERE expires < ?", [Timestamp::now()])?;
            let inserted = db.execute(
                "INSERT INTO sign_ins (hash, token, expires)
                 SELECT :session_hash, id, :expires FROM tokens WHERE hash = :token_hash",
                named_params! {
                    ":session_hash": session.hash(),
                    ":expires": Timestamp(Utc::now() + SESSION_LIFETIME),
                    ":token_hash": token.hash(),
                },
            )?;

            let was_revoked_meanwhile = inserted == 0;
            if was_revoked_meanwhile {
                return Ok(None);
            }
            Ok(Some(session))
        })
    }

    /// Returns the name of the token that started this session, or `None` if the session is unknown
    /// or has expired.
    pub fn session_token_name(&self, session: &Secret) -> Result<Option<String>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT tokens.name
                 FROM sign_ins
                 JOIN tokens ON tokens.id = sign_ins.token
                 WHERE sign_ins.hash = ? AND sign_ins.expires > ?",
            )?;
            let name = query.query_one((session.hash(), Timestamp::now()), |row| row.get("name"));
            Ok(name.optional()?)
        })
    }

    pub fn end_session(&self, session: &Secret) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM sign_ins WHERE hash = ?", [session.hash()])?;
            Ok(())
        })
    }
}
