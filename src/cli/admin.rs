//! Commands for whoever looks after a database.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{
    Exit,
    options::{self, Database},
    output,
};
use crate::store::Store;

#[derive(Subcommand)]
pub enum Command {
    /// Create, list or revoke the tokens that agents and people write with
    Token(Token),
    /// Copy the database, also while it is in use
    Backup {
        /// The new file. To restore, put it in the database's place
        #[arg(value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        database: Database,
    },
    /// Remove old logs. Verdicts, messages and the logs that reports quote stay
    Prune {
        /// Of the runs before this date
        #[arg(long, value_name = "DATE", value_parser = options::moment)]
        before: DateTime<Utc>,
        #[command(flatten)]
        database: Database,
    },
    /// Derive the summaries again from the stored results
    Rebuild(Database),
}

#[derive(Args)]
pub struct Token {
    #[command(subcommand)]
    action: TokenAction,
    #[command(flatten)]
    database: Database,
}

#[derive(Subcommand)]
enum TokenAction {
    /// Print a new token. Only its hash is stored, so it cannot be shown again
    Create {
        /// Whose it is
        name: String,
    },
    /// List the tokens' names
    List {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Stop a token from working, and end its sign-ins
    Revoke {
        /// As `list` shows it
        name: String,
    },
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Token(command) => command.run()?,
            Self::Backup { out, database } => {
                ensure!(!out.exists(), "{} exists; name a new file", out.display());
                database
                    .open_existing()?
                    .backup(&out)
                    .with_context(|| format!("cannot write {}", out.display()))?;
                output::note(format_args!("Wrote {}.", out.display()));
            }
            Self::Prune { before, database } => {
                let removed = database.open_existing()?.prune(before)?;
                output::note(format_args!(
                    "Removed {}; new results will use the room.",
                    output::count(removed, "log")
                ));
            }
            Self::Rebuild(database) => {
                output::note(format_args!(
                    "Rebuilt {}.",
                    output::count(database.open_existing()?.rebuild()?, "stack")
                ));
            }
        }
        Ok(Exit::Done)
    }
}

impl Token {
    fn run(self) -> Result<()> {
        match self.action {
            TokenAction::Create { name } => {
                output::line(Store::open(&self.database.path()?)?.create_token(&name)?.reveal())?
            }
            TokenAction::Revoke { name } => self.database.open_existing()?.revoke_token(&name)?,
            TokenAction::List { json } => {
                let mut tokens = self.database.open_existing()?.tokens()?.into_iter();
                if json {
                    tokens.try_for_each(|(name, created)| {
                        output::json(&json!({ "name": name, "created": created }))
                    })?;
                } else {
                    output::table(
                        ["name", "created"],
                        tokens.map(|(name, at)| [name, at.format("%F").to_string()]),
                    )?;
                }
            }
        }
        Ok(())
    }
}
