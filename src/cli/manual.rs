//! `completions` and `man`, made from the same definitions as `--help`.

use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use super::Cli;

#[derive(Subcommand)]
pub enum Command {
    /// Print completions for a shell
    Completions {
        /// Which shell
        shell: Shell,
    },
    /// Print the man page
    Man {
        /// Write it to this folder, with a page for each command
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut Cli::command(), "clmatrix", &mut text)
            }
            Self::Man { out: None } => clap_mangen::Man::new(Cli::command()).render(&mut text)?,
            Self::Man { out: Some(folder) } => fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                .with_context(|| format!("cannot write to {}", folder.display()))?,
        }
        Ok(std::io::stdout().write_all(&text)?)
    }
}
