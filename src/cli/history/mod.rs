//! Commands that read and curate the recorded history.

use clap::Subcommand;

use super::Exit;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {}
    }
}
