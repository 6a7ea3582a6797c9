//! Finds build and kernel times that have grown far beyond their noise.

use itertools::Itertools;
use serde::Serialize;
use strum::Display;

use crate::analysis::{Cell, ColumnCell, Times};

/// A time has to grow at least by this factor.
const MIN_FACTOR: f64 = 3.0;
/// On a logarithmic scale, it also has to grow by this many times the sum of both deviations.
const MIN_DEVIATIONS: f64 = 3.0;

/// Which of a cell's two times is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    Build,
    Kernel,
}

impl Measure {
    /// Returns the time below which a measurement is mostly the scheduler's doing.
    fn min_seconds(self) -> f64 {
        match self {
            Self::Build => 0.1,
            Self::Kernel => 0.005,
        }
    }

    fn times_in(self, cell: &Cell) -> &Times {
        match self {
            Self::Build => &cell.build_times,
            Self::Kernel => &cell.kernel_times,
        }
    }
}

/// One time of one case that grew from a stack to the next on which the case passed.
#[derive(Clone)]
pub struct Slowdown {
    pub measure: Measure,
    pub before: ColumnCell,
    pub after: ColumnCell,
    pub seconds_before: f64,
    pub seconds_after: f64,
}

impl Slowdown {
    pub fn factor(&self) -> f64 {
        self.seconds_after / self.seconds_before
    }
}

/// Returns the slowdowns among the cells of one revision, which must be in version order.
pub fn find(cells: &[ColumnCell]) -> Vec<Slowdown> {
    let with_passes = cells.iter().filter(|current| current.cell().passes > 0);

    let mut slowdowns = Vec::new();
    for (before, after) in with_passes.tuple_windows() {
        for measure in [Measure::Build, Measure::Kernel] {
            slowdowns.extend(between(measure, before, after));
        }
    }
    slowdowns
}

fn between(measure: Measure, before: &ColumnCell, after: &ColumnCell) -> Option<Slowdown> {
    let times_before = measure.times_in(before.cell());
    let times_after = measure.times_in(after.cell());
    let noise = times_before.log_deviation()? + times_after.log_deviation()?;
    let seconds_before = times_before.typical_seconds()?;
    let seconds_after = times_after.typical_seconds()?;

    let factor = seconds_after / seconds_before;
    let is_slowdown = factor >= MIN_FACTOR
        && factor.ln() >= MIN_DEVIATIONS * noise
        && seconds_after >= measure.min_seconds();
    if !is_slowdown {
        return None;
    }
    Some(Slowdown {
        measure,
        before: before.clone(),
        after: after.clone(),
        seconds_before,
        seconds_after,
    })
}
