//! From one revision's results along a lineage to its faults. `docs/regressions.md` has the rules.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::analysis::{ColumnCell, Fault, Standing};

/// `points` are one revision's cells, in version order.
pub fn faults(points: &[ColumnCell]) -> Vec<Fault> {
    let mut walk = Walk::default();
    for variants in points.chunk_by(|a, b| a.column.is_variant_of(&b.column)) {
        for point in walk.in_order(variants) {
            walk.visit(point);
        }
    }
    walk.faults
}

/// Among the points with the driver of the last, the one that differs least from `to`.
pub fn nearest<'a>(points: &'a [ColumnCell], to: &ColumnCell) -> Option<&'a ColumnCell> {
    let last = &points.last()?.column;
    let alike = points.iter().rev().filter(|it| it.column.same_driver(last));
    alike.min_by_key(|it| {
        (
            it.column.no != to.column.no,
            it.column.differences(&to.column).len(),
        )
    })
}

#[derive(Default)]
struct Walk {
    faults: Vec<Fault>,
    /// The passes since the last fix.
    good: Vec<ColumnCell>,
    verdicts: Vec<Verdict>,
    /// The last flaky version, unless a steady one has come since.
    flaky: Option<ColumnCell>,
}

struct Verdict {
    point: ColumnCell,
    /// The index of the fault that a failure is part of. A pass has none.
    fault: Option<usize>,
}

impl Walk {
    /// Orders stacks that differ only in their conditions.
    ///
    /// The driver's files follow each other like versions. Under the same files, settings that an
    /// older version has run under come first, so that each step changes one thing if it can. The
    /// rest goes by time, in which a failure stands where it began: its stack may be much older.
    fn in_order<'a>(&self, variants: &'a [ColumnCell]) -> Vec<&'a ColumnCell> {
        let mut ordered = variants.iter().collect_vec();
        ordered.sort_by_cached_key(|point| {
            let column = &point.column;
            let files = variants
                .iter()
                .position(|other| other.column.same_files(column));
            let mut earlier = self.comparable_verdicts(point);
            let is_new = !earlier.any(|verdict| verdict.point.column.same_settings(column));
            (
                files,
                is_new,
                point.cell().failing_since.unwrap_or(column.first_seen),
            )
        });
        ordered
    }

    fn visit(&mut self, point: &ColumnCell) {
        match point.cell().standing() {
            Standing::Unknown => {}
            Standing::Flaky => self.flaky = Some(point.clone()),
            Standing::Good => self.pass(point),
            Standing::Bad => self.fail(point),
            Standing::TurnedBad => {
                self.pass(point);
                self.fail(point);
            }
            Standing::TurnedGood => {
                self.fail(point);
                self.pass(point);
            }
        }
    }

    /// The verdicts so far, newest first. Those without conditions are taken to have had the next
    /// that were recorded, so they say nothing about a point with other conditions after that.
    fn comparable_verdicts(&self, point: &ColumnCell) -> impl Iterator<Item = &Verdict> {
        let has_conditions = |point: &ColumnCell| point.column.stack.conditions.is_some();
        let mut is_superseded = false;
        self.verdicts.iter().rev().filter(move |verdict| {
            let is_recorded = has_conditions(&verdict.point);
            is_superseded |= is_recorded && has_conditions(point);
            is_recorded || !is_superseded
        })
    }

    /// The last verdict under the same SDK, OS and settings. Where those take turns along the
    /// driver's versions, going back to one neither breaks nor fixes anything.
    fn precedent(&self, point: &ColumnCell) -> Option<&Verdict> {
        self.comparable_verdicts(point)
            .find(|verdict| verdict.point.column.same_but_for_driver(&point.column))
    }

    fn last_open(&self) -> Option<usize> {
        self.faults.iter().rposition(Fault::is_open)
    }

    fn pass(&mut self, point: &ColumnCell) {
        self.flaky = None;
        if let Some(index) = self.fault_ended_by(point) {
            let fault = &mut self.faults[index];
            fault.fixed_in = Some(point.clone());
            fault.before_fix = fault.bad.len();
            self.good.clear();
        }
        self.good.push(point.clone());
        self.verdicts.push(Verdict {
            point: point.clone(),
            fault: None,
        });
    }

    fn fault_ended_by(&self, pass: &ColumnCell) -> Option<usize> {
        let own = match self.precedent(pass) {
            Some(Verdict { fault: None, .. }) => return None,
            Some(Verdict { fault, .. }) => fault.filter(|index| self.faults[*index].is_open()),
            None => None,
        };
        let index = own.or(self.last_open())?;
        (!is_only_avoided(&self.faults[index], pass)).then_some(index)
    }

    fn fail(&mut self, point: &ColumnCell) {
        let known = self.fault_continued_by(point);
        if known.is_none()
            && let Some(flaky) = &self.flaky
        {
            if !point.cell().outweighs(flaky.cell()) {
                return;
            }
            if flaky.cell().is_rare_flake() {
                self.good.push(flaky.clone());
            }
        }
        self.flaky = None;
        let index = known.unwrap_or_else(|| self.begin_fault(point));
        self.faults[index].bad.push(point.clone());
        self.verdicts.push(Verdict {
            point: point.clone(),
            fault: Some(index),
        });
    }

    fn fault_continued_by(&self, failure: &ColumnCell) -> Option<usize> {
        match self.precedent(failure) {
            Some(Verdict {
                fault: Some(index), ..
            }) => Some(*index),
            Some(Verdict { point: pass, .. }) => self
                .last_open()
                .filter(|index| !spares(&self.faults[*index], pass)),
            None => self.last_open(),
        }
    }

    fn begin_fault(&mut self, first_bad: &ColumnCell) -> usize {
        self.faults.push(Fault {
            last_good: nearest(&self.good, first_bad).cloned(),
            bad: Vec::new(),
            fixed_in: None,
            before_fix: 0,
            outdated: false,
        });
        self.faults.len() - 1
    }
}

/// Whether the pass has only other settings, and the failure has been seen again since those came
/// into use. Both settings are then in use, and nothing is fixed.
fn is_only_avoided(fault: &Fault, pass: &ColumnCell) -> bool {
    fault.bad.iter().any(|bad| {
        let has_only_other_settings =
            bad.column.is_variant_of(&pass.column) && bad.column.same_files(&pass.column);
        let last_failure = bad.cell().last_failure;
        has_only_other_settings && last_failure.is_some_and(|it| it.at > pass.column.first_seen)
    })
}

/// Whether the pass shows that the fault needs other settings than the pass had. A later failure
/// under the settings of the pass is then a new fault, which the old one's ticket must not hide.
fn spares(fault: &Fault, pass: &ColumnCell) -> bool {
    let first_bad = &fault.first_bad().column;
    let is_older = pass.column.order(first_bad) == Some(Ordering::Less);
    !is_older && !pass.column.same_settings(first_bad)
}
