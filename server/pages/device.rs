//! `/devices/{stack}` shows the timeline of the lineage that a stack is in.

use askama::Template;
use axum::{extract::Path, response::Html};

use super::{
    assets, fault_entry,
    frame::{Frame, render},
    paging::Paging,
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

const VERSIONS_PER_PAGE: usize = 100;
const MAX_REGRESSION_GROUPS: usize = 20;

#[derive(Template)]
#[template(path = "device.html")]
struct DevicePage<'a> {
    frame: &'a Frame,
    history: &'a History,
    lineage: &'a Lineage,
    /// The newest version comes first.
    versions: Vec<VersionRow<'a>>,
    paging: Paging,
    /// The page shows the first few of these.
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
        let paging = Paging::new(frame, lineage.columns.len(), VERSIONS_PER_PAGE);
        let positions = paging.items((0..lineage.columns.len()).rev());
        let page = DevicePage {
            frame,
            history,
            lineage,
            versions: positions
                .into_iter()
                .map(|position| VersionRow::new(lineage, position))
                .collect(),
            paging,
            open_regressions: fault_groups::group(open_regressions),
        };
        Ok(page.render()?)
    })
    .await
}

impl<'a> VersionRow<'a> {
    fn new(lineage: &'a Lineage, position: usize) -> Self {
        let column = &lineage.columns[position];
        let mut row = Self {
            column,
            previous: lineage.columns[..position].last().map(AsRef::as_ref),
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
