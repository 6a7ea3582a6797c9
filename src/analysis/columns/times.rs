//! Sums up the build or kernel times of a cell's passes.

/// The logarithmic scale has this many steps in a factor of e. Times are rounded to whole steps,
/// because sums of whole numbers come out the same in any order.
const STEPS_PER_E: f64 = 64.0;

const NANOSECONDS_PER_SECOND: f64 = 1e9;

/// The sums from which the mean and the deviation of some times follow, on a logarithmic scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    pub count: u32,
    pub sum: i64,
    pub sum_of_squares: i64,
}

impl Times {
    /// Adds a time, unless it is missing or not positive.
    pub fn add(&mut self, nanoseconds: Option<i64>) {
        let Some(nanoseconds @ 1..) = nanoseconds else {
            return;
        };
        let steps = ((nanoseconds as f64).ln() * STEPS_PER_E).round() as i64;
        self.count += 1;
        self.sum += steps;
        self.sum_of_squares += steps * steps;
    }

    /// Returns the geometric mean, in seconds.
    pub fn typical_seconds(&self) -> Option<f64> {
        if self.count == 0 {
            return None;
        }
        let mean_steps = self.sum as f64 / f64::from(self.count);
        let nanoseconds = (mean_steps / STEPS_PER_E).exp();
        Some(nanoseconds / NANOSECONDS_PER_SECOND)
    }

    /// Returns the standard deviation of the times' natural logarithms. That takes two times, since
    /// a single one says nothing about noise.
    pub fn log_deviation(&self) -> Option<f64> {
        if self.count < 2 {
            return None;
        }
        let count = f64::from(self.count);
        let sum = self.sum as f64;
        let variance = (self.sum_of_squares as f64 - sum * sum / count) / (count - 1.0);
        Some(variance.max(0.0).sqrt() / STEPS_PER_E)
    }
}
