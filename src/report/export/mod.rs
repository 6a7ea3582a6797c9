//! The history in other programs' formats. Those of every result are streamed a run at a time.

mod blocklist;
mod csv;
mod documents;
mod junit;
mod runs;

use std::{
    collections::{HashMap, HashSet},
    io::Write,
};

use anyhow::Result;
use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use super::privacy;
use crate::{
    analysis::queries::matrix::Matrix,
    model::{Run, StackNo},
    store::{RunSummary, Store},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Format {
    Runs,
    Csv,
    MatrixCsv,
    Junit,
    Markdown,
    Html,
    Blocklist,
    BlocklistC,
}

impl Format {
    pub fn about(self) -> &'static str {
        match self {
            Self::Runs => "Run documents, one a line, for import",
            Self::Csv => "Every result, one a row",
            Self::MatrixCsv => "The matrix: a row for each case, a column for each stack",
            Self::Junit => "A test suite for each stack, as it stands now",
            Self::Markdown => "Regressions and failing cases",
            Self::Html => "One page that needs no other file",
            Self::Blocklist => "The devices and versions where each case fails, as JSON",
            Self::BlocklistC => "The blocklist as a C header with a lookup function",
        }
    }

    /// A name for the file, and its media type.
    pub fn file(self) -> (&'static str, &'static str) {
        match self {
            Self::Runs => ("clmatrix-runs.jsonl", "application/jsonl"),
            Self::Csv => ("clmatrix-results.csv", "text/csv; charset=utf-8"),
            Self::MatrixCsv => ("clmatrix-matrix.csv", "text/csv; charset=utf-8"),
            Self::Junit => ("clmatrix-junit.xml", "application/xml"),
            Self::Markdown => ("clmatrix.md", "text/markdown; charset=utf-8"),
            Self::Html => ("clmatrix.html", "text/html; charset=utf-8"),
            Self::Blocklist => ("clmatrix-blocklist.json", "application/json"),
            Self::BlocklistC => ("clmatrix_blocklist.h", "text/x-c; charset=utf-8"),
        }
    }
}

pub struct Export<'a> {
    pub store: &'a Store,
    /// Picks the stacks and the cases.
    pub matrix: &'a Matrix<'a>,
    /// Takes every run, also the excluded ones, which the matrix does not show.
    pub with_excluded: bool,
    /// Leaves out host names, user names, home folders and what people have written.
    pub anonymous: bool,
    pub sources: bool,
}

impl Export<'_> {
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        match format {
            Format::Runs => runs::write(self, &mut out)?,
            Format::Csv => csv::results(self, &mut out)?,
            Format::MatrixCsv => csv::matrix(self.matrix, &mut out)?,
            Format::Junit => junit::write(self.matrix, &mut out)?,
            Format::Markdown => documents::markdown(self.matrix, &mut out)?,
            Format::Html => documents::html(self.matrix, &mut out)?,
            Format::Blocklist => blocklist::json(self.matrix, &mut out)?,
            Format::BlocklistC => blocklist::header(self.matrix, &mut out)?,
        }
        Ok(out.flush()?)
    }

    fn each_run(
        &self,
        sources: bool,
        mut take: impl FnMut(StackNo, Run) -> Result<()>,
    ) -> Result<()> {
        let last_seen: HashMap<_, _> = self
            .matrix
            .columns()
            .map(|(_, column)| (column.no, column.last_seen))
            .collect();
        let cases: HashSet<_> = self.matrix.rows.iter().map(|row| row.case).collect();
        let is_in_matrix = |run: &RunSummary| {
            run.excluded.is_none()
                && last_seen
                    .get(&run.stack_no)
                    .is_some_and(|last| run.started <= *last)
        };
        let wanted = |run: &RunSummary| self.with_excluded || is_in_matrix(run);
        self.store.each_run(sources, wanted, |stack, mut run| {
            if !self.with_excluded {
                run.results.retain(|result| cases.contains(&result.case));
                run.cases.retain(|source| cases.contains(&source.case));
            }
            if self.anonymous {
                run = privacy::scrub(run);
                run.excluded = run.excluded.map(|_| "the reason is left out".into());
            }
            take(stack, run)
        })
    }
}
