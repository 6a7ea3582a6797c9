//! Counts results or cells by their status.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::cell::{Cell, Standing};
use crate::model::Status;

/// A count for each word that the matrix can show. Only a tally of cells counts any as flaky.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub pass: usize,
    pub fail: usize,
    pub hang: usize,
    pub crash: usize,
    pub flaky: usize,
    pub skip: usize,
    pub blocked: usize,
}

impl Tally {
    /// These are the words that the matrix can show for a cell, in the order of the fields.
    pub const STATUS_WORDS: [&str; 7] =
        ["pass", "fail", "hang", "crash", "flaky", "skip", "blocked"];

    pub fn of_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Self {
        let mut tally = Self::default();
        for cell in cells {
            match cell.standing() {
                Standing::Flaky => tally.flaky += 1,
                _ => tally.add(cell.shown_result().status),
            }
        }
        tally
    }

    /// Adds one to the count of this status.
    pub fn add(&mut self, status: Status) {
        match status {
            Status::Pass => self.pass += 1,
            Status::Fail => self.fail += 1,
            Status::Hang => self.hang += 1,
            Status::Crash => self.crash += 1,
            Status::Skip => self.skip += 1,
            Status::Blocked => self.blocked += 1,
        }
    }

    pub fn failures(&self) -> usize {
        self.fail + self.hang + self.crash
    }

    pub fn total(&self) -> usize {
        self.nonzero_counts().map(|(_, count)| count).sum()
    }

    /// Returns each count that is not zero, with its word.
    pub fn nonzero_counts(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let counts = [
            self.pass,
            self.fail,
            self.hang,
            self.crash,
            self.flaky,
            self.skip,
            self.blocked,
        ];
        Self::STATUS_WORDS
            .into_iter()
            .zip(counts)
            .filter(|&(_, count)| count > 0)
    }
}

/// A tally is written as `250 pass, 3 fail`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.total() == 0 {
            return f.pad("no results");
        }
        let mut parts = self
            .nonzero_counts()
            .map(|(word, count)| format!("{count} {word}"));
        f.pad(&parts.join(", "))
    }
}
