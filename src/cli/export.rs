//! `export`

use std::{
    io::{self, BufWriter},
    path::PathBuf,
};

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use super::{files, options, scope::Scope};
use crate::{
    analysis::queries::matrix::{Matrix, MatrixFilter},
    report::export::{self, Format},
};

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(long, ignore_case = true, value_parser = options::choice(Format::VARIANTS, Format::about))]
    format: Format,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
    /// Write the excluded runs too, marked as such, to move a whole history
    #[arg(long, conflicts_with_all = ["device", "no_reference", "as_of"])]
    with_excluded: bool,
    /// Leave host names, user names, home folders, tickets and notes out of runs and csv
    #[arg(long)]
    anonymous: bool,
    /// Leave the cases' sources out of runs
    #[arg(long)]
    no_sources: bool,
}

impl Export {
    pub fn run(self) -> Result<()> {
        anyhow::ensure!(
            !self.with_excluded || self.format == Format::Runs,
            "--with-excluded needs --format runs, since no other format can mark a run as excluded"
        );
        let (store, history) = self.scope.open()?;
        let matrix = Matrix::new(&history, &MatrixFilter::default());
        let export = export::Export {
            store: &store,
            matrix: &matrix,
            with_excluded: self.with_excluded,
            anonymous: self.anonymous,
            sources: !self.no_sources,
        };
        match &self.out {
            Some(file) => {
                let is_the_database = files::is_same(file, store.path());
                anyhow::ensure!(
                    !is_the_database,
                    "--out names the database itself, which would be lost"
                );
                files::write(file, |out| export.write(self.format, out))
            }
            None => export.write(self.format, BufWriter::new(io::stdout().lock())),
        }
    }
}
