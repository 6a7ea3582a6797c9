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

    /// Returns the name and the media type of the file to download.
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
