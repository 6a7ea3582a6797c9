//! The corpus that ships in the binary.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::{
    CorpusError,
    parse::parse,
    walk::{all_or_errors, id_of, is_case, merge, slashed},
};
use crate::model::{Case, CaseId, CaseSource, Revision, header_path};

static BUILTIN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// By id.
pub fn builtin() -> Result<Vec<Case>, CorpusError> {
    fn files(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
        folder
            .files()
            .chain(folder.dirs().flat_map(files))
            .collect()
    }
    let parsed = files(&BUILTIN)
        .into_iter()
        .filter(|file| is_case(file.path()))
        .map(|file| {
            let path = slashed(file.path());
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
            let reader = |name: &str| {
                let file = BUILTIN.get_file(header_path::joined(folder, name));
                Ok(file.map(|file| file.contents().to_vec()))
            };
            parse(
                id_of(file.path()),
                &format!("cases/{path}"),
                name,
                file.contents().to_vec(),
                &reader,
            )
        });
    merge(all_or_errors(parsed)?)
}

pub fn builtin_source(case: &CaseId) -> Option<CaseSource> {
    static SOURCES: LazyLock<Vec<CaseSource>> = LazyLock::new(|| {
        builtin()
            .expect("a test reads them all")
            .into_iter()
            .map(|case| case.source)
            .collect()
    });
    SOURCES.iter().find(|source| source.case == *case).cloned()
}

/// Whether this is a built-in case, unedited.
pub fn is_builtin(case: &Case) -> bool {
    builtin_source(case.id()).is_some_and(|source| source.revision == *case.revision())
}

/// A stored source; or else that of the built-in case, where a run document came without it.
pub fn or_builtin(
    stored: Option<CaseSource>,
    case: &CaseId,
    revision: &Revision,
) -> Option<CaseSource> {
    stored.or_else(|| builtin_source(case).filter(|source| source.revision == *revision))
}
