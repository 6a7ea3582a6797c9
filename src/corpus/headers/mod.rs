//! Finds every header that a build may read, and makes it part of the Plan.
//!
//! `docs/headers.md` has the rules.

mod includes;
mod macros;
mod search;
#[cfg(test)]
mod tests;

use includes::Unresolved;
use itertools::Itertools;
pub use macros::table::MacroTable;
pub use search::HeaderText;
use search::Search;

use super::{case_files::CaseFiles, error::LineError, header_relocation::Relocation};
use crate::model::{
    Plan, UnresolvedCause, header_path,
    plan::{Build, BuildMethod, preprocessor},
};

/// Adds the files that the Plan's sources include. One that is missing would fail on every driver.
pub fn gather_includes(
    plan: &mut Plan,
    header_text: HeaderText,
    files: &mut CaseFiles,
) -> Result<(), LineError> {
    let build = &mut plan.build;
    if !files.extra_options.is_empty() {
        build.add_options(&files.extra_options);
    }
    if build.via == BuildMethod::Spirv {
        return Ok(());
    }

    let mut found = Search::new(build, header_text, files)
        .run()
        .map_err(|message| LineError::new(1, message))?;
    if plan.expected_error.is_some() {
        // The missing header may be the very thing that the driver has to refuse.
        found
            .unresolved
            .retain(|unresolved| unresolved.include.cause != UnresolvedCause::Missing);
    } else {
        for unresolved in &found.unresolved {
            refuse_certain_mistake(unresolved, build)?;
        }
    }

    files.unresolved = found
        .unresolved
        .into_iter()
        .map(|unresolved| unresolved.include)
        .unique()
        .collect();
    files.relocation = Relocation::new(found.absolute_paths, &found.headers);
    build.includes = found.headers;
    files.relocation.apply(build);
    Ok(())
}

/// Fails if the include is sure to be a mistake in the case file.
fn refuse_certain_mistake(unresolved: &Unresolved, build: &Build) -> Result<(), LineError> {
    let Some(line) = unresolved.line_if_unconditional else {
        return Ok(());
    };
    let name = &unresolved.include.name;
    let message = match unresolved.include.cause {
        UnresolvedCause::InWorkingFolder { .. } => unresolved.include.to_string(),
        UnresolvedCause::Missing if unresolved.is_quoted && !may_be_elsewhere(name, build) => {
            format!("there is no file `{name}` beside the case to include")
        }
        UnresolvedCause::Missing | UnresolvedCause::Macro => return Ok(()),
    };
    Err(LineError::new(line, message))
}

/// Such a case may be meant for another machine, and must not stop the rest of its folder.
fn may_be_elsewhere(header_name: &str, build: &Build) -> bool {
    let names_a_folder = |options: &String| {
        options.contains("-I")
            || preprocessor::options(options).any(|option| option.folder().is_some())
    };
    header_path::is_absolute(header_name)
        || header_name.contains(':')
        || build.options_of_each_pass().iter().any(names_a_folder)
}
