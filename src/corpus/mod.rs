//! Reads case files into Plans.

mod beside;
mod builtin;
mod error;
mod foreign;
pub mod kernels;
mod native;
mod parse;
mod piglit;
mod scaffold;
mod select;
pub mod signatures;
pub mod source;
pub mod unconditional;
pub mod validate;
mod walk;

pub use builtin::{builtin, builtin_source, is_builtin, or_builtin};
pub use error::{CaseError, CorpusError};
pub use native::write::write;
pub use parse::{from_text, restore};
pub use scaffold::scaffold;
pub use select::{Only, is_picked};
pub use walk::{load, load_file, merge, read_limited};
