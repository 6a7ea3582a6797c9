//! `clmatrix cases` lists or checks cases.

use anyhow::{Result, bail};
use clap::Args;
use serde::Serialize;

use crate::{
    cli::{output, selection::SelectionFlags},
    corpus::validate::validate,
    model::{Case, CaseId, CaseInfo, Revision},
    text,
};

const EXAMPLES: &str = "\
Examples:
    List the built-in cases about printf:
        clmatrix cases 'printf/*'

    Look for mistakes in a folder of your own cases:
        clmatrix cases my-cases --check";

/// List the cases, or check a folder of your own
///
/// A case is a kernel with the results that it should give. This command needs no driver and no
/// database.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct CasesArgs {
    #[command(flatten)]
    selection: SelectionFlags,
    /// Do not list the cases, but fail if one of them has a mistake
    #[arg(long, conflicts_with = "json")]
    check: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl CasesArgs {
    pub fn run(self) -> Result<()> {
        let cases = self.selection.load()?;
        if self.check {
            check(&cases)?;
        } else if self.json {
            output::json_lines(cases.iter().map(CaseEntry::new))?;
        } else {
            output::table(["case", "title"], cases.iter().map(table_row))?;
        }
        Ok(())
    }
}

fn check(cases: &[Case]) -> Result<()> {
    let mut mistakes = Vec::new();
    for case in cases {
        if let Err(mistake) = validate(&case.plan) {
            mistakes.push(format!("{}: {mistake}", case.id()));
        }
    }
    if !mistakes.is_empty() {
        let count = text::count(mistakes.len(), "case");
        bail!(
            "no driver can be judged on {count}:\n  {}",
            mistakes.join("\n  ")
        );
    }

    let count = text::count(cases.len(), "case");
    output::note(format_args!("No mistakes in {count}."));
    Ok(())
}

fn table_row(case: &Case) -> [String; 2] {
    [case.id().to_string(), case.info().title.clone()]
}

#[derive(Serialize)]
struct CaseEntry<'a> {
    case: &'a CaseId,
    revision: &'a Revision,
    #[serde(flatten)]
    info: &'a CaseInfo,
}

impl<'a> CaseEntry<'a> {
    fn new(case: &'a Case) -> Self {
        Self {
            case: case.id(),
            revision: case.revision(),
            info: case.info(),
        }
    }
}
