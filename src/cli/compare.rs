//! `compare`

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use super::{output, scope::Interest};
use crate::analysis::{
    Cell, ComparisonEntry, StackStep,
    queries::{
        compare::{self, Change},
        stack_lookup,
    },
};

#[derive(Args)]
pub struct Compare {
    /// A driver's version or name, or the beginning of one; or @ and a number from `stacks`
    #[arg(value_name = "A")]
    from: String,
    /// The stack to move to, named likewise
    #[arg(value_name = "B")]
    to: String,
    /// Also the cases that fail on both, are flaky or cannot be compared
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    interest: Interest,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (_, history) = self.interest.scope.open()?;
        let (lineage, to) = stack_lookup::stack(history.columns().collect(), &self.to)?;
        let kin = lineage
            .columns
            .iter()
            .map(|column| (lineage, column))
            .collect();
        let (_, from) = stack_lookup::stack(kin, &self.from)
            .or_else(|_| stack_lookup::stack(history.columns().collect(), &self.from))?;
        let wanted = |it: &Change| {
            (self.all || it.shift.is_change()) && self.interest.cares(&history, it.case)
        };
        let changes = compare::compare(from, to)
            .into_iter()
            .filter(wanted)
            .collect_vec();
        if self.interest.json {
            let entry = |change| ComparisonEntry::new(&history, StackStep { from, to }, change);
            return Ok(changes
                .iter()
                .try_for_each(|change| output::json(&entry(change)))?);
        }
        let counts = changes
            .iter()
            .map(|it| it.shift)
            .dedup_with_count()
            .map(|(count, shift)| format!("{count} {shift}"))
            .join(", ");
        let counts = if counts.is_empty() {
            "no change"
        } else {
            &counts
        };
        output::note(output::printable(&format!(
            "From {} (@{}) to {} (@{}): {counts}",
            from.driver(),
            from.no,
            to.driver(),
            to.no
        )));
        if let Some(words) = from.conditions_in_words(to) {
            output::note(output::printable(&format!(
                "The conditions differ: {words}"
            )));
        }
        let look = |cell: Option<&Cell>| cell.map_or("not run", Cell::look).to_owned();
        let rows = changes.iter().map(|it| {
            let remark = if history.is_weakness(it.case) {
                " (weakness)"
            } else {
                ""
            };
            [
                it.shift.to_string(),
                format!("{}{remark}", it.case),
                look(it.from),
                look(it.to),
            ]
        });
        Ok(output::table(["change", "case", "before", "after"], rows)?)
    }
}
