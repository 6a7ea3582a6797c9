//! How many cases stand how.

use itertools::Itertools;
use serde::Serialize;

use crate::model::Status;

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
    /// The words that the matrix has for a cell.
    pub const LOOKS: [&str; 7] = ["pass", "fail", "hang", "crash", "flaky", "skip", "blocked"];

    pub fn count(&mut self, status: Status) {
        *match status {
            Status::Pass => &mut self.pass,
            Status::Fail => &mut self.fail,
            Status::Hang => &mut self.hang,
            Status::Crash => &mut self.crash,
            Status::Skip => &mut self.skip,
            Status::Blocked => &mut self.blocked,
        } += 1;
    }

    pub fn failures(&self) -> usize {
        self.fail + self.hang + self.crash
    }

    pub fn total(&self) -> usize {
        self.parts().map(|(_, count)| count).sum()
    }

    /// The counts that are not zero, by name.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let Self {
            pass,
            fail,
            hang,
            crash,
            flaky,
            skip,
            blocked,
        } = *self;
        Self::LOOKS
            .into_iter()
            .zip([pass, fail, hang, crash, flaky, skip, blocked])
            .filter(|it| it.1 > 0)
    }
}

/// `250 pass, 3 fail`
impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.total() {
            0 => f.pad("no results"),
            _ => f.pad(
                &self
                    .parts()
                    .map(|(name, count)| format!("{count} {name}"))
                    .join(", "),
            ),
        }
    }
}
