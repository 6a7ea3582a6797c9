//! Names what could not be captured.

use std::fmt;

use crate::text;

/// An error says why something cannot be captured, as a clause: `it uses a pipe`.
pub type Capturable<T> = Result<T, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Omission {
    pub subject: Subject,
    pub reason: String,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Build,
    Header,
    /// The kernel's name is there if it is known.
    Launch(Option<String>),
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.count;
        match &self.subject {
            Subject::Build => f.write_str(&text::count(count, "build"))?,
            Subject::Header => write!(f, "a header of {}", text::count(count, "build"))?,
            Subject::Launch(kernel) => {
                let noun = if count == 1 { "launch" } else { "launches" };
                write!(f, "{count} {noun}")?;
                if let Some(kernel) = kernel {
                    write!(f, " of `{kernel}`")?;
                }
            }
        }
        write!(f, ": {}", self.reason)
    }
}

/// Counts one more of a kind. Reasons may quote the application, so their number is limited.
pub fn count_omission(omissions: &mut Vec<Omission>, subject: Subject, mut reason: String) {
    const MAX_KINDS: usize = 100;

    let position = |reason: &str| {
        let is_same = |known: &Omission| known.subject == subject && known.reason == reason;
        omissions.iter().position(is_same)
    };
    if omissions.len() >= MAX_KINDS && position(&reason).is_none() {
        reason = FURTHER_REASONS.to_owned();
    }
    match position(&reason) {
        Some(index) => omissions[index].count += 1,
        None => omissions.push(Omission {
            subject,
            reason,
            count: 1,
        }),
    }
}

pub const FURTHER_REASONS: &str = "there are more reasons than can be listed";
