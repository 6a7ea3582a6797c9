//! Reads case files into Plans.
//!
//! The bytes of a case come from a `folder`, one `file`, the `builtin` corpus or a `stored` run.
//! `parse` hands them to one of the `formats`, where every key of a case file is read. `headers`
//! adds the files that the source includes, and `validate` checks the finished Plan.

mod builtin;
mod case_files;
mod case_names;
mod disk;
mod error;
mod file;
mod folder;
mod formats;
mod header_relocation;
mod headers;
mod merge;
mod option_paths;
mod other_languages;
mod parse;
mod scaffold;
mod select;
mod stored;
mod suggestions;
pub mod validate;

pub use builtin::{builtin, builtin_source, is_builtin, or_builtin};
pub use disk::read_limited;
pub use error::{CaseError, CorpusError};
pub use file::{load_file, load_file_with_options};
pub use folder::{LoadedCases, load};
pub use formats::{description_length, native::write::write};
pub use merge::merge;
pub use option_paths::options_from_folder;
pub use parse::from_text;
pub use scaffold::scaffold;
pub use select::{CaseGlob, is_picked};
pub use stored::{relocated, restore, restore_with_options};
