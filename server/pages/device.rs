//! `/devices/{stack}`: the timeline of the lineage that a stack is in.

use axum::extract::Path;

use super::prelude::*;
use crate::model::StackNo;

#[derive(Template)]
#[template(path = "device.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    lineage: &'a Lineage,
    /// The newest first.
    steps: Vec<Step<'a>>,
    open: Vec<FaultGroup<'a>>,
}

struct Step<'a> {
    column: &'a Column,
    previous: Option<&'a Column>,
    broke: usize,
    fixed: usize,
    /// Its faults that have no fix.
    open: usize,
}

pub async fn page(view: View, Path(no): Path<StackNo>) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let (lineage, _) = find::stack(history, no)?;
        let faults = || lineage.faults.iter().filter(|fault| !fault.outdated);
        let steps = lineage
            .columns
            .iter()
            .enumerate()
            .rev()
            .map(|(index, column)| Step {
                column,
                previous: index.checked_sub(1).map(|index| &*lineage.columns[index]),
                broke: faults()
                    .filter(|it| it.is_regression() && it.first_bad().column.no == column.no)
                    .count(),
                fixed: faults()
                    .filter(|it| {
                        it.fixed_in
                            .as_ref()
                            .is_some_and(|it| it.column.no == column.no)
                    })
                    .count(),
                open: faults()
                    .filter(|it| it.is_open() && it.includes(column.no))
                    .count(),
            });
        let open = fault_groups::group(lineage.open_regressions().map(|fault| (lineage, fault)));
        Ok(Page {
            frame,
            history,
            lineage,
            steps: steps.collect(),
            open,
        }
        .render()?)
    })
    .await
}
