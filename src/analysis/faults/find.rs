//! Finds the faults of one revision of a case, by walking over its cells in version order.
//!
//! In the common case, a failure begins a fault or continues the open one, and a pass fixes the
//! open one. The other rules of `docs/regressions.md` are for flaky stacks, and for lineages in
//! which more than the driver changes. They use these words:
//!
//! - *Settings* are the limits, variables and layers. With the driver's files they make up the
//!   conditions of a stack.
//! - *Variants* are stacks that differ only in their conditions.
//! - The *precedent* of a cell is the last verdict before it under the same SDK, OS and settings.
//!
//! The examples list runs in the order of time:
//!
//! | run | meaning |
//! |---|---|
//! | `1:P` | Driver 1 passes. |
//! | `2:PF` | Driver 2 passes once, and then fails. |
//! | `2/new:F` | Driver 2 fails with the newer of two SDKs. |
//! | `2+X:F` | Driver 2 fails with the variable X set. |

use std::sync::Arc;

use chrono::{DateTime, Utc};
use itertools::Itertools;

use super::fault::{Fault, closest_predecessor};
use crate::analysis::{Column, ColumnCell, Standing};

/// Returns the faults in the order in which they begin. The cells must be those of one revision in
/// one lineage, in version order.
pub fn faults(cells: &[ColumnCell]) -> Vec<Fault> {
    let mut finder = FaultFinder::default();
    for variants in cells.chunk_by(|a, b| a.column.is_variant_of(&b.column)) {
        for variant in finder.order_variants(variants) {
            finder.visit(variant);
        }
    }
    finder.faults
}

/// What the walk has learned from the cells that it has visited.
#[derive(Default)]
struct FaultFinder {
    faults: Vec<Fault>,
    /// The last good stack of the next fault is one of these.
    good_since_last_fix: Vec<ColumnCell>,
    /// Holds every pass and failure that has counted, in the order of the walk.
    verdicts: Vec<CountedCell>,
    /// Holds the last flaky cell, until a pass or a failure counts after it.
    last_flaky: Option<ColumnCell>,
}

struct CountedCell {
    column: Arc<Column>,
    kind: CountedAs,
}

#[derive(Clone, Copy)]
enum CountedAs {
    Pass,
    Failure { fault_index: usize },
}

/// Sorts variants, which have no versions to order them. The fields count from first to last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VariantOrder {
    /// Sets of the driver's files follow each other like versions, as they were first seen.
    first_with_same_files: Option<usize>,
    /// Settings that an older version has run under come first, so that each step changes only one
    /// thing if it can. `1+X:P 2:F 2+X:P` is walked as `1+X:P 2+X:P 2:F`, which clears driver 2.
    has_new_settings: bool,
    /// The rest goes by time. A failure stands where it began, since its stack may be much older.
    time: DateTime<Utc>,
}

