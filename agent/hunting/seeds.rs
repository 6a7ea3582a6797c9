//! Hands out the seeds of a hunt in order, and leans towards the themes that pay on this device.

use std::collections::HashMap;

use super::generator::{Theme, seeds_from, theme_of};

/// Until this many kernels have been drawn, no seed is passed over.
const KERNELS_BEFORE_LEANING: usize = 120;
/// Even a theme that never pays keeps this share of its seeds.
const MIN_SHARE: f64 = 0.25;
/// A theme's yield is worked out as if this many more of its kernels had passed.
const ASSUMED_PASSES: usize = 10;

pub struct Seeds {
    sequence: Box<dyn Iterator<Item = u64> + Send>,
    drawn: usize,
    /// A hunt for a given number of kernels runs the same ones on every device.
    max_kernels: Option<usize>,
    yields: HashMap<Theme, Yield>,
}

#[derive(Default)]
struct Yield {
    tried: usize,
    promising: usize,
}

impl Yield {
    fn rate(&self) -> f64 {
        self.promising as f64 / (self.tried + ASSUMED_PASSES) as f64
    }
}

impl Seeds {
    pub fn new(first: u64, max_kernels: Option<usize>) -> Self {
        Self {
            sequence: Box::new(seeds_from(first)),
            drawn: 0,
            max_kernels,
            yields: HashMap::new(),
        }
    }

    /// A kernel is promising if it went wrong, and is not plainly a repeat of a finding.
    pub fn note_result(&mut self, seed: u64, is_promising: bool) {
        let theme_yield = self.yields.entry(theme_of(seed)).or_default();
        theme_yield.tried += 1;
        theme_yield.promising += usize::from(is_promising);
    }

    /// Returns fewer seeds, or none, once enough kernels have been drawn.
    pub fn take(&mut self, count: usize) -> Vec<u64> {
        let best_rate = self.yields.values().map(Yield::rate).fold(0.0, f64::max);
        let leans =
            self.max_kernels.is_none() && self.drawn >= KERNELS_BEFORE_LEANING && best_rate > 0.0;
        let is_wanted = |seed: &u64| {
            let rate = self.yields.get(&theme_of(*seed)).map_or(0.0, Yield::rate);
            let lot = (seed % 100) as f64 / 100.0;
            !leans || lot < MIN_SHARE.max(rate / best_rate)
        };

        let count = count.min(self.max_kernels.unwrap_or(usize::MAX) - self.drawn);
        self.drawn += count;
        self.sequence
            .by_ref()
            .filter(is_wanted)
            .take(count)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_theme_that_pays_comes_up_more_often_unless_the_kernels_are_counted() {
        let later_tables = |max_kernels| {
            let mut seeds = Seeds::new(1, max_kernels);
            for seed in seeds.take(KERNELS_BEFORE_LEANING) {
                seeds.note_result(seed, theme_of(seed) == Theme::Tables);
            }
            let later = seeds.take(1000).into_iter();
            later
                .filter(|seed| theme_of(*seed) == Theme::Tables)
                .count()
        };
        assert!(later_tables(None) > 2 * later_tables(Some(5000)));
    }
}
