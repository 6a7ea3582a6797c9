//! Defines `clmatrix run`, which runs cases and records their results.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::run_flags::RunFlags;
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
/// With no arguments, every built-in case runs on every installed driver. Run it again after each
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
    run: RunFlags,
}

impl RunCommand {
    pub fn run(self) -> Result<Exit> {
        let cases = self.selection.load()?;
        let settings = RunSettings {
            dumps_folder: self.dumps,
            ..self.run.settings()
        };
        self.run.run_cases(&cases, settings)
    }
}
