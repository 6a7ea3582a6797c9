//! Finds every header that a build may read, and makes it part of the Plan. `docs/headers.md` has the rules.

mod macros;
mod relocation;
mod search;

use itertools::Itertools;
pub use relocation::Relocation;
use search::{Search, Unresolved};

use super::{case_files::CaseFiles, error::Problem};
use crate::model::{
    Plan, UnresolvedCause, header_path,
    plan::{Build, Via, preprocessor},
};

/// How far the search for headers goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchScope {
    Everywhere,
    /// Only to plain names beside the case, as for the revisions that release 0.1 stored.
    Beside,
}

/// Adds the files that the Plan's sources include. One that is missing would fail on every driver.
pub fn gather_includes(
    plan: &mut Plan,
    exact: bool,
    beside: &mut CaseFiles,
) -> Result<(), Problem> {
    let build = &mut plan.build;
    if !beside.more_options.is_empty() {
        build.add_options(&beside.more_options);
    }
    if build.via == Via::Spirv {
        return Ok(());
    }
    let found = Search::new(build, exact, beside)
        .run()
        .map_err(|why| Problem::new(1, why))?;
    let mut unresolved = found.unresolved;
    if plan.refusal.is_some() {
        // The missing header may be the very thing that the driver has to refuse.
        unresolved.retain(|it| it.include.cause != UnresolvedCause::Missing);
    } else if let Some(problem) = unresolved.iter().find_map(|it| problem(it, build)) {
        return Err(problem);
    }
    beside.unresolved = unresolved
        .into_iter()
        .map(|it| it.include)
        .unique()
        .collect();
    beside.relocation = Relocation::new(found.absolute, &found.headers);
    build.includes = found.headers;
    relocate(build, &beside.relocation);
    Ok(())
}

/// The mistake in the case file, if an include is sure to be one.
fn problem(unresolved: &Unresolved, build: &Build) -> Option<Problem> {
    let line = unresolved.line_if_certain?;
    let name = &unresolved.include.name;
    // Such a case may be meant for another machine, and must not stop the rest of its folder.
    let may_be_elsewhere = header_path::is_absolute(name)
        || name.contains(':')
        || build.passes().iter().any(|options| {
            options.contains("-I") || preprocessor::options(options).any(|it| it.folder().is_some())
        });
    match unresolved.include.cause {
        UnresolvedCause::InWorkingFolder { .. } => {
            Some(Problem::new(line, unresolved.include.to_string()))
        }
        UnresolvedCause::Missing if unresolved.quoted && !may_be_elsewhere => Some(Problem::new(
            line,
            format!("there is no file `{name}` beside the case to include"),
        )),
        UnresolvedCause::Missing | UnresolvedCause::Macro => None,
    }
}

fn relocate(build: &mut Build, relocation: &Relocation) {
    for options in std::iter::once(&mut build.options).chain(&mut build.option_sets) {
        *options = relocation.options(options);
    }
    let includes = std::mem::take(&mut build.includes).into_iter();
    build.includes = includes
        .map(|(path, text)| (relocation.path(&path).unwrap_or(path), text))
        .collect();
    for text in build.texts_mut() {
        *text = relocation.code(text);
    }
}

#[cfg(test)]
mod tests;
