//! Defines `clmatrix run`, which runs cases and records their results.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{project_flags::ProjectFlags, run_flags::RunFlags, summary};
use crate::{
    agent::running::runner::RunSettings,
    cli::{Exit, selection::SelectionFlags},
};

const EXAMPLES: &str = "\
Examples:
  clmatrix run                                Run the built-in cases on every installed driver
  clmatrix run 'printf/*' --device gpu        Run some of them, on the GPUs only
  clmatrix run --icd old.icd --icd new.icd    Run them on two versions of a driver
  clmatrix run my-cases --fail-on regression  Run your own cases, and fail CI if one broke";

/// Run cases on this machine's drivers, and record the verdicts.
///
/// With no arguments, every built-in case runs on every installed driver, or what clmatrix.toml in
/// the working folder names. Run it again after each
/// change of driver: the summary then says which cases broke and which were fixed.
///
/// Each case ends as pass, fail, hang or crash. It is a skip if the device lacks what it needs, and
/// blocked if the case or the machine may be at fault. A failure counts only if it happens again in
/// a new process.
///
/// Failing cases do not change the exit status unless you give --fail-on. Ctrl-C keeps the results
/// so far.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct RunCommand {
    /// Keep the files that a driver writes to its working folder.
    ///
    /// Each case then runs in a new process, in FOLDER/device-N/CASE. Use --env to set the variable
    /// that makes your driver dump its files.
    #[arg(long, value_name = "FOLDER")]
    dumps: Option<PathBuf>,

    #[command(flatten)]
    selection: SelectionFlags,

    #[command(flatten)]
    project: ProjectFlags,

    #[command(flatten)]
    run: RunFlags,
}

impl RunCommand {
    pub fn run(self) -> Result<Exit> {
        let project = self.project.load(self.selection.names_case_files())?;
        let cases = self.selection.load_with(project.as_ref())?;
        let settings = RunSettings {
            dumps_folder: self.dumps,
            ..self.run.settings()
        };
        let exit = self.run.run_cases(&cases, settings, project.as_ref())?;

        for command in project.iter().flat_map(|project| &project.commands) {
            if let Some(case) = cases.iter().find(|case| *case.id() == command.id) {
                summary::warn_of_command_files(command, case);
            }
        }
        Ok(exit)
    }
}
