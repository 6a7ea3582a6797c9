//! Writes down each case before it runs, and each result as soon as it is known.
//!
//! A journal is a file with one JSON value a line, and is locked while its agent lives. So one that
//! nobody has locked was left by an agent that was killed, or whose machine froze.

mod entries;
mod file;

pub use entries::{CaseStart, Entry, JournalContents, RunningCase};
pub use file::Journal;
