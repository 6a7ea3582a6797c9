//! Decides whether `run` follows a project file, and says so before any of its commands runs.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    agent::system::os,
    cli::output,
    corpus::{PROJECT_FILE_NAME, Project},
};

#[derive(Args)]
pub struct ProjectFlags {
    /// Run the commands and cases that this project file names.
    ///
    /// Without this flag, clmatrix.toml in the working folder is used, if it is there and you name
    /// no case file or folder.
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,

    /// Ignore clmatrix.toml in the working folder.
    #[arg(long, conflicts_with = "project")]
    no_project: bool,
}

impl ProjectFlags {
    /// No folder above the working one is searched, so that a file which is found is in plain sight.
    pub fn load(&self, user_names_case_files: bool) -> Result<Option<Project>> {
        if let Some(path) = &self.project {
            return Ok(Some(Project::load(path)?));
        }
        let path = Path::new(PROJECT_FILE_NAME);
        if self.no_project || user_names_case_files || !path.exists() {
            return Ok(None);
        }

        ensure!(
            os::is_only_the_users(path)?,
            "{PROJECT_FILE_NAME} can run commands, and it is another user's or anyone may write to it. \
             Pass --project {PROJECT_FILE_NAME} to use it, or --no-project to ignore it"
        );
        let project = Project::load(path)?;
        output::note(format_args!(
            "Using {PROJECT_FILE_NAME}; --no-project ignores it."
        ));
        for command in &project.commands {
            let line = format!("  {} runs: {}", command.id, command.words.join(" "));
            output::note(output::printable(&line));
        }
        Ok(Some(project))
    }
}
