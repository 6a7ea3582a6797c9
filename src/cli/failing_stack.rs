//! Finds the stack that `report` and `ticket` are about.

use anyhow::{Context, Result, bail};
use clap::Args;
use itertools::Itertools;

use crate::{
    analysis::{Column, History, LineageColumn, queries::stack_lookup},
    model::CaseId,
};

#[derive(Args)]
pub struct FailingStackFlags {
    /// Name the stack by its driver's version, the beginning of that, or @NUMBER from `clmatrix stacks`
    ///
    /// Without this flag, the newest stack on which the case fails is meant. If the case fails on
    /// several devices, choose one with this flag or with --device.
    #[arg(long, value_name = "VERSION")]
    driver: Option<String>,
}

impl FailingStackFlags {
    /// Returns the stack that the user means. Without a case, every stack is a candidate.
    pub fn find<'a>(
        &self,
        history: &'a History,
        case: Option<&CaseId>,
    ) -> Result<LineageColumn<'a>> {
        let candidates = match case {
            Some(case) => stacks_that_ran(history, case)?,
            None => history.lineage_columns().collect(),
        };
        let is_failing =
            |stack: &LineageColumn| case.is_none_or(|case| has_failed(stack.column, case));

        match &self.driver {
            Some(version) => Ok(stack_lookup::find_preferring(
                &candidates,
                version,
                is_failing,
            )?),
            None => newest_of_one_lineage(candidates.into_iter().filter(is_failing).collect()),
        }
    }
}

fn stacks_that_ran<'a>(history: &'a History, case: &CaseId) -> Result<Vec<LineageColumn<'a>>> {
    let stacks = history
        .lineage_columns()
        .filter(|stack| stack.column.latest_cell(case).is_some())
        .collect_vec();
    if stacks.is_empty() {
        bail!("no case `{case}` is recorded; `clmatrix regressions --all` lists those that fail");
    }
    Ok(stacks)
}

fn has_failed(column: &Column, case: &CaseId) -> bool {
    column.cells_of_case(case).any(|cell| cell.failures > 0)
}

/// Takes stacks in version order. If they are of several lineages, the error lists the newest of each.
fn newest_of_one_lineage(stacks: Vec<LineageColumn<'_>>) -> Result<LineageColumn<'_>> {
    if stacks.is_empty() {
        bail!(
            "no failure is recorded for this case and device; `clmatrix regressions --all` lists what fails"
        );
    }
    let newest_first = stacks.into_iter().rev();
    let newest_of_each = newest_first.unique_by(|stack| stack.lineage.no());

    let any_version = "";
    stack_lookup::find(&newest_of_each.collect_vec(), any_version)
        .context("say which with --driver")
}
