//! Defines `clmatrix exec`, which runs any command as a case.

use std::{collections::BTreeMap, path::PathBuf, slice};

use anyhow::Result;
use clap::Args;

use super::{run_flags::RunFlags, summary};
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

    /// Fail unless some line of stdout or stderr matches this regular expression.
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern)]
    must_print: Option<String>,

    /// Fail if any line of stdout or stderr matches this regular expression.
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern)]
    must_not_print: Option<String>,

    /// Record a row for each test in this JUnit XML file, which the command writes.
    ///
    /// A test's id is the command's, a slash, and the test's name.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["must_print", "must_not_print"])]
    junit: Option<PathBuf>,

    /// Count a pass only if a kernel was launched.
    ///
    /// Some libraries build programs as they start, also when they go on to use their own code.
    #[arg(long)]
    must_launch: bool,

    /// Count a pass although an OpenCL call has failed, as calls do in a test of error handling.
    #[arg(long)]
    allow_errors: bool,

    /// Put nothing between the application and the driver.
    ///
    /// clmatrix then cannot see whether the driver does any work, and the application sees all
    /// devices of the driver.
    #[arg(long)]
    no_interposer: bool,

    /// The program and its arguments. No shell reads them.
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,

    #[command(flatten)]
    run: RunFlags,
}

fn parse_pattern(text: &str) -> Result<String, regex::Error> {
    regex::bytes::Regex::new(text)?;
    Ok(text.to_owned())
}

impl ExecCommand {
    pub fn run(self) -> Result<Exit> {
        let command = CommandCase {
            id: self.name.as_str().into(),
            words: self.command,
            folder: PathBuf::new(),
            env: BTreeMap::new(),
            timeout: None,
            inputs: self.inputs,
            outputs: self.outputs,
            must_print: self.must_print,
            must_not_print: self.must_not_print,
            allows_errors: self.allow_errors,
            must_launch: self.must_launch,
            junit_file: self.junit,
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
