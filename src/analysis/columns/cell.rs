//! Sums up the results of one revision of a case on one stack, and says how the case stands there.
//!
//! [`Cell::standing`] applies the rules of "Passes and failures on one stack" in
//! `docs/regressions.md`. The examples list verdicts from the oldest to the newest: `P` is a pass,
//! and `F` is a `fail`, `hang` or `crash`. A skipped or blocked result is no verdict.

use std::cmp::Ordering;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{
    result_summary::{ResultRef, ResultSummary},
    times::Times,
};
use crate::model::{CaseId, Lockup, Revision, Status};

/// A cell remembers the order of this many verdicts. Older ones are only counted.
const REMEMBERED_VERDICTS: u32 = 62;

/// It takes this many verdicts of one kind to call them steady.
const MIN_STEADY_VERDICTS: u32 = 2;
/// After steady verdicts, it takes this many of the other kind in a row to show a lasting change.
const MIN_STREAK_AFTER_STEADY_VERDICTS: u32 = 3;
/// After a single verdict, it takes this many of the other kind in a row.
const MIN_STREAK_AFTER_SINGLE_VERDICT: u32 = 5;

/// A kind of verdict is rare if it makes up at most this share of the verdicts.
const MAX_RARE_SHARE: f64 = 1.0 / 3.0;
/// A streak shows a change only if earlier flakes on its own stack would give it this seldom.
const MAX_CHANCE_ON_SAME_STACK: f64 = 0.01;
/// Failures begin a fault only if the flake of an earlier stack would give them this seldom.
const MAX_CHANCE_ON_LATER_STACK: f64 = 0.05;

/// The sum of all results of one revision of a case on one stack.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub case: CaseId,
    pub revision: Revision,
    /// This is the newest result, even if it was skipped or blocked.
    pub latest: ResultRef,
    /// This is set if the newest result is blamed for taking the machine down.
    pub lockup: Option<Lockup>,
    pub last_pass: Option<ResultRef>,
    pub last_failure: Option<ResultRef>,
    pub passes: u32,
    pub failures: u32,
    /// Counts the passes that followed a failed attempt. They are in `passes` too, but not in
    /// `failures`. The rules read each as two verdicts: a failure and then a pass.
    pub flakes: u32,
    /// Holds one bit for each remembered verdict, with the newest in the lowest. A failure is 1.
    pub recent_verdicts: u64,
    pub build_times: Times,
    pub kernel_times: Times,
    /// The store fills this in with the message of the last failure.
    pub message: Option<Box<str>>,
    /// Says when a case that has never passed here first failed. The store fills it in for stacks
    /// with conditions, since the steps between those can only be ordered by time.
    pub failing_since: Option<DateTime<Utc>>,
}

/// How a case stands on one stack, when all its verdicts there are taken together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// The case has no verdict, since it was only skipped or blocked.
    Unknown,
    /// The case passes: `PP`.
    Good,
    /// The case has only failed: `FF`.
    Bad,
    /// The case passed, and now fails steadily: `PPFFF`.
    TurnedBad,
    /// The case failed, and now passes steadily: `FFPPP`.
    TurnedGood,
    /// Passes and failures are mixed in any other way: `PF`, `PPFF`, `PFPF`.
    Flaky,
}

impl Standing {
    /// Returns whether the case now passes steadily. A flaky case is neither good nor bad.
    pub fn is_good(self) -> bool {
        matches!(self, Self::Good | Self::TurnedGood)
    }

    /// Returns whether the case now fails steadily.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Bad | Self::TurnedBad)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PassOrFailure {
    Pass,
    Failure,
}

