//! All results of one revision of a case on one stack, summed up.

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::{
    analysis::Times,
    model::{CaseId, Lockup, Revision, RunNo, Status},
};

/// How many failures in a row, after passes on the same stack, are no longer a flake.
const STEADY: u32 = 3;
/// How many it takes where the other verdict was seen only once, at the very start.
const LASTING: u32 = 5;
/// The chance below which failures in a row are not put down to a known flake.
const UNLIKELY: f64 = 0.05;
/// A flake is rare up to this share of failures.
const RARE: f64 = 1.0 / 3.0;
/// How many verdicts a cell remembers in order.
const WINDOW: u32 = 62;

/// One result, by its run. Ordered by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResultRef {
    pub at: DateTime<Utc>,
    pub run: RunNo,
    pub status: Status,
}

/// What a cell takes from a result.
#[derive(Clone, Copy, Debug)]
pub struct ResultSummary {
    pub result: ResultRef,
    /// It passed after a failure in a fresh worker.
    pub flake: bool,
    pub lockup: Option<Lockup>,
    pub build_ns: Option<i64>,
    pub kernel_ns: Option<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub case: CaseId,
    pub revision: Revision,
    pub latest: ResultRef,
    /// Of the latest result.
    pub lockup: Option<Lockup>,
    pub last_pass: Option<ResultRef>,
    pub last_failure: Option<ResultRef>,
    pub passes: u32,
    pub failures: u32,
    pub flakes: u32,
    /// The latest verdicts, newest in the lowest bit, 1 for a failure. A flake is a failure and a pass.
    pub recent: u64,
    pub build: Times,
    pub kernel: Times,
    /// Of the last failure. The store fills it in.
    pub message: Option<Box<str>>,
    /// When a case that has never passed here first failed. The store fills it in for stacks with
    /// conditions, whose steps can only be ordered by time.
    pub failing_since: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Only skipped or blocked.
    Unknown,
    Good,
    Bad,
    /// Steady passes, then steady failures.
    TurnedBad,
    /// Steady failures, then steady passes.
    TurnedGood,
    Flaky,
}

impl Standing {
    pub fn is_good(self) -> bool {
        matches!(self, Self::Good | Self::TurnedGood)
    }

    pub fn is_bad(self) -> bool {
        matches!(self, Self::Bad | Self::TurnedBad)
    }
}

/// The latest verdicts that are all alike, and the counts of those before them.
#[derive(Clone, Copy)]
struct Streak {
    of_failures: bool,
    length: u32,
    earlier_alike: u32,
    earlier_unlike: u32,
}

impl Cell {
    pub fn new(case: CaseId, revision: Revision, first: ResultSummary) -> Self {
        let mut cell = Self {
            case,
            revision,
            latest: first.result,
            lockup: None,
            last_pass: None,
            last_failure: None,
            passes: 0,
            failures: 0,
            flakes: 0,
            recent: 0,
            build: Times::default(),
            kernel: Times::default(),
            message: None,
            failing_since: None,
        };
        cell.add(first);
        cell
    }

    /// Returns false if the result came late to a cell where order matters. The cell must then be
    /// made again from all its results, oldest first.
    pub fn add(&mut self, new: ResultSummary) -> bool {
        let ResultSummary {
            result: seen,
            flake,
            ..
        } = new;
        let in_order = seen >= self.latest;
        if in_order {
            (self.latest, self.lockup) = (seen, new.lockup);
        }
        if seen.status == Status::Pass {
            self.passes += 1;
            self.last_pass = self.last_pass.max(Some(seen));
            self.build.add(new.build_ns);
            self.kernel.add(new.kernel_ns);
            if flake {
                self.flakes += 1;
                self.remember(true);
            }
            self.remember(false);
        } else if seen.status.is_failure() {
            self.failures += 1;
            self.last_failure = self.last_failure.max(Some(seen));
            self.remember(true);
        }
        in_order || !self.is_mixed()
    }

    fn remember(&mut self, failed: bool) {
        self.recent = (self.recent << 1 | u64::from(failed)) & ((1 << WINDOW) - 1);
    }

    fn is_mixed(&self) -> bool {
        self.passes > 0 && self.failures + self.flakes > 0
    }

    /// The result that stands for the cell: the latest verdict, if there is one.
    pub fn shown(&self) -> ResultRef {
        self.last_pass.max(self.last_failure).unwrap_or(self.latest)
    }

    /// The word that the matrix has for it: a status, or `flaky`.
    pub fn look(&self) -> &'static str {
        if self.standing() == Standing::Flaky {
            "flaky"
        } else {
            self.shown().status.into()
        }
    }

    /// The share of failures among the verdicts.
    pub fn failure_rate(&self) -> f64 {
        let failed = self.failures + self.flakes;
        f64::from(failed) / f64::from((failed + self.passes).max(1))
    }

    pub fn standing(&self) -> Standing {
        if !self.is_mixed() {
            return match (self.passes, self.failures) {
                (0, 0) => Standing::Unknown,
                (0, _) => Standing::Bad,
                _ => Standing::Good,
            };
        }
        let streak = self.streak();
        if self.has_turned(streak) || self.has_lasted(streak) {
            if streak.of_failures {
                Standing::TurnedBad
            } else {
                Standing::TurnedGood
            }
        } else if self.recent == 0 {
            // The last failure has left the window.
            Standing::Good
        } else {
            Standing::Flaky
        }
    }

    fn streak(&self) -> Streak {
        let failed = self.failures + self.flakes;
        let of_failures = self.recent & 1 == 1;
        let (length, alike, unlike) = if of_failures {
            (self.recent.trailing_ones(), failed, self.passes)
        } else {
            (self.recent.trailing_zeros(), self.passes, failed)
        };
        // A streak that fills the window is taken to go back to the first of its kind.
        let length = if length >= WINDOW { alike } else { length };
        Streak {
            of_failures,
            length,
            earlier_alike: alike - length,
            earlier_unlike: unlike,
        }
    }

    /// Whether a streak follows steady verdicts of the other kind, and is too long for chance.
    fn has_turned(&self, streak: Streak) -> bool {
        let Streak {
            length,
            earlier_alike,
            earlier_unlike,
            ..
        } = streak;
        let earlier_rate = f64::from(earlier_alike) / f64::from(earlier_alike + earlier_unlike);
        let was_steady = self.passes >= 2 && self.failures >= 2 && earlier_rate <= RARE;
        let by_chance = earlier_rate.powi(length.cast_signed());
        was_steady && length >= STEADY && by_chance <= UNLIKELY / 5.0
    }

    /// Whether the first verdict was the only one of its kind, and many of the other have followed.
    fn has_lasted(&self, streak: Streak) -> bool {
        let follows_the_first = streak.earlier_alike == 0 && streak.earlier_unlike == 1;
        // One failure that has left the window may as well have been a flake among passes.
        let is_forgotten = self.recent == 0;
        follows_the_first && streak.length >= LASTING && self.flakes == 0 && !is_forgotten
    }

    /// Whether it passes nearly always.
    pub fn is_rare_flake(&self) -> bool {
        self.standing() == Standing::Flaky && self.failure_rate() <= RARE
    }

    /// Whether these failures are too many in a row to be the flake that `earlier` shows.
    pub fn outweighs(&self, earlier: &Self) -> bool {
        self.failures >= 2 && earlier.failure_rate().powi(self.failures.cast_signed()) <= UNLIKELY
    }
}
