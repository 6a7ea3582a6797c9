//! `clmatrix export` writes the results in other formats.

use std::{
    io::{self, BufWriter},
    path::PathBuf,
};

use anyhow::{Result, bail};
use clap::Args;
use strum::VariantArray;

use crate::{
    analysis::queries::matrix::{Matrix, MatrixFilter},
    cli::{files, options, scope::ScopeFlags},
    report::export::{Export, Format},
};

const EXAMPLES: &str = "\
Examples:
    Write the matrix as a web page:
        clmatrix export --format html --out matrix.html

    Move a whole history to another database:
        clmatrix export --format runs --with-excluded --out history.jsonl
        clmatrix import --db new.db history.jsonl";

/// Write the results as run documents, CSV, JUnit, Markdown, HTML or a blocklist
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ExportArgs {
    /// The format to write
    #[arg(
        long,
        ignore_case = true,
        value_parser = options::enum_parser(Format::VARIANTS, Format::description)
    )]
    format: Format,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: ScopeFlags,
    /// Also write the excluded runs, marked as such, to move a whole history. Needs --format runs
    #[arg(long, conflicts_with_all = ["device", "no_reference", "as_of"])]
    with_excluded: bool,
    /// Leave host names, user names, home folders, tickets and notes out of the formats runs and csv
    #[arg(long)]
    anonymous: bool,
    /// Leave the sources of the cases out of the format runs
    #[arg(long)]
    no_sources: bool,
}

impl ExportArgs {
    pub fn run(self) -> Result<()> {
        if self.with_excluded && self.format != Format::Runs {
            bail!(
                "--with-excluded needs --format runs, \
                 since no other format can mark a run as excluded"
            );
        }
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let filter = MatrixFilter::default();
        let matrix = Matrix::new(&history, &filter);
        let export = Export {
            store: &store,
            matrix: &matrix,
            filter: &filter,
            with_excluded: self.with_excluded,
            anonymous: self.anonymous,
            with_sources: !self.no_sources,
        };

        let Some(path) = &self.out else {
            return export.write(self.format, BufWriter::new(io::stdout().lock()));
        };
        if files::is_same_file(path, store.path()) {
            bail!("--out names the database itself, which would be lost; name another file");
        }
        files::write(path, |file| export.write(self.format, file))
    }
}
