//! Commands that turn a failure into something a vendor can act on.

use clap::Subcommand;

use super::Exit;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {}
    }
}
