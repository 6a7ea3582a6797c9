//! `/compare`: any two stacks.

use super::prelude::*;
use crate::{
    analysis::queries::compare::{Change, ChangeKind, compare},
    server::params::{CaseFilter, StackPair},
};

#[derive(Template)]
#[template(path = "compare.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    interest: &'a CaseFilter,
    sides: Option<[&'a Column; 2]>,
    sections: Vec<&'a [Change<'a>]>,
}

pub async fn page(
    view: View,
    Query(pair): Query<StackPair>,
    Query(interest): Query<CaseFilter>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        // Unless told, the newest step of the device that ran last.
        let latest = history
            .lineages
            .iter()
            .max_by_key(|it| (it.columns.len() > 1, !it.key.reference, it.last_seen()));
        let to = pair
            .to
            .or(latest.map(|it| it.newest().no))
            .map(|no| find::stack(history, no))
            .transpose()?;
        let before = to.map(|(lineage, to)| {
            lineage
                .columns
                .iter()
                .take_while(|it| it.no != to.no)
                .last()
                .map_or(to.no, |it| it.no)
        });
        let from = pair
            .from
            .or(before)
            .map(|no| find::stack(history, no))
            .transpose()?;
        let sides = from.zip(to).map(|(from, to)| [from.1, to.1]);
        let cares = interest.test(history)?;
        let changes = sides
            .iter()
            .flat_map(|[from, to]| compare(from, to))
            .filter(|it| cares(it.case))
            .collect_vec();
        let sections = changes.chunk_by(|a, b| a.shift == b.shift).collect();
        Ok(Page {
            frame,
            history,
            interest: &interest,
            sides,
            sections,
        }
        .render()?)
    })
    .await
}

impl Page<'_> {
    /// The name, the label and the choice of each.
    fn menus(&self) -> impl Iterator<Item = (&str, &str, &Column)> {
        itertools::izip!(
            ["from", "to"],
            ["From", "To"],
            self.sides.into_iter().flatten()
        )
    }

    fn count(&self, shift: ChangeKind) -> usize {
        self.sections
            .iter()
            .filter(|it| it[0].shift == shift)
            .map(|it| it.len())
            .sum()
    }
}
