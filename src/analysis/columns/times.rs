//! Build and kernel times, and when they have grown beyond their noise.

use serde::Serialize;
use strum::Display;

use crate::analysis::{Cell, ColumnCell};

/// Steps of the logarithmic scale in one factor of e. Sums of whole steps are the same in any order.
const STEPS: f64 = 64.0;
const LEAST_FACTOR: f64 = 3.0;
const LEAST_DEVIATIONS: f64 = 3.0;

/// The passes' times, as sums on a logarithmic scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    pub count: u32,
    pub sum: i64,
    pub squares: i64,
}

impl Times {
    pub fn add(&mut self, nanoseconds: Option<i64>) {
        if let Some(time) = nanoseconds.filter(|time| *time > 0) {
            let steps = ((time as f64).ln() * STEPS).round() as i64;
            (self.count, self.sum, self.squares) = (
                self.count + 1,
                self.sum + steps,
                self.squares + steps * steps,
            );
        }
    }

    /// The geometric mean, in seconds.
    pub fn typical(&self) -> Option<f64> {
        (self.count > 0).then(|| (self.sum as f64 / f64::from(self.count) / STEPS).exp() / 1e9)
    }

    /// Of the natural logarithm. One time says nothing about noise.
    fn deviation(&self) -> Option<f64> {
        let (count, sum) = (f64::from(self.count), self.sum as f64);
        let variance = (self.squares as f64 - sum * sum / count) / (count - 1.0);
        (self.count > 1).then(|| variance.max(0.0).sqrt() / STEPS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    Build,
    Kernel,
}

impl Measure {
    /// Seconds below which a time is mostly the scheduler's doing.
    fn floor(self) -> f64 {
        match self {
            Self::Build => 0.1,
            Self::Kernel => 0.005,
        }
    }

    fn of(self, cell: &Cell) -> &Times {
        match self {
            Self::Build => &cell.build,
            Self::Kernel => &cell.kernel,
        }
    }
}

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

    /// Of one revision's cells, in version order.
    pub fn among(points: &[ColumnCell]) -> Vec<Self> {
        let passed: Vec<_> = points
            .iter()
            .filter(|point| point.cell().passes > 0)
            .collect();
        let steps = passed.windows(2).flat_map(|pair| {
            [Measure::Build, Measure::Kernel]
                .map(|measure| Self::between(measure, pair[0], pair[1]))
        });
        steps.flatten().collect()
    }

    fn between(measure: Measure, before: &ColumnCell, after: &ColumnCell) -> Option<Self> {
        let (old, new) = (measure.of(before.cell()), measure.of(after.cell()));
        let noise = old.deviation()? + new.deviation()?;
        let (seconds_before, seconds_after) = (old.typical()?, new.typical()?);
        let factor = seconds_after / seconds_before;
        let stands_out = factor >= LEAST_FACTOR && factor.ln() >= LEAST_DEVIATIONS * noise;
        (stands_out && seconds_after >= measure.floor()).then(|| Self {
            measure,
            before: before.clone(),
            after: after.clone(),
            seconds_before,
            seconds_after,
        })
    }
}
