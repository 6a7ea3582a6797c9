//! Gets runs to a server, through a spool on disk.
//!
//! The `uploader` adds run documents to the `spool`. The `sender`, on a thread of its own, posts them
//! to the `remote` server. At the end, a `delivery` says what became of them.

mod delivery;
mod error;
mod remote;
mod sender;
mod spool;
mod uploader;

pub use uploader::{Uploader, requeue_refused, spool_for_later};
