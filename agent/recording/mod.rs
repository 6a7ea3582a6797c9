//! Keeps results safe: first in the journal, then in the store, and then on a server.
//!
//! The `recorder` takes them along that way. If the agent dies meanwhile, `recovery` reads its
//! `journal` at the next start.

pub mod folders;
mod journal;
pub mod recorder;
pub mod recovery;
pub mod upload;
