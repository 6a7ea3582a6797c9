//! Reads case files into Plans.
//!
//! The bytes of a case come from a `folder`, one `file`, the `builtin` corpus or a `stored` run.
//! `parse` hands them to one of the `formats`, where every key of a case file is read. `headers`
//! adds the files that the source includes, and `validate` checks the finished Plan.

mod application_headers;
mod builtin;
mod case_files;
mod case_names;
mod command;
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
mod project;
mod question;
mod scaffold;
mod select;
mod stored;
mod suggestions;
pub mod validate;

pub use application_headers::with_application_headers;
pub use builtin::{
    builtin_cases, builtin_source, is_builtin_id, is_unedited_builtin, stored_or_builtin_source,
};
pub use command::{CommandCase, check_ids_of_tests, source_of_test};
pub use disk::read_within_limit;
pub use error::{CaseError, CorpusError};
pub use file::{load_file, load_file_with_options};
pub use folder::{LoadedCases, load_cases};
pub use formats::{case_header_length, native::write::write_case_file};
pub use headers::MacroTable;
pub use merge::merge_cases;
pub use option_paths::options_for_case_folder;
pub use parse::parse_standalone;
pub use project::{KnownFault, PROJECT_FILE_NAME, Project};
pub use question::{AskedCases, CaseOrigin, CaseQuestion};
pub use scaffold::scaffold;
pub use select::{CaseGlob, is_selected};
pub use stored::{data_file_paths, restore, restore_with_options, with_includes_relocated};
