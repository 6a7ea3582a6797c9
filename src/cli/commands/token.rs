//! `clmatrix token` manages the tokens of a server.

use anyhow::Result;
use clap::{Args, Subcommand};
use serde_json::json;

use crate::{
    cli::{options::DatabaseFlags, output},
    store::tokens::TokenInfo,
};

const EXAMPLES: &str = "\
Examples:
    On the server, make a token for a test machine:
        clmatrix token create bench-1

    On that machine, send results with it:
        CLMATRIX_TOKEN=... clmatrix run --server https://clmatrix.example.com";

/// Create, list or revoke the tokens that agents and people write with
///
/// Every write to a server needs a token. An agent reads its token from CLMATRIX_TOKEN, and a person
/// signs in to the dashboard with one. All tokens have the same rights. Run this command on the
/// server's database.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct TokenArgs {
    #[command(subcommand)]
    action: TokenAction,
    #[command(flatten)]
    database: DatabaseFlags,
}

#[derive(Subcommand)]
enum TokenAction {
    /// Print a new token. Only its hash is stored, so it cannot be shown again
    Create {
        /// A name for the token, such as that of the machine or person who will use it
        name: String,
    },
    /// List the names of the tokens
    List {
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Stop a token from working, and sign out whoever signed in with it
    Revoke {
        /// The token's name, as `clmatrix token list` shows it
        name: String,
    },
}

impl TokenArgs {
    pub fn run(self) -> Result<()> {
        match &self.action {
            TokenAction::Create { name } => {
                let token = self.database.open_or_create()?.create_token(name)?;
                output::line(token.reveal())?;
            }
            TokenAction::List { json: true } => self.print_json()?,
            TokenAction::List { json: false } => self.print_table()?,
            TokenAction::Revoke { name } => self.database.open_existing()?.revoke_token(name)?,
        }
        Ok(())
    }

    fn print_json(&self) -> Result<()> {
        for TokenInfo { name, created } in self.database.open_existing()?.tokens()? {
            output::json(&json!({ "name": name, "created": created }))?;
        }
        Ok(())
    }

    fn print_table(&self) -> Result<()> {
        let tokens = self.database.open_existing()?.tokens()?.into_iter();
        let rows = tokens.map(|token| [token.name, token.created.date_naive().to_string()]);
        Ok(output::table(["name", "created"], rows)?)
    }
}
