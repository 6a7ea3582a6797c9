//! Reads case files into Plans.

mod beside;
mod builtin;
mod error;
mod file;
mod foreign;
mod headers;
pub mod kernels;
mod native;
mod parse;
mod piglit;
mod scaffold;
mod select;
pub mod signatures;
pub mod source;
mod stored;
pub mod unconditional;
pub mod validate;
mod walk;

pub use builtin::{builtin, builtin_source, is_builtin, or_builtin};
pub use error::{CaseError, CorpusError};
pub use file::{load_file, load_file_with_options, options_from_folder, read_limited};
pub use headers::directives;
pub use native::write::write;
pub use parse::from_text;
pub use scaffold::scaffold;
pub use select::{CaseGlob, is_picked};
pub use stored::{description_length, relocated, restore, restore_with_options};
pub use walk::{LoadedCases, load, merge};
