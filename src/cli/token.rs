//! `token`

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use super::{options::Database, output};
use crate::store::Store;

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

impl Token {
    pub fn run(self) -> Result<()> {
        match self.action {
            TokenAction::Create { name } => output::line(
                Store::open(&self.database.path()?)?
                    .create_token(&name)?
                    .reveal(),
            )?,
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
