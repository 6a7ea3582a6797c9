//! `clmatrix repro` prints a case as a C program.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    cli::{options::DatabaseFlags, output, selection},
    corpus::validate::validate,
    model::Stack,
    report::repro,
};

const EXAMPLES: &str = "\
Examples:
    Build the program for a built-in case:
        clmatrix repro printf/flags-that-override > repro.c
        cc repro.c -o repro -lOpenCL -lm";

/// Print a case as a C program that needs nothing but OpenCL
///
/// The program runs the case as clmatrix does, so that someone without clmatrix can see the failure.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ReproArgs {
    /// A case file, or the id of a built-in or recorded case
    #[arg(value_name = "CASE")]
    case: PathBuf,
    #[command(flatten)]
    database: DatabaseFlags,
}

impl ReproArgs {
    pub fn run(self) -> Result<()> {
        let case = selection::load_case(&self.case, &self.database, "")?;
        if case.plan.command_line().is_some() {
            bail!(
                "{} is a command, of which no C program can be made",
                case.id()
            );
        }
        if let Err(mistake) = validate(&case.plan) {
            bail!("a mistake in {}: {mistake}", case.id());
        }

        let program = repro::render(&case, &Stack::default())?;
        Ok(output::line(program.trim_end())?)
    }
}
