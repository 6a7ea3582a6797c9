//! Cases by stacks, narrowed by filters: what the matrix page and the exports show.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Deserialize;

use super::compare::ChangeKind;
use crate::{
    analysis::{Cell, Column, History, Lineage, Standing},
    model::{CaseId, StackNo},
};

/// An empty text, or no number, leaves all in.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct MatrixFilter {
    /// Words that must all be in the id, the title or the tags.
    pub q: String,
    pub kind: String,
    pub tag: String,
    /// Rows with a cell of this status, or `flaky`.
    pub status: String,
    pub vendor: String,
    /// The lineage of this stack.
    pub device: Option<StackNo>,
    pub sdk: String,
    pub machine: String,
    /// Only the newest so many stacks of each lineage.
    pub versions: Option<usize>,
    /// Rows whose verdicts are not all the same.
    pub differ: bool,
    /// Rows whose verdict changes between two versions of one device.
    pub changes: bool,
}

pub struct Matrix<'a> {
    pub history: &'a History,
    pub groups: Vec<(&'a Lineage, Vec<&'a Column>)>,
    /// By kind, then by id.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub case: &'a CaseId,
    /// One for each column.
    pub spots: Vec<Option<MatrixCell<'a>>>,
}

#[derive(Clone, Copy)]
pub struct MatrixCell<'a> {
    pub cell: &'a Cell,
    pub turn: Option<FaultBoundary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FaultBoundary {
    Regressed,
    Fixed,
}

fn wanted(given: &str, has: impl FnOnce(&str) -> bool) -> bool {
    given.trim().is_empty() || has(given.trim())
}

impl MatrixFilter {
    fn takes_column(&self, column: &Column) -> bool {
        wanted(&self.vendor, |it| {
            column
                .identity
                .family
                .vendor()
                .to_string()
                .eq_ignore_ascii_case(it)
        }) && wanted(&self.sdk, |it| column.sdk() == Some(it))
            && wanted(&self.machine, |it| {
                column.machines.iter().any(|machine| machine == it)
            })
    }

    /// By lineage.
    pub fn columns<'a>(&self, history: &'a History) -> Vec<(&'a Lineage, Vec<&'a Column>)> {
        let lineages = history
            .lineages
            .iter()
            .filter(|it| self.device.is_none() || it.has(self.device));
        let groups = lineages.map(|lineage| {
            let columns = lineage
                .columns
                .iter()
                .map(|it| &**it)
                .filter(|it| self.takes_column(it));
            let most = self.versions.filter(|most| *most > 0).unwrap_or(usize::MAX);
            (
                &**lineage,
                columns.tail(most.min(lineage.columns.len())).collect_vec(),
            )
        });
        groups.filter(|(_, columns)| !columns.is_empty()).collect()
    }

    pub fn takes_case(&self, history: &History, case: &CaseId) -> bool {
        let has_words = |words: &str| {
            let tags = history
                .catalog
                .cases
                .get(case)
                .map(|info| info.tags.join(" "))
                .unwrap_or_default();
            let text = format!("{case} {} {tags}", history.title(case)).to_lowercase();
            words
                .to_lowercase()
                .split_whitespace()
                .all(|word| text.contains(word))
        };
        wanted(&self.kind, |it| case.kind().eq_ignore_ascii_case(it))
            && wanted(&self.tag, |it| history.has_tag(case, it))
            && wanted(&self.q, has_words)
    }

    fn takes_row(&self, row: &Row, widths: &[usize]) -> bool {
        let verdicts = |spots: &'_ [Option<MatrixCell<'_>>]| {
            let known = spots
                .iter()
                .flatten()
                .filter(|it| it.cell.standing() != Standing::Unknown);
            known.map(|it| it.cell.look()).collect_vec()
        };
        let changes = || {
            let mut rest = row.spots.as_slice();
            widths
                .iter()
                .filter_map(|width| rest.split_off(..*width))
                .any(|spots| {
                    let known = spots
                        .iter()
                        .flatten()
                        .filter(|it| it.cell.standing() != Standing::Unknown);
                    let shifts = |(a, b): (&MatrixCell, &MatrixCell)| {
                        ChangeKind::between(Some(a.cell), Some(b.cell))
                            .is_some_and(ChangeKind::is_change)
                    };
                    spots.iter().flatten().any(|it| it.turn.is_some())
                        || known.tuple_windows().any(shifts)
                })
        };
        wanted(&self.status, |it| {
            row.spots
                .iter()
                .flatten()
                .any(|spot| spot.cell.look().eq_ignore_ascii_case(it))
        }) && (!self.differ || !verdicts(&row.spots).iter().all_equal())
            && (!self.changes || changes())
    }
}

impl<'a> Matrix<'a> {
    pub fn new(history: &'a History, filter: &MatrixFilter) -> Self {
        let groups = filter.columns(history);
        let widths = groups
            .iter()
            .map(|(_, columns)| columns.len())
            .collect_vec();

        let cases = groups
            .iter()
            .map(|(lineage, _)| lineage.revisions.keys())
            .kmerge()
            .dedup();
        let cases = cases.filter(|case| filter.takes_case(history, case));
        let mut rows = cases
            .map(|case| Row {
                case,
                spots: vec![None; widths.iter().sum()],
            })
            .collect_vec();
        let turns: HashMap<_, _> = groups
            .iter()
            .flat_map(|(lineage, _)| turns(lineage))
            .collect();
        let columns = groups
            .iter()
            .flat_map(|(lineage, columns)| columns.iter().map(|it| lineage.current(it)));
        for (index, cells) in columns.enumerate() {
            let pairs = rows
                .iter_mut()
                .merge_join_by(cells, |row, cell| row.case.cmp(&cell.case));
            for (row, cell) in pairs.filter_map(|pair| pair.both()) {
                row.spots[index] = Some(MatrixCell {
                    cell,
                    turn: turns.get(&std::ptr::from_ref(cell)).copied(),
                });
            }
        }
        rows.retain(|row| row.spots.iter().any(Option::is_some) && filter.takes_row(row, &widths));
        rows.sort_by_key(|row| row.case.kind());
        Self {
            history,
            groups,
            rows,
        }
    }

    pub fn columns(&self) -> impl Iterator<Item = (&'a Lineage, &'a Column)> {
        self.groups
            .iter()
            .flat_map(|(lineage, columns)| columns.iter().map(|column| (*lineage, *column)))
    }

    /// The faults of the rows that touch one of the columns.
    pub fn faults(&self) -> impl Iterator<Item = (&'a Lineage, &'a crate::analysis::Fault)> {
        self.groups.iter().flat_map(|(lineage, columns)| {
            let faults = self.rows.iter().flat_map(|row| lineage.faults_of(row.case));
            faults
                .filter(|fault| columns.iter().any(|it| fault.includes(it.no)))
                .map(|fault| (*lineage, fault))
        })
    }
}

/// By the cell's address.
fn turns(lineage: &Lineage) -> impl Iterator<Item = (*const Cell, FaultBoundary)> {
    lineage.faults.iter().flat_map(|fault| {
        let regressed = fault
            .last_good
            .as_ref()
            .map(|_| (fault.first_bad(), FaultBoundary::Regressed));
        let all = regressed.into_iter().chain(
            fault
                .fixed_in
                .as_ref()
                .map(|point| (point, FaultBoundary::Fixed)),
        );
        all.map(|(point, turn)| (std::ptr::from_ref(point.cell()), turn))
    })
}
