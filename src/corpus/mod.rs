//! Reads case files into Plans.

mod beside;
mod error;
mod native;
mod parse;
mod piglit;
mod scaffold;
mod select;
pub mod source;
mod walk;

pub use error::{CaseError, CorpusError};
pub use native::write;
pub use parse::{from_text, restore};
pub use scaffold::scaffold;
pub use select::{Only, is_picked};
pub use walk::{builtin, builtin_source, load, load_file, merge, or_builtin, read_limited};
