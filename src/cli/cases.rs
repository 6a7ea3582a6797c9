//! `cases`

use anyhow::{Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{output, selection::Selection};
use crate::{
    corpus::validate::validate,
    model::{CaseId, CaseInfo, Revision},
    text,
};

#[derive(Args)]
pub struct Cases {
    #[command(flatten)]
    selection: Selection,
    /// Only say whether the cases have mistakes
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
            let mistakes = cases.iter().filter_map(|case| {
                let mistake = validate(&case.plan).err()?;
                Some(format!("\n  {}: {mistake}", case.id()))
            });
            let mistakes = mistakes.collect_vec();
            let count = text::count(mistakes.len(), "case");
            ensure!(
                mistakes.is_empty(),
                "no driver can be judged on {count}:{}",
                mistakes.concat()
            );
            output::note(format_args!(
                "No mistakes in {}.",
                text::count(cases.len(), "case")
            ));
        } else if self.json {
            for case in &cases {
                output::json(&Line {
                    case: case.id(),
                    revision: case.revision(),
                    info: case.info(),
                })?;
            }
        } else {
            let rows = cases
                .iter()
                .map(|case| [case.id().to_string(), case.info().title.clone()]);
            output::table(["case", "title"], rows)?;
        }
        Ok(())
    }
}
