//! `cases`

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{output, selection::Selection};
use crate::{
    model::{CaseId, CaseInfo, Revision},
    text,
};

#[derive(Args)]
pub struct Cases {
    #[command(flatten)]
    selection: Selection,
    /// Only say whether the files are well-formed
    #[arg(long, conflicts_with = "json")]
    check: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    case: &'a CaseId,
    revision: &'a Revision,
    #[serde(flatten)]
    info: &'a CaseInfo,
}

impl Cases {
    pub fn run(self) -> Result<()> {
        let cases = self.selection.load()?;
        if self.check {
            output::note(format_args!("No mistakes in {}.", text::count(cases.len(), "case")));
        } else if self.json {
            for case in &cases {
                output::json(&Line {
                    case: case.id(),
                    revision: case.revision(),
                    info: case.info(),
                })?;
            }
        } else {
            let rows = cases.iter().map(|case| [case.id().to_string(), case.info().title.clone()]);
            output::table(["case", "title"], rows)?;
        }
        Ok(())
    }
}