/// The row of equal verdicts in which a cell ends.
///
/// In `PPFPFFF` the streak is 3 failures long. One earlier verdict is alike, and 3 are unlike.
struct Streak {
    verdict: PassOrFailure,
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
            recent_verdicts: 0,
            build_times: Times::default(),
            kernel_times: Times::default(),
            message: None,
            failing_since: None,
        };
        cell.add(first);
        cell
    }

    /// Adds a result, and returns whether the cell is still right.
    ///
    /// It is not if the result is no newer than the latest one and the verdicts are mixed, because
    /// their order then matters. The caller must make the cell again from all its results, oldest
    /// first.
    pub fn add(&mut self, summary: ResultSummary) -> bool {
        let result = summary.result;
        let is_in_order = result.at > self.latest.at || result == self.latest;
        if result >= self.latest {
            self.latest = result;
            self.lockup = summary.lockup;
        }

        if result.status == Status::Pass {
            self.passes += 1;
            self.last_pass = self.last_pass.max(Some(result));
            self.build_times.add(summary.build_ns);
            self.kernel_times.add(summary.kernel_ns);
            if summary.is_flake {
                self.flakes += 1;
                self.remember(PassOrFailure::Failure);
            }
            self.remember(PassOrFailure::Pass);
        } else if result.status.is_failure() {
            self.failures += 1;
            self.last_failure = self.last_failure.max(Some(result));
            self.remember(PassOrFailure::Failure);
        }

        is_in_order || !self.is_mixed()
    }

    fn remember(&mut self, verdict: PassOrFailure) {
        self.recent_verdicts <<= 1;
        if verdict == PassOrFailure::Failure {
            self.recent_verdicts |= 1;
        }
        self.recent_verdicts &= (1 << REMEMBERED_VERDICTS) - 1;
    }

    /// Orders two revisions of a case by when they last ran.
    pub fn cmp_by_time(&self, other: &Self) -> Ordering {
        (self.latest.at, &self.revision).cmp(&(other.latest.at, &other.revision))
    }

    /// Returns the result that stands for the cell: its latest verdict, or else its latest result.
    pub fn shown_result(&self) -> ResultRef {
        let latest_verdict = self.last_pass.max(self.last_failure);
        latest_verdict.unwrap_or(self.latest)
    }

    /// Returns the word that the matrix shows for the cell, which is a status or `flaky`.
    pub fn status_word(&self) -> &'static str {
        if self.standing() == Standing::Flaky {
            "flaky"
        } else {
            self.shown_result().status.into()
        }
    }

    /// Says how the case stands on this stack.
    pub fn standing(&self) -> Standing {
        if !self.is_mixed() {
            return match (self.passes, self.failures) {
                (0, 0) => Standing::Unknown,
                (0, _) => Standing::Bad,
                _ => Standing::Good,
            };
        }

        let streak = self.streak();
        if self.has_turned_after_steady_verdicts(&streak)
            || self.has_turned_after_single_verdict(&streak)
        {
            return match streak.verdict {
                PassOrFailure::Failure => Standing::TurnedBad,
                PassOrFailure::Pass => Standing::TurnedGood,
            };
        }

        if self.remembers_a_failure() {
            Standing::Flaky
        } else {
            Standing::Good
        }
    }

    /// Returns whether the streak follows steady verdicts of the other kind, and is too long for
    /// chance.
    ///
    /// `PPFFF` has turned, and `PPFF` has not. An earlier flake calls for a longer streak. In
    /// `PPFPFFF`, one of the four earlier verdicts failed, so chance gives three failures in a row
    /// once in 64 times. That is still flaky, and it takes a fourth failure to turn.
    fn has_turned_after_steady_verdicts(&self, streak: &Streak) -> bool {
        let earlier_verdicts = streak.earlier_alike + streak.earlier_unlike;
        let earlier_share = f64::from(streak.earlier_alike) / f64::from(earlier_verdicts);

        let has_enough_of_each_kind =
            self.passes >= MIN_STEADY_VERDICTS && self.failures >= MIN_STEADY_VERDICTS;
        let was_steady = has_enough_of_each_kind && earlier_share <= MAX_RARE_SHARE;

        was_steady
            && streak.length >= MIN_STREAK_AFTER_STEADY_VERDICTS
            && chance_of_streak(earlier_share, streak.length) <= MAX_CHANCE_ON_SAME_STACK
    }

    /// Returns whether the first verdict is the only one of its kind, and many of the other kind
    /// have followed it. `PFFFFF` has turned, and `PFFFF` is flaky.
    fn has_turned_after_single_verdict(&self, streak: &Streak) -> bool {
        let follows_single_verdict = streak.earlier_alike == 0 && streak.earlier_unlike == 1;

        follows_single_verdict
            && streak.length >= MIN_STREAK_AFTER_SINGLE_VERDICT
            && self.flakes == 0
            // A single failure that is forgotten may as well have been a flake among passes.
            && self.remembers_a_failure()
    }

    /// Returns whether the case is flaky but mostly passes, as in `PFP`. Such a stack can be the
    /// last good one of a fault.
    pub fn is_rare_flake(&self) -> bool {
        self.standing() == Standing::Flaky && self.failure_rate() <= MAX_RARE_SHARE
    }

    /// Returns whether this cell has too many failures to put them down to the flake of an earlier
    /// stack.
    ///
    /// One failure is never enough. After `PPPFP`, two are. After `PF`, it takes five.
    pub fn fails_too_often_for_flake(&self, flaky: &Self) -> bool {
        self.failures >= MIN_STEADY_VERDICTS
            && chance_of_streak(flaky.failure_rate(), self.failures) <= MAX_CHANCE_ON_LATER_STACK
    }

    /// Returns whether the case has passed, and no failure came before its last pass: `PPF`.
    pub fn passed_until_it_began_to_fail(&self) -> bool {
        let failures_in_a_row = self.recent_verdicts.trailing_ones();
        self.passes > 0 && self.failures_and_flakes() == failures_in_a_row
    }

    fn streak(&self) -> Streak {
        let ends_in_failure = self.recent_verdicts & 1 == 1;
        let (verdict, remembered_length) = if ends_in_failure {
            (PassOrFailure::Failure, self.recent_verdicts.trailing_ones())
        } else {
            (PassOrFailure::Pass, self.recent_verdicts.trailing_zeros())
        };
        let (alike, unlike) = match verdict {
            PassOrFailure::Failure => (self.failures_and_flakes(), self.passes),
            PassOrFailure::Pass => (self.passes, self.failures_and_flakes()),
        };

        // A streak that fills the cell's memory is taken to hold every verdict of its kind.
        let length = if remembered_length >= REMEMBERED_VERDICTS {
            alike
        } else {
            remembered_length
        };
        Streak {
            verdict,
            length,
            earlier_alike: alike - length,
            earlier_unlike: unlike,
        }
    }

    fn is_mixed(&self) -> bool {
        self.passes > 0 && self.failures_and_flakes() > 0
    }

    fn remembers_a_failure(&self) -> bool {
        self.recent_verdicts != 0
    }

    fn failures_and_flakes(&self) -> u32 {
        self.failures + self.flakes
    }

    /// Returns the share of failures among the verdicts, or 0 if there is no verdict.
    fn failure_rate(&self) -> f64 {
        let failed = self.failures_and_flakes();
        let verdicts = failed + self.passes;
        f64::from(failed) / f64::from(verdicts.max(1))
    }
}

/// Returns the chance that a verdict which makes up `share` of all comes `length` times in a row.
fn chance_of_streak(share: f64, length: u32) -> f64 {
    share.powi(length.cast_signed())
}
