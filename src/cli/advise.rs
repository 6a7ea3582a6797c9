//! `advise`

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::json;

use super::{output, scope::Interest};
use crate::{
    analysis::queries::advice::{self, Advice},
    model::CaseId,
    text,
};

pub fn run(interest: &Interest) -> Result<()> {
    let (_, history) = interest.scope.open()?;
    let cares = |case: &CaseId| interest.cares(&history, case);
    ensure!(
        history.cases().into_iter().any(cares),
        "no recorded case matches; `clmatrix cases` lists the ids"
    );
    for lineage in &history.lineages {
        let advice = advice::advise(lineage, cares);
        if interest.json {
            let mut lines = advice
                .iter()
                .map(|advice| json!(advice))
                .update(|line| line["lineage"] = lineage.name().into());
            lines.try_for_each(|line| output::json(&line))?;
            continue;
        }
        let origin = if lineage.key.reference {
            " [reference results]"
        } else {
            ""
        };
        output::line(output::printable(&format!("{}{origin}", lineage.name())))?;
        let rows = advice.iter().map(
            |Advice {
                 column,
                 safety,
                 passing,
                 failing,
                 untested,
                 ..
             }| {
                [
                    lineage.label(column),
                    safety.to_string(),
                    passing.to_string(),
                    untested.len().to_string(),
                    text::some_of(failing, 3),
                ]
            },
        );
        output::table(["version", "advice", "pass", "untested", "failing"], rows)?;
        output::line("")?;
    }
    Ok(())
}
