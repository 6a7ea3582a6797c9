//! The history in other programs' formats. Those of every result are streamed a run at a time.

mod blocklist;
mod csv;
mod documents;
mod junit;

use std::io::Write;

use anyhow::Result;
use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use super::privacy;
use crate::{analysis::matrix::Matrix, model::Run, store::Store};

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
    /// Leaves out host names, user names and home folders.
    pub anonymous: bool,
    pub sources: bool,
}

impl Export<'_> {
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        match format {
            Format::Runs => self.each_run(self.sources, |run| {
                out.write_all(&serde_json::to_vec(&run)?)?;
                Ok(out.write_all(b"\n")?)
            })?,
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

    fn each_run(&self, sources: bool, mut take: impl FnMut(Run) -> Result<()>) -> Result<()> {
        let stacks: std::collections::HashMap<_, _> =
            self.matrix.columns().map(|(_, it)| (it.no, it.last_seen)).collect();
        let cases: std::collections::HashSet<_> =
            self.matrix.rows.iter().map(|row| row.case).collect();
        let wanted = |run: &crate::store::RunSummary| {
            stacks.get(&run.stack_no).is_some_and(|last| run.started <= *last)
        };
        self.store.each_run(sources, wanted, |mut run| {
            run.results.retain(|result| cases.contains(&result.case));
            run.cases.retain(|source| cases.contains(&source.case));
            take(if self.anonymous { privacy::scrub(run) } else { run })
        })
    }
}
