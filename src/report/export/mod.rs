//! Writes the history in other programs' formats.
//!
//! The formats that hold every result are streamed one run at a time. The others need only the matrix.

mod blocklist;
mod blocklist_header;
mod csv;
mod format;
mod junit;
mod runs;
mod selection;
mod summary;

use std::io::Write;

use anyhow::Result;

pub use format::Format;
pub use runs::for_each_document;
pub use selection::Export;

impl Export<'_> {
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<()> {
        match format {
            Format::Runs => runs::write(self, &mut out)?,
            Format::Csv => csv::write_results(self, &mut out)?,
            Format::MatrixCsv => csv::write_matrix(self.matrix, &mut out)?,
            Format::Junit => junit::write(self.matrix, &mut out)?,
            Format::Markdown => summary::write_markdown(self.matrix, &mut out)?,
            Format::Html => summary::write_html(self.matrix, &mut out)?,
            Format::Blocklist => blocklist::write(self.matrix, &mut out)?,
            Format::BlocklistC => blocklist_header::write(self.matrix, &mut out)?,
        }
        Ok(out.flush()?)
    }
}
