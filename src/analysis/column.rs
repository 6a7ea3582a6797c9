//! One stack with all that is known of it: a column of the matrix.

use std::cmp::Ordering;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use serde::Serialize;
use strum::Display;

use super::{
    Cell, Standing, Tally,
    vendors::{self, Identity, numbers},
};
use crate::{
    model::{CaseId, Revision, Stack, StackNo},
    text::letters,
};

#[derive(Debug)]
pub struct Column {
    pub no: StackNo,
    /// Without limits and extensions, which each run has.
    pub stack: Stack,
    pub identity: Identity,
    pub reference: bool,
    pub first_seen: DateTime<Utc>,
    pub last_seen: DateTime<Utc>,
    pub machines: Vec<String>,
    /// Of the latest run that has not finished.
    pub progress: Option<Progress>,
    pub tally: Tally,
    /// By case, and a case's revisions from the least to the most recently run.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Progress {
    pub done: usize,
    pub planned: Option<usize>,
    pub heard: DateTime<Utc>,
}

/// What can differ between two stacks of a lineage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    #[strum(serialize = "driver")]
    Driver,
    #[strum(serialize = "SDK")]
    Sdk,
    #[strum(serialize = "OS")]
    Os,
}

impl Column {
    pub fn new(no: StackNo, stack: Stack, seen: [DateTime<Utc>; 2], mut cells: Vec<Cell>) -> Self {
        cells.sort_by(|a, b| (&a.case, a.latest).cmp(&(&b.case, b.latest)));
        let mut column = Self {
            no,
            identity: vendors::identify(&stack),
            stack,
            reference: false,
            first_seen: seen[0],
            last_seen: seen[1],
            machines: Vec::new(),
            progress: None,
            tally: Tally::default(),
            cells,
        };
        column.tally = column.current().fold(Tally::default(), |mut tally, cell| {
            match cell.standing() {
                Standing::Flaky => tally.flaky += 1,
                _ => tally.count(cell.shown().status),
            }
            tally
        });
        column
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Of each case, the revision that ran last.
    pub fn current(&self) -> impl Iterator<Item = &Cell> {
        self.cells.chunk_by(|a, b| a.case == b.case).filter_map(<[Cell]>::last)
    }

    /// The most recently run first.
    pub fn revisions(&self, case: &CaseId) -> impl Iterator<Item = &Cell> {
        let end = self.cells.partition_point(|cell| cell.case <= *case);
        self.cells[..end].iter().rev().take_while(move |cell| cell.case == *case)
    }

    pub fn cell(&self, case: &CaseId) -> Option<&Cell> {
        self.revisions(case).next()
    }

    pub fn cell_of(&self, case: &CaseId, revision: &Revision) -> Option<&Cell> {
        self.revisions(case).find(|cell| cell.revision == *revision)
    }

    /// The cases that are blamed for taking the machine down.
    pub fn lockups(&self) -> impl Iterator<Item = &Cell> {
        self.cells
            .iter()
            .filter(|cell| cell.lockup.is_some() && self.cell(&cell.case) == Some(cell))
    }

    /// A run is going on, unless its agent has been silent for long.
    pub fn running(&self, now: DateTime<Utc>) -> Option<Progress> {
        self.progress.filter(|progress| (now - progress.heard).num_minutes() < 15)
    }

    pub fn sdk(&self) -> Option<&str> {
        self.identity.sdk.as_ref().map(|sdk| sdk.name.as_str())
    }

    /// The SDK, if it can change while the driver stays.
    pub fn own_sdk(&self) -> Option<&str> {
        self.identity.sdk.as_ref().filter(|sdk| !sdk.bundled).map(|sdk| sdk.name.as_str())
    }

    /// The driver in short: the name that people know, or the version.
    pub fn version(&self) -> String {
        self.stack.driver_name.clone().unwrap_or_else(|| self.identity.driver.to_string())
    }

    /// `PoCL 7.1`
    pub fn driver(&self) -> String {
        let named = self.stack.driver_name.clone();
        named.unwrap_or_else(|| format!("{} {}", self.identity.family.name(), self.identity.driver))
    }

    /// The system with its kernel and the GPU's kernel module.
    pub fn system(&self) -> String {
        let Stack { os, kernel, kernel_module, .. } = &self.stack;
        let kernel = kernel.as_ref().map(|release| format!("kernel {release}"));
        [Some(os), kernel.as_ref(), kernel_module.as_ref()].into_iter().flatten().join(", ")
    }

    /// The OS, apart from a kernel module that only follows the driver's version, as NVIDIA's does.
    fn os(&self) -> [&str; 3] {
        let Stack { os, kernel, kernel_module, .. } = &self.stack;
        let module = kernel_module.as_deref().unwrap_or_default();
        let module = module.strip_suffix(self.stack.driver()).unwrap_or(module);
        [os.trim(), kernel.as_deref().unwrap_or_default(), module]
    }

    fn same_driver(&self, other: &Self) -> bool {
        self.stack.driver() == other.stack.driver() && self.identity.driver == other.identity.driver
    }

    /// What one harness left unsaid is no difference.
    fn same_os(&self, other: &Self) -> bool {
        self.os().iter().zip(other.os()).all(|(a, b)| *a == b || a.is_empty() || b.is_empty())
    }

    /// Whether only the driver differs, if anything.
    pub fn same_setting(&self, other: &Self) -> bool {
        self.own_sdk() == other.own_sdk() && self.same_os(other)
    }

    pub fn differences(&self, other: &Self) -> Vec<Cause> {
        let driver = !self.same_driver(other);
        let sdk =
            if driver { self.own_sdk() != other.own_sdk() } else { self.sdk() != other.sdk() };
        let found = [(Cause::Driver, driver), (Cause::Sdk, sdk), (Cause::Os, !self.same_os(other))];
        found.into_iter().filter(|it| it.1).map(|it| it.0).collect()
    }

    /// By driver, then SDK, then OS. `None` where the versions do not tell.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        let sdks = || match (&self.identity.sdk, &other.identity.sdk) {
            (Some(ours), Some(theirs)) => ours.version.compare(&theirs.version),
            (None, None) => Some(Ordering::Equal),
            _ => None,
        };
        let systems = || {
            let ([ours, ..], [theirs, ..]) = (self.os(), other.os());
            (letters(ours) == letters(theirs))
                .then(|| self.os().map(numbers).cmp(&other.os().map(numbers)))
        };
        let unless_equal =
            |order: Option<Ordering>| Some(order).filter(|it| *it != Some(Ordering::Equal));
        unless_equal(self.identity.driver.compare(&other.identity.driver))
            .or_else(|| unless_equal(sdks()))
            .unwrap_or_else(systems)
    }
}
