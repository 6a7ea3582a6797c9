//! From one revision's results along a lineage to its faults. `docs/regressions.md` has the rules.

use std::{cmp::Ordering, sync::Arc};

use super::{Cause, Cell, Column, Standing};
use crate::model::{CaseId, Revision, StackNo, Status};

/// A cell with its column.
#[derive(Clone)]
pub struct Point {
    pub column: Arc<Column>,
    index: usize,
}

impl Point {
    pub fn all(column: &Arc<Column>) -> impl Iterator<Item = Self> {
        (0..column.cells().len()).map(|index| Self { column: Arc::clone(column), index })
    }

    pub fn cell(&self) -> &Cell {
        &self.column.cells()[self.index]
    }

    /// How it fails there.
    pub fn failure(&self) -> Status {
        self.cell().last_failure.map_or(Status::Fail, |seen| seen.status)
    }
}

/// One case failing in one lineage over a range of versions.
#[derive(Clone)]
pub struct Fault {
    pub last_good: Option<Point>,
    /// In version order; never empty.
    pub bad: Vec<Point>,
    pub fixed_in: Option<Point>,
    /// How many of `bad` come before the fix. More follow where an old SDK or OS meets a newer driver.
    before_fix: usize,
    /// Another revision of the case has run since.
    pub outdated: bool,
}

impl Fault {
    pub fn case(&self) -> &CaseId {
        &self.first_bad().cell().case
    }

    pub fn revision(&self) -> &Revision {
        &self.first_bad().cell().revision
    }

    pub fn first_bad(&self) -> &Point {
        &self.bad[0]
    }

    pub fn last_bad(&self) -> &Point {
        &self.bad[self.bad.len() - 1]
    }

    pub fn is_regression(&self) -> bool {
        self.last_good.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.fixed_in.is_none()
    }

    pub fn includes(&self, stack: StackNo) -> bool {
        self.bad.iter().any(|point| point.column.no == stack)
    }

    /// How it fails on the last bad version.
    pub fn status(&self) -> Status {
        self.last_bad().failure()
    }

    /// How it failed on the first bad version.
    pub fn message(&self) -> &str {
        self.first_bad().cell().message.as_deref().unwrap_or_default()
    }

    /// Where a `fail` turned into the `hang` or `crash` that it is now.
    pub fn worse_in(&self) -> Option<&Point> {
        let last_mild = self.bad.iter().rposition(|point| point.failure() == Status::Fail)?;
        self.bad.get(last_mild + 1)
    }

    pub fn cause(&self) -> Vec<Cause> {
        self.last_good
            .iter()
            .flat_map(|good| good.column.differences(&self.first_bad().column))
            .collect()
    }

    pub fn fixed_by(&self) -> Vec<Cause> {
        let step = |fixed: &Point| {
            Some(nearest(&self.bad[..self.before_fix], fixed)?.column.differences(&fixed.column))
        };
        self.fixed_in.as_ref().and_then(step).unwrap_or_default()
    }

    /// Whether one of its steps rests on the time first seen, since the versions have no order.
    pub fn ordered_by_time(&self) -> bool {
        let steps = [
            (&self.last_good, self.first_bad()),
            (&self.fixed_in, &self.bad[self.before_fix.max(1) - 1]),
        ];
        steps.iter().any(|(good, bad)| {
            good.as_ref().is_some_and(|good| {
                let unordered = good.column.order(&bad.column).is_none_or(Ordering::is_eq);
                unordered && good.column.no != bad.column.no
            })
        })
    }

    /// Of one revision's cells, in version order.
    pub fn among(points: &[Point]) -> Vec<Self> {
        let mut walk = Walk::default();
        for point in points {
            match point.cell().standing() {
                Standing::Unknown => {}
                Standing::Flaky => walk.flaky = Some(point.clone()),
                Standing::Good => walk.pass(point),
                Standing::Bad => walk.fail(point),
                Standing::TurnedBad => {
                    walk.pass(point);
                    walk.fail(point);
                }
                Standing::TurnedGood => {
                    walk.fail(point);
                    walk.pass(point);
                }
            }
        }
        walk.faults
    }
}

/// Among the points with the driver of the last, the one that differs least from `to`.
fn nearest<'a>(points: &'a [Point], to: &Point) -> Option<&'a Point> {
    let last = &points.last()?.column;
    let alike =
        points.iter().rev().filter(|it| !it.column.differences(last).contains(&Cause::Driver));
    alike.min_by_key(|it| (it.column.no != to.column.no, it.column.differences(&to.column).len()))
}

#[derive(Default)]
struct Walk {
    faults: Vec<Fault>,
    /// Since the last fault.
    good: Vec<Point>,
    /// Every verdict so far, with the fault that a failure is part of.
    verdicts: Vec<(Point, Option<usize>)>,
    /// Unless a steady version has come since.
    flaky: Option<Point>,
}

impl Walk {
    fn open(&self) -> Option<usize> {
        self.faults.iter().rposition(Fault::is_open)
    }

    /// The last verdict under the same SDK and OS. Where those take turns along the driver's
    /// versions, going back to one neither breaks nor fixes anything.
    fn precedent(&self, point: &Point) -> Option<Option<usize>> {
        let alike = self.verdicts.iter().rfind(|(it, _)| it.column.same_setting(&point.column));
        alike.map(|(_, fault)| *fault)
    }

    fn pass(&mut self, point: &Point) {
        self.flaky = None;
        match self.open() {
            Some(_) if self.precedent(point) == Some(None) => {}
            Some(open) => {
                let fault = &mut self.faults[open];
                (fault.fixed_in, fault.before_fix) = (Some(point.clone()), fault.bad.len());
                self.good = vec![point.clone()];
            }
            None => self.good.push(point.clone()),
        }
        self.verdicts.push((point.clone(), None));
    }

    fn fail(&mut self, point: &Point) {
        let known = self.precedent(point).flatten().or(self.open());
        if let Some(flaky) = self.flaky.clone().filter(|_| known.is_none()) {
            if !point.cell().outweighs(flaky.cell()) {
                return;
            }
            self.good.extend(Some(flaky).filter(|flaky| flaky.cell().is_rare_flake()));
        }
        self.flaky = None;
        let index = known.unwrap_or_else(|| {
            let last_good = nearest(&self.good, point).cloned();
            self.faults.push(Fault {
                last_good,
                bad: Vec::new(),
                fixed_in: None,
                before_fix: 0,
                outdated: false,
            });
            self.faults.len() - 1
        });
        self.faults[index].bad.push(point.clone());
        self.verdicts.push((point.clone(), Some(index)));
    }
}
