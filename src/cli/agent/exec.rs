//! Defines `clmatrix exec`, which runs any command as a case.

use std::{path::PathBuf, slice};

use anyhow::Result;
use clap::Args;

use super::{application_flags::ApplicationFlags, run_flags::RunFlags, summary};
use crate::{
    agent::running::{application::InterposerUse, runner::RunSettings},
    cli::{Exit, options},
    corpus::CommandCase,
};

const EXAMPLES: &str = "\
Examples:
  clmatrix exec --name blur -- python3 blur.py
  clmatrix exec --name blur --icd old.icd --icd new.icd -- python3 blur.py
  clmatrix exec --name suite --junit out.xml --input tests -- pytest --junitxml=out.xml tests
  clmatrix exec --name render --input kernels --fail-on regression -- build/render scene.obj";

/// Run your own application on this machine's drivers, and record the verdicts.
///
/// The command runs once for each device, sees only that device, and starts with empty caches. Exit
/// status 0 passes, 77 skips, and any other fails. A signal is a crash, and the deadline a hang.
/// Without --timeout, the deadline is 300 seconds.
///
/// A pass counts only if the driver was seen to build a program or launch a kernel. A command that
/// never gets to the driver, or that falls back to its own code, is blocked.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ExecCommand {
    /// Record the command as the case with this id, such as opencv/blur.
    #[arg(long, value_name = "ID", value_parser = options::parse_name)]
    name: String,

    /// Count this file or folder in the revision, such as a library or a folder of kernels.
    ///
    /// The program and the files that the command names count already. Only results of one revision
    /// are compared, so a change to these files is never blamed on a driver. Repeat the flag to add more.
    #[arg(long = "input", value_name = "PATH")]
    inputs: Vec<PathBuf>,

    /// Leave this file or folder out of the revision, since the command writes it.
    #[arg(long = "output", value_name = "PATH")]
    outputs: Vec<PathBuf>,

    /// Record a row for each test in this JUnit XML file, which the command writes.
    ///
    /// A test's id is the command's, a slash, and the test's name.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["must_print", "must_not_print"])]
    junit: Option<PathBuf>,

    /// Put nothing between the application and the driver.
    ///
    /// clmatrix then cannot see whether the driver does any work, and the application sees all
    /// devices of the driver.
    #[arg(long)]
    no_interposer: bool,

    #[command(flatten)]
    application: ApplicationFlags,

    #[command(flatten)]
    run: RunFlags,
}

impl ExecCommand {
    pub fn run(self) -> Result<Exit> {
        let command = CommandCase {
            inputs: self.inputs,
            outputs: self.outputs,
            junit_file: self.junit,
            ..self.application.command_case(&self.name)
        };
        let case = command.to_case()?;

        let settings = RunSettings {
            interposer: if self.no_interposer {
                InterposerUse::Off
            } else {
                InterposerUse::On
            },
            ..self.run.settings()
        };
        let exit = self.run.run_cases(slice::from_ref(&case), settings, None)?;
        summary::warn_of_command_files(&command, &case);
        Ok(exit)
    }
}
