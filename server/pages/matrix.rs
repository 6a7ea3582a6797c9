//! `/matrix`

use serde::Deserialize;
use strum::VariantArray;

use super::prelude::*;
use crate::{
    analysis::{
        Tally,
        queries::matrix::{Matrix, MatrixFilter, Row},
    },
    report::export::Format,
};

/// Past this many stacks, older versions are left out unless they are asked for.
const COLUMNS: usize = 60;
/// Past this many, columns are narrow.
const ROOMY: usize = 16;

#[derive(Deserialize)]
pub struct Folding {
    /// The kinds whose rows are hidden, with a slash between them.
    #[serde(default)]
    fold: String,
}

#[derive(Template)]
#[template(path = "matrix.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    filter: &'a MatrixFilter,
    matrix: &'a Matrix<'a>,
    kinds: Vec<Kind<'a>>,
    /// For each column, whether it is the first of its lineage.
    firsts: Vec<bool>,
    /// How many versions of each device are shown, where some are left out unasked.
    cut_to: Option<usize>,
    menus: [Menu<'a>; 6],
}

struct Kind<'a> {
    name: &'a str,
    rows: &'a [Row<'a>],
    folded: bool,
    /// The page with this kind folded or unfolded.
    toggle: String,
    /// For each column: how many fail, and how many have a result.
    sums: Vec<(usize, usize)>,
}

struct Menu<'a> {
    key: &'static str,
    label: &'static str,
    chosen: &'a str,
    options: Vec<String>,
}

fn menus<'a>(history: &History, filter: &'a MatrixFilter) -> [Menu<'a>; 6] {
    let menu = |key, label, chosen: &'a String, options: &mut dyn Iterator<Item = String>| {
        let own = Some(chosen.clone()).filter(|it| !it.is_empty());
        Menu {
            key,
            label,
            chosen,
            options: options.chain(own).sorted().dedup().collect(),
        }
    };
    let columns = || history.columns().map(|(_, column)| column);
    [
        menu(
            "kind",
            "Kind",
            &filter.kind,
            &mut history
                .cases()
                .into_iter()
                .map(|it| it.kind())
                .dedup()
                .map(String::from),
        ),
        menu(
            "tag",
            "Tag",
            &filter.tag,
            &mut history
                .catalog
                .cases
                .values()
                .flat_map(|it| &it.tags)
                .unique()
                .cloned(),
        ),
        menu(
            "status",
            "Status",
            &filter.status,
            &mut Tally::LOOKS.into_iter().map(String::from),
        ),
        menu(
            "vendor",
            "Vendor",
            &filter.vendor,
            &mut columns().map(|it| it.identity.family.vendor().to_string()),
        ),
        menu(
            "sdk",
            "SDK",
            &filter.sdk,
            &mut columns().filter_map(|it| it.sdk().map(String::from)),
        ),
        menu(
            "machine",
            "Machine",
            &filter.machine,
            &mut columns().flat_map(|it| &it.machines).unique().cloned(),
        ),
    ]
}

fn kinds<'a>(matrix: &'a Matrix, frame: &Frame, fold: &str) -> Vec<Kind<'a>> {
    let folded = fold
        .split('/')
        .filter(|name| !name.is_empty())
        .collect_vec();
    let kinds = matrix
        .rows
        .chunk_by(|a, b| a.case.kind() == b.case.kind())
        .map(|rows| {
            let name = rows[0].case.kind();
            let is_folded = folded.contains(&name);
            let toggled = folded
                .iter()
                .copied()
                .filter(|it| *it != name)
                .chain((!is_folded).then_some(name))
                .join("/");
            let mut sums = vec![(0, 0); rows[0].spots.len()];
            for (sum, spot) in rows
                .iter()
                .flat_map(|row| row.spots.iter().enumerate())
                .filter_map(|(at, it)| Some((at, (*it)?)))
            {
                sums[sum] = (
                    sums[sum].0 + usize::from(spot.cell.shown().status.is_failure()),
                    sums[sum].1 + 1,
                );
            }
            Kind {
                name,
                rows,
                folded: is_folded,
                toggle: frame.with("fold", toggled),
                sums,
            }
        });
    kinds.collect()
}

pub async fn page(
    view: View,
    Query(filter): Query<MatrixFilter>,
    Query(Folding { fold }): Query<Folding>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let widths = filter
            .columns(history)
            .iter()
            .map(|(_, columns)| columns.len())
            .collect_vec();
        let shown = |most: &usize| widths.iter().map(|width| width.min(most)).sum::<usize>();
        let too_wide = filter.versions.is_none() && shown(&usize::MAX) > COLUMNS;
        let cut_to = too_wide.then(|| {
            (2..=COLUMNS)
                .take_while(|most| shown(most) <= COLUMNS)
                .last()
                .unwrap_or(1)
        });
        let matrix = &Matrix::new(
            history,
            &MatrixFilter {
                versions: filter.versions.or(cut_to),
                ..filter.clone()
            },
        );
        let firsts = matrix
            .groups
            .iter()
            .flat_map(|(_, columns)| (0..columns.len()).map(|index| index == 0))
            .collect();
        let (kinds, menus) = (kinds(matrix, frame, &fold), menus(history, &filter));
        Ok(Page {
            frame,
            history,
            filter: &filter,
            matrix,
            kinds,
            firsts,
            cut_to,
            menus,
        }
        .render()?)
    })
    .await
}

impl Page<'_> {
    fn is_filtered(&self) -> bool {
        *self.filter != MatrixFilter::default()
    }

    fn shows_a_weakness(&self) -> bool {
        self.matrix
            .rows
            .iter()
            .any(|row| self.history.is_weakness(row.case))
    }

    /// How many of the filters in the panel are set.
    fn narrowed(&self) -> usize {
        self.menus
            .iter()
            .filter(|menu| !menu.chosen.is_empty())
            .count()
            + usize::from(self.filter.device.is_some())
    }
}
