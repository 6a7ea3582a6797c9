//! Lays out the stacked bars that show how many cases have each status.

use std::sync::Arc;

use itertools::Itertools;

use crate::analysis::{Column, Lineage, Tally};

/// Failures come first, so that they line up from bar to bar. Any other status comes last.
const SLICE_ORDER: [&str; 5] = ["fail", "hang", "crash", "flaky", "pass"];
/// A slice counts for at least one part in so many of the cases, so that it can still be seen.
const SMALLEST_SLICE_DIVISOR: f64 = 60.0;
const MAX_BARS_IN_A_CHART: usize = 24;

pub struct Slice {
    pub status: &'static str,
    pub start_percent: f64,
    pub size_percent: f64,
}

pub fn slices(tally: &Tally) -> Vec<Slice> {
    let smallest_weight = tally.total() as f64 / SMALLEST_SLICE_DIVISOR;
    let weights = tally
        .nonzero_counts()
        .sorted_by_key(|(status, _)| position_in_bar(status))
        .map(|(status, count)| (status, smallest_weight.max(count as f64)))
        .collect_vec();
    let total_weight: f64 = weights.iter().map(|(_, weight)| weight).sum();

    // The sizes are rounded to tenths of a percent before they are added, so that no gap appears.
    let mut slices = Vec::new();
    let mut start_permille = 0.0;
    for (status, weight) in weights {
        let size_permille = (1000.0 * weight / total_weight).round();
        slices.push(Slice {
            status,
            start_percent: start_permille / 10.0,
            size_percent: size_permille / 10.0,
        });
        start_permille += size_permille;
    }
    slices
}

fn position_in_bar(status: &str) -> usize {
    let position = SLICE_ORDER.iter().position(|listed| *listed == status);
    position.unwrap_or(SLICE_ORDER.len())
}

/// Returns the newest columns, each of which gets a bar in the lineage's chart.
pub fn chart_columns(lineage: &Lineage) -> &[Arc<Column>] {
    let first = lineage.columns.len().saturating_sub(MAX_BARS_IN_A_CHART);
    &lineage.columns[first..]
}
