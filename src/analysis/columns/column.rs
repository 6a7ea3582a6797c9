//! One stack with all that is known of it: a column of the matrix.

use std::cmp::Ordering;

use chrono::{DateTime, Utc};
use itertools::Itertools;
use serde::Serialize;
use strum::Display;

use super::condition_changes::{self, ConditionChange};
use crate::{
    analysis::{
        Cell, Standing, Tally,
        vendors::{self, Identity, numbers},
    },
    model::{CaseId, Conditions, Revision, Stack, StackNo},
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
    pub progress: Option<RunProgress>,
    pub tally: Tally,
    /// By case, and a case's revisions from the least to the most recently run.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct RunProgress {
    pub done: usize,
    pub planned: Option<usize>,
    pub heard: DateTime<Utc>,
}

/// What can differ between two stacks of a lineage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    #[strum(serialize = "driver")]
    Driver,
    #[strum(serialize = "SDK")]
    Sdk,
    #[strum(serialize = "OS")]
    Os,
    /// The limits of the process.
    #[strum(serialize = "limits")]
    Limits,
    /// The variables that the driver inherited.
    #[strum(serialize = "variables")]
    Variables,
    /// The loader's layers.
    #[strum(serialize = "layers")]
    Layers,
    /// The driver's files, under one version of it.
    #[strum(serialize = "files")]
    Files,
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
        self.cells
            .chunk_by(|a, b| a.case == b.case)
            .filter_map(<[Cell]>::last)
    }

    /// The most recently run first.
    pub fn revisions(&self, case: &CaseId) -> impl Iterator<Item = &Cell> {
        let end = self.cells.partition_point(|cell| cell.case <= *case);
        self.cells[..end]
            .iter()
            .rev()
            .take_while(move |cell| cell.case == *case)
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
    pub fn running(&self, now: DateTime<Utc>) -> Option<RunProgress> {
        self.progress
            .filter(|progress| (now - progress.heard).num_minutes() < 15)
    }

    pub fn sdk(&self) -> Option<&str> {
        self.identity.sdk.as_ref().map(|sdk| sdk.name.as_str())
    }

    /// The SDK, if it can change while the driver stays.
    pub fn own_sdk(&self) -> Option<&str> {
        self.identity
            .sdk
            .as_ref()
            .filter(|sdk| !sdk.bundled)
            .map(|sdk| sdk.name.as_str())
    }

    /// The driver in short: the name that people know, or the version.
    pub fn version(&self) -> String {
        self.stack
            .driver_name
            .clone()
            .unwrap_or_else(|| self.identity.driver.to_string())
    }

    /// `PoCL 7.1`
    pub fn driver(&self) -> String {
        let named = self.stack.driver_name.clone();
        named.unwrap_or_else(|| format!("{} {}", self.identity.family.name(), self.identity.driver))
    }

    /// The system with its kernel and the GPU's kernel module.
    pub fn system(&self) -> String {
        let Stack {
            os,
            kernel,
            kernel_module,
            ..
        } = &self.stack;
        let kernel = kernel.as_ref().map(|release| format!("kernel {release}"));
        [Some(os), kernel.as_ref(), kernel_module.as_ref()]
            .into_iter()
            .flatten()
            .join(", ")
    }

    /// The OS, apart from a kernel module that only follows the driver's version, as NVIDIA's does.
    fn os(&self) -> [&str; 3] {
        let Stack {
            os,
            kernel,
            kernel_module,
            ..
        } = &self.stack;
        let module = kernel_module.as_deref().unwrap_or_default();
        let module = module.strip_suffix(self.stack.driver()).unwrap_or(module);
        [os.trim(), kernel.as_deref().unwrap_or_default(), module]
    }

    pub fn same_driver(&self, other: &Self) -> bool {
        self.stack.driver() == other.stack.driver() && self.identity.driver == other.identity.driver
    }

    /// What one harness left unsaid is no difference.
    fn same_os(&self, other: &Self) -> bool {
        self.os()
            .iter()
            .zip(other.os())
            .all(|(a, b)| *a == b || a.is_empty() || b.is_empty())
    }

    /// Whether the driver's version, the SDK and the OS are the same.
    fn same_versions(&self, other: &Self) -> bool {
        self.same_driver(other) && self.sdk() == other.sdk() && self.same_os(other)
    }

    /// Whether the conditions differ, and nothing else.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        self.same_versions(other) && self.both_conditions(other).is_some_and(|(a, b)| a != b)
    }

    /// Conditions are compared only where both stacks have recorded them.
    fn both_conditions<'a>(&'a self, other: &'a Self) -> Option<(&'a Conditions, &'a Conditions)> {
        self.stack
            .conditions
            .as_ref()
            .zip(other.stack.conditions.as_ref())
    }

    /// Whether no limit, variable or layer is known to differ.
    pub fn same_settings(&self, other: &Self) -> bool {
        self.both_conditions(other)
            .is_none_or(|(ours, theirs)| ours.same_settings(theirs))
    }

    /// Whether no file of the driver is known to differ.
    pub fn same_files(&self, other: &Self) -> bool {
        self.both_conditions(other)
            .is_none_or(|(ours, theirs)| ours.files == theirs.files)
    }

    /// Whether only the driver differs, if anything: its version or its files.
    pub fn same_but_for_driver(&self, other: &Self) -> bool {
        self.own_sdk() == other.own_sdk() && self.same_os(other) && self.same_settings(other)
    }

    /// Every condition that differs on the way to `later`, also the files of another driver version.
    pub fn conditions_changed(&self, later: &Self) -> Vec<ConditionChange> {
        let both = self.both_conditions(later);
        both.map(|(before, after)| condition_changes::changes(before, after))
            .unwrap_or_default()
    }

    /// The changed conditions that are causes of their own: not the files of another driver version.
    pub fn conditions_to_blame(&self, later: &Self) -> Vec<ConditionChange> {
        let mut changes = self.conditions_changed(later);
        changes.retain(|change| change.kind != Cause::Files || self.same_driver(later));
        changes
    }

    /// `stack limit 64 MiB to 8 MiB; libclc changed`, if any condition is to blame for the step.
    pub fn conditions_in_words(&self, later: &Self) -> Option<String> {
        let changes = self.conditions_to_blame(later);
        (!changes.is_empty()).then(|| changes.iter().map(|change| &change.text).join("; "))
    }

    pub fn differences(&self, other: &Self) -> Vec<Cause> {
        let mut causes = Vec::new();
        let same_sdk = if self.same_driver(other) {
            self.sdk() == other.sdk()
        } else {
            causes.push(Cause::Driver);
            self.own_sdk() == other.own_sdk()
        };
        if !same_sdk {
            causes.push(Cause::Sdk);
        }
        if !self.same_os(other) {
            causes.push(Cause::Os);
        }
        causes.extend(
            self.conditions_to_blame(other)
                .iter()
                .map(|change| change.kind)
                .dedup(),
        );
        causes
    }

    /// Whether the two stand as they were first seen, since their versions have no order. Stacks
    /// that differ only in their conditions are not meant to have one.
    pub fn lacks_order_with(&self, other: &Self) -> bool {
        self.order(other).is_none_or(Ordering::is_eq) && !self.is_variant_of(other)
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
