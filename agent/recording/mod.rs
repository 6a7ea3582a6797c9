//! Keeps results: first in the journal, then in the store, and then on a server.

pub mod folders;
pub mod journal;
pub mod recorder;
pub mod recovery;
pub mod upload;
