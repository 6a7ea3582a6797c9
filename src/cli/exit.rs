//! The exit statuses, which scripts and CI jobs rely on.

use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The job was done, whatever the verdicts.
    Done = 0,
    /// `--fail-on` found what it looks for.
    FailOnMatched = 1,
    /// The job could not be done.
    Failed = 2,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
