//! Reads case files into Plans.

mod builtin;
mod case_files;
mod error;
mod file;
mod header_relocation;
mod headers;
mod native;
mod other_languages;
mod parse;
mod piglit;
mod scaffold;
mod select;
mod stored;
pub mod validate;
mod walk;

pub use builtin::{builtin, builtin_source, is_builtin, or_builtin};
pub use error::{CaseError, CorpusError};
pub use file::{load_file, load_file_with_options, options_from_folder, read_limited};
pub use native::write::write;
pub use parse::from_text;
pub use scaffold::scaffold;
pub use select::{CaseGlob, is_picked};
pub use stored::{description_length, relocated, restore, restore_with_options};
pub use walk::{LoadedCases, load, merge};
