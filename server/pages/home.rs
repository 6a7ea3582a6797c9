//! `/`: what is broken now, what was fixed, and how each device does.

use super::prelude::*;
use crate::analysis::Cell;

const OPEN: usize = 6;
const FIXED: usize = 6;
const WEAKNESSES: usize = 3;
const DEVICES: usize = 12;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    frame: &'a Frame,
    history: &'a History,
    open: Vec<FaultGroup<'a>>,
    fixed: Vec<FaultGroup<'a>>,
    /// Those that are open, whether or not an earlier version was free of them.
    weaknesses: Vec<FaultGroup<'a>>,
    /// Counted in cases.
    open_count: usize,
    fixed_count: usize,
    /// The open weaknesses that an earlier version was free of.
    new_weaknesses: usize,
    untriaged: usize,
    lockups: Vec<(&'a Column, &'a Cell)>,
    /// The most recently run.
    lineages: Vec<&'a Lineage>,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |_, history, frame| {
        let current = history.faults().filter(|(_, fault)| !fault.outdated);
        let (open, fixed): (Vec<_>, Vec<_>) = current.partition(|(_, fault)| fault.is_open());
        let (weaknesses, mut open): (Vec<_>, Vec<_>) = open
            .into_iter()
            .partition(|(_, fault)| history.is_weakness(fault.case()));
        open.retain(|(_, fault)| fault.is_regression());
        let lockups = history
            .columns()
            .flat_map(|(_, column)| column.lockups().map(move |cell| (&**column, cell)))
            // A case is withheld under all conditions of a stack, and that is still one lock-up.
            .unique_by(|(column, cell)| {
                (&cell.case, column.driver(), &column.identity.device_name)
            });
        let recency = |it: &&Lineage| {
            (
                !it.key.reference,
                it.last_seen().date_naive(),
                it.columns.len(),
            )
        };
        let home = Home {
            frame,
            history,
            open_count: open.len(),
            fixed_count: fixed.len(),
            new_weaknesses: weaknesses
                .iter()
                .filter(|(_, fault)| fault.is_regression())
                .count(),
            untriaged: open
                .iter()
                .filter(|(_, fault)| history.mark(fault).is_none())
                .count(),
            open: fault_groups::group(open).into_iter().take(OPEN).collect(),
            fixed: fault_groups::group(fixed).into_iter().take(FIXED).collect(),
            weaknesses: fault_groups::group(weaknesses)
                .into_iter()
                .take(WEAKNESSES)
                .collect(),
            lockups: lockups.take(20).collect(),
            lineages: history
                .lineages
                .iter()
                .map(|it| &**it)
                .k_largest_by_key(DEVICES, recency)
                .collect(),
        };
        Ok(home.render()?)
    })
    .await
}
