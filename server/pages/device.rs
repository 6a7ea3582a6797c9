//! `/devices/{stack}` shows the timeline of the lineage that a stack is in.

use askama::Template;
use axum::{extract::Path, response::Html};

use super::{
    assets,
    frame::{Frame, render},
    show, stacked_bar,
};
use crate::{
    analysis::{
        Column, History, Lineage, Tally,
        queries::{
            fault_description,
            fault_groups::{self, FaultGroup},
        },
    },
    model::StackNo,
    server::{error::Result, find, links, view::View},
};

#[derive(Template)]
#[template(path = "device.html")]
struct DevicePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    lineage: &'a Lineage,
    /// The newest version comes first.
    versions: Vec<VersionRow<'a>>,
    open_regressions: Vec<FaultGroup<'a>>,
}

struct VersionRow<'a> {
    column: &'a Column,
    previous: Option<&'a Column>,
    broken_here: usize,
    fixed_here: usize,
    open_faults: usize,
}

pub async fn page(view: View, Path(stack): Path<StackNo>) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let lineage = find::stack(history, stack)?.lineage;
        let open_regressions = lineage.open_regressions().map(|fault| (lineage, fault));
        let page = DevicePage {
            frame,
            history,
            lineage,
            versions: versions_newest_first(lineage),
            open_regressions: fault_groups::group(open_regressions),
        };
        Ok(page.render()?)
    })
    .await
}

fn versions_newest_first(lineage: &Lineage) -> Vec<VersionRow<'_>> {
    let mut rows = Vec::new();
    let mut previous: Option<&Column> = None;
    for column in &lineage.columns {
        rows.push(VersionRow::new(lineage, column, previous));
        previous = Some(column);
    }
    rows.reverse();
    rows
}

impl<'a> VersionRow<'a> {
    fn new(lineage: &Lineage, column: &'a Column, previous: Option<&'a Column>) -> Self {
        let mut row = Self {
            column,
            previous,
            broken_here: 0,
            fixed_here: 0,
            open_faults: 0,
        };
        for fault in lineage.faults.iter().filter(|fault| !fault.is_outdated) {
            if fault.is_regression() && fault.first_bad().column.no == column.no {
                row.broken_here += 1;
            }
            if let Some(fix) = &fault.fixed_in
                && fix.column.no == column.no
            {
                row.fixed_here += 1;
            }
            if fault.is_open() && fault.fails_on(column.no) {
                row.open_faults += 1;
            }
        }
        row
    }

    fn ran_on_several_days(&self) -> bool {
        self.column.first_seen.date_naive() != self.column.last_seen.date_naive()
    }
}
