//! The formats that `clmatrix export` and the dashboard offer.

use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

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
    /// Returns one line that describes the format, for the help and for the dashboard's menu.
    pub fn description(self) -> &'static str {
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

    /// Returns the name under which a browser saves the download.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Runs => "clmatrix-runs.jsonl",
            Self::Csv => "clmatrix-results.csv",
            Self::MatrixCsv => "clmatrix-matrix.csv",
            Self::Junit => "clmatrix-junit.xml",
            Self::Markdown => "clmatrix.md",
            Self::Html => "clmatrix.html",
            Self::Blocklist => "clmatrix-blocklist.json",
            Self::BlocklistC => "clmatrix_blocklist.h",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Runs => "application/jsonl",
            Self::Csv => "text/csv; charset=utf-8",
            Self::MatrixCsv => "text/csv; charset=utf-8",
            Self::Junit => "application/xml",
            Self::Markdown => "text/markdown; charset=utf-8",
            Self::Html => "text/html; charset=utf-8",
            Self::Blocklist => "application/json",
            Self::BlocklistC => "text/x-c; charset=utf-8",
        }
    }
}
