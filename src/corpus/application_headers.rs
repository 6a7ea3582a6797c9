//! Finds the headers of a build that an application has asked for.

use std::{cell::Cell, path::Path};

use super::{
    case_files::CaseFiles,
    disk,
    headers::{HeaderText, gather_includes},
};
use crate::model::{
    Plan, UnresolvedInclude, header_path,
    plan::{Build, preprocessor},
};

pub struct BuildWithHeaders {
    pub build: Build,
    pub unresolved: Vec<UnresolvedInclude>,
}

/// Adds the headers that a compiler finds from the application's working folder.
///
/// Every path is first made absolute. All headers so move into folders that are named for their
/// contents, and the cases of many builds can share one folder.
pub fn with_application_headers(
    mut build: Build,
    working_folder: &str,
) -> Result<BuildWithHeaders, String> {
    build.options = preprocessor::rewrite(&build.options, |option| {
        let path = header_path::join(working_folder, &option.path()?);
        Some(preprocessor::quote_path(&path))
    });

    let needs_working_folder = Cell::new(false);
    let reader = |path: &str| {
        if header_path::is_absolute(path) {
            return disk::read_if_present(Path::new(path));
        }
        if Path::new(working_folder).join(path).is_file() {
            needs_working_folder.set(true);
        }
        Ok(None)
    };
    let gather = |build: Build| {
        let mut files = CaseFiles::new(&reader);
        let mut plan = Plan {
            build,
            ..Plan::default()
        };
        gather_includes(&mut plan, HeaderText::Exact, &mut files).map_err(|error| error.message)?;
        Ok(BuildWithHeaders {
            build: plan.build,
            unresolved: files.unresolved,
        })
    };

    let gathered = gather(build.clone());
    if !needs_working_folder.get() {
        return gathered;
    }
    // Compilers look in the working folder before any other.
    let folder = preprocessor::quote_path(working_folder);
    build.options = format!("-I {folder} {}", build.options).trim().to_owned();
    gather(build)
}
