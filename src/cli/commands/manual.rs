//! `clmatrix completions` and `clmatrix man` draw on the same definitions as `--help`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use clap_complete::Shell;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
    Complete clmatrix's commands and flags in this session of bash:
        source <(clmatrix completions bash)";

/// Print completions for a shell
#[derive(Args)]
#[command(after_long_help = COMPLETIONS_EXAMPLES)]
pub struct CompletionsArgs {
    /// The shell to print them for
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut definition: clap::Command) -> Result<()> {
        // The script goes to a buffer first, since the generator panics when a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "clmatrix", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}

/// Print the man page
#[derive(Args)]
pub struct ManArgs {
    /// Write it to this folder instead, with a further page for each command
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self, definition: clap::Command) -> Result<()> {
        match &self.out {
            Some(folder) => write_all_pages(definition, folder)
                .with_context(|| format!("cannot write to {}", folder.display())),
            None => Ok(clap_mangen::Man::new(definition).render(&mut io::stdout())?),
        }
    }
}

fn write_all_pages(definition: clap::Command, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    clap_mangen::generate_to(definition, folder)
}