impl FaultFinder {
    fn order_variants<'a>(&self, variants: &'a [ColumnCell]) -> Vec<&'a ColumnCell> {
        let mut ordered = variants.iter().collect_vec();
        ordered.sort_by_cached_key(|variant| {
            let column = &variant.column;
            VariantOrder {
                first_with_same_files: variants
                    .iter()
                    .position(|other| other.column.same_files(column)),
                has_new_settings: !self.has_verdict_under_settings_of(column),
                time: variant.cell().failing_since.unwrap_or(column.first_seen),
            }
        });
        ordered
    }

    fn visit(&mut self, current: &ColumnCell) {
        match current.cell().standing() {
            // A stack without a verdict is passed over.
            Standing::Unknown => {}
            // A flaky stack neither begins nor fixes a fault.
            Standing::Flaky => self.last_flaky = Some(current.clone()),
            Standing::Good => self.visit_pass(current),
            Standing::Bad => self.visit_failure(current),
            // A stack that has turned counts twice. So `1:PPFFF` is both the last good stack and
            // the first bad one of a regression, which has no known cause.
            Standing::TurnedBad => {
                self.visit_pass(current);
                self.visit_failure(current);
            }
            Standing::TurnedGood => {
                self.visit_failure(current);
                self.visit_pass(current);
            }
        }
    }

    fn visit_pass(&mut self, pass: &ColumnCell) {
        if let Some(fault_index) = self.fault_fixed_by(pass) {
            let fault = &mut self.faults[fault_index];
            fault.fixed_in = Some(pass.clone());
            fault.bad_count_at_fix = fault.bad.len();
            self.good_since_last_fix.clear();
        }
        self.good_since_last_fix.push(pass.clone());
        self.record_verdict(pass, CountedAs::Pass);
    }

    fn visit_failure(&mut self, failure: &ColumnCell) {
        let fault_index = match self.fault_continued_by(failure) {
            Some(fault_index) => fault_index,
            None if self.may_be_the_earlier_flake(failure) => return,
            None => self.begin_fault(failure),
        };
        let fault = &mut self.faults[fault_index];
        fault.bad.push(failure.clone());
        // A pass on another platform was no fix, if the fault goes on where it was.
        let fix = fault.fixed_in.as_ref();
        if fix.is_some_and(|fix| !fix.column.same_platform(&failure.column)) {
            fault.fixed_in = None;
        }
        self.record_verdict(failure, CountedAs::Failure { fault_index });
    }

    fn record_verdict(&mut self, current: &ColumnCell, kind: CountedAs) {
        let column = Arc::clone(&current.column);
        self.verdicts.push(CountedCell { column, kind });
        self.last_flaky = None;
    }

    /// Returns the index of the fault that the pass fixes, if it fixes one.
    fn fault_fixed_by(&self, pass: &ColumnCell) -> Option<usize> {
        let precedent = self.precedent(&pass.column);
        let fault_index = match precedent.map(|verdict| verdict.kind) {
            // Going back to an SDK, OS or setting under which the case passed fixes nothing. The
            // fault of `1/old:P 1/new:F 2/old:P` is still open.
            Some(CountedAs::Pass) => return None,
            // A pass fixes the fault of its precedent, even if a later fault is open too.
            Some(CountedAs::Failure { fault_index }) if self.faults[fault_index].is_open() => {
                fault_index
            }
            _ => self.last_open_fault()?,
        };

        if is_only_avoided(&self.faults[fault_index], &pass.column) {
            return None;
        }
        Some(fault_index)
    }

    /// Returns the index of the fault that the failure is part of, unless it needs a new one.
    fn fault_continued_by(&self, failure: &ColumnCell) -> Option<usize> {
        let Some(precedent) = self.precedent(&failure.column) else {
            return self.last_open_fault();
        };
        match precedent.kind {
            // Going back to an SDK, OS or setting under which the case failed breaks nothing. So
            // `1/old:F 1/new:P 2/old:F` is a single fault, and the new SDK still fixes it.
            CountedAs::Failure { fault_index } => Some(fault_index),
            CountedAs::Pass => {
                let fault_index = self.last_open_fault()?;
                if needs_other_settings(&self.faults[fault_index], &precedent.column) {
                    return None;
                }
                Some(fault_index)
            }
        }
    }

    /// Returns whether the failures are so few that the flake of an earlier stack explains them.
    ///
    /// `1:P 2:PFPF 3:F` has no fault, but `1:P 2:PFPF 3:FFFFF` is broken by driver 3.
    fn may_be_the_earlier_flake(&self, failure: &ColumnCell) -> bool {
        match &self.last_flaky {
            Some(flaky) => !failure.cell().fails_too_often_for_flake(flaky.cell()),
            None => false,
        }
    }

    /// Adds a fault that has no bad stack yet, and returns its index. The fault is a regression if
    /// a good stack has come before it.
    fn begin_fault(&mut self, first_bad: &ColumnCell) -> usize {
        // A stack that mostly passes counts as good here. So `1:PPPFP 2:FF` is a regression, and
        // `1:PFPF 2:FFFFF` is not.
        if let Some(flaky) = &self.last_flaky
            && flaky.cell().is_rare_flake()
        {
            self.good_since_last_fix.push(flaky.clone());
        }

        let last_good = closest_predecessor(&self.good_since_last_fix, first_bad);
        self.faults.push(Fault {
            last_good: last_good.cloned(),
            bad: Vec::new(),
            fixed_in: None,
            bad_count_at_fix: 0,
            is_outdated: false,
        });
        self.faults.len() - 1
    }

    fn last_open_fault(&self) -> Option<usize> {
        self.faults.iter().rposition(Fault::is_open)
    }

    /// Returns the last verdict under the same SDK, OS and settings as the column's.
    fn precedent(&self, column: &Column) -> Option<&CountedCell> {
        self.comparable_verdicts(column)
            .find(|verdict| verdict.column.same_sdk_os_and_settings(column))
    }

    fn has_verdict_under_settings_of(&self, column: &Column) -> bool {
        self.comparable_verdicts(column)
            .any(|verdict| verdict.column.same_settings(column))
    }

    /// Returns the verdicts so far that say something about the column, starting with the last.
    ///
    /// A verdict without recorded conditions would match any settings. It is taken to have had the
    /// next conditions that were recorded, and the verdict with those stands in for it. So even if
    /// the first run of `1:P 2:F 2+X:P` recorded none, it is no precedent for the last one.
    fn comparable_verdicts(&self, column: &Column) -> impl Iterator<Item = &CountedCell> {
        let column_has_conditions = column.stack.conditions.is_some();
        let mut later_verdict_has_conditions = false;

        self.verdicts.iter().rev().filter(move |verdict| {
            if verdict.column.stack.conditions.is_some() {
                later_verdict_has_conditions = true;
                return true;
            }
            let is_superseded = column_has_conditions && later_verdict_has_conditions;
            !is_superseded
        })
    }
}

/// Returns whether the passing stack only avoids the fault by its settings or its platform, while
/// those that fail are still in use.
///
/// `2:F 2+X:P` is fixed by X. `2:F 2+X:P 2:F` is open, because the case has failed again since X
/// came into use. Other files of the driver are a fix in either case. Another system is a fix only
/// if a machine has moved to it, and another card never is.
fn is_only_avoided(fault: &Fault, passing: &Column) -> bool {
    fault.bad.iter().any(|bad| {
        let last_failure = bad.cell().last_failure;
        let has_failed_since = last_failure.is_some_and(|failure| failure.at > passing.first_seen);
        if bad.column.same_platform(passing) {
            let only_settings_differ =
                bad.column.is_variant_of(passing) && bad.column.same_files(passing);
            return only_settings_differ && has_failed_since;
        }

        let has_passed_on = |machine: &str| passing.machine_names().contains(machine);
        let has_moved =
            bad.column.machine_names().all(has_passed_on) && bad.column.same_card(passing);
        bad.column.same_driver(passing) && (has_failed_since || !has_moved)
    })
}

/// Returns whether the passing stack shows that the fault does not occur under its settings. A
/// later failure under those settings is then a new fault, which the old one's ticket must not hide.
///
/// `1:P 1+X:F 2:F` is two regressions: one by X, and one by driver 2. `1:P 2+X:F 3:F` is only one,
/// because a pass on an older version does not show that the fault needs X.
fn needs_other_settings(fault: &Fault, passing: &Column) -> bool {
    let first_bad = &fault.first_bad().column;
    !passing.is_older_than(first_bad) && !passing.same_settings(first_bad)
}
