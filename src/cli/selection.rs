//! The ways in which commands name cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use itertools::Itertools;

use super::{options::Database, output};
use crate::{
    analysis::History,
    corpus::{self, CaseGlob, LoadedCases},
    model::{Case, CaseId, CaseSource},
    text,
};

/// The flags that pick cases.
#[derive(Args)]
pub struct Selection {
    /// Short for --cases where it is a file or a folder, and else for --only
    #[arg(value_name = "CASE")]
    names: Vec<PathBuf>,
    /// A case file or a folder of them, in place of the built-in corpus
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// Keep the built-in corpus beside --cases
    #[arg(long)]
    with_builtin: bool,
    /// Only the cases whose id matches, as in 'printf/*'
    #[arg(long, value_name = "GLOB")]
    only: Vec<CaseGlob>,
    /// Only the cases with this tag
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
}

impl Selection {
    /// By id. A filter that picks nothing is an error, since it is most likely a slip.
    pub fn load(&self) -> Result<Vec<Case>> {
        let (paths, globs): (Vec<_>, Vec<_>) = self.names.iter().partition(|name| name.exists());
        let paths = self.cases.iter().chain(paths).collect_vec();
        let mut globs: Vec<CaseGlob> = globs
            .iter()
            .map(|glob| glob.to_string_lossy().parse())
            .try_collect()?;
        globs.extend(self.only.iter().cloned());
        let LoadedCases {
            mut cases,
            left_out,
        } = corpus::load(&paths)?;
        left_out
            .iter()
            .for_each(|it| output::note(output::printable(&format!("Left out {it}."))));
        if paths.is_empty() || self.with_builtin {
            cases = corpus::merge(cases.into_iter().chain(corpus::builtin()?))?;
        }
        if let Some(only) = globs
            .iter()
            .find(|only| !cases.iter().any(|case| only.matches(case.id())))
        {
            bail!("no case matches `{only}`; `clmatrix cases` lists their ids");
        }
        cases.retain(|case| {
            corpus::is_picked(&globs, &self.tag, case.id(), |tag| case.has_tag(tag))
        });
        if cases.is_empty() {
            bail!(
                "none of these cases has the tag `{}`",
                self.tag.iter().join("` or `")
            );
        }
        warn_of_unresolved_headers(&cases);
        Ok(cases)
    }
}

/// One line for each case, since the first such header usually explains the others.
pub fn warn_of_unresolved_headers(cases: &[Case]) {
    for case in cases {
        let Some((first, others)) = case.unresolved.split_first() else {
            continue;
        };
        let more = match others.len() {
            0 => String::new(),
            count => format!(" (and {})", text::count(count, "more header")),
        };
        output::warning(output::printable(&format!("{}: {first}{more}", case.id())));
    }
}

/// A file; or else the built-in case with that id, or the one that was recorded under it.
pub fn one(name: &Path, database: &Database) -> Result<Case> {
    one_with_options(name, database, "")
}

/// As [`one`], with more build options, whose paths start from the working folder.
pub fn one_with_options(name: &Path, database: &Database, options: &str) -> Result<Case> {
    let case = match name.is_file() {
        true => corpus::load_file_with_options(name, options)?,
        false => corpus::restore_with_options(&known_source(name, database)?, options)?,
    };
    warn_of_unresolved_headers(std::slice::from_ref(&case));
    Ok(case)
}

fn known_source(name: &Path, database: &Database) -> Result<CaseSource> {
    let id = CaseId::from(&*name.to_string_lossy());
    let source = match corpus::builtin_source(&id) {
        None if database.path()?.exists() => {
            let store = database.open_existing()?;
            let revision = store
                .history()?
                .latest(&id)
                .map(|cell| cell.revision.clone());
            revision
                .map(|revision| store.source(&id, &revision))
                .transpose()?
                .flatten()
        }
        builtin => builtin,
    };
    source.with_context(|| {
        format!("`{id}` is no file, and no built-in or recorded case; `clmatrix cases` lists the built-in ones")
    })
}

/// The id under which a case was recorded, from that id or from its file.
pub fn recorded_id(name: &str, history: &History) -> Result<CaseId> {
    let id = CaseId::from(name);
    if history.latest(&id).is_some() || !Path::new(name).is_file() {
        return Ok(id);
    }
    let case = corpus::load_file(Path::new(name))?;
    let ran = history.columns().flat_map(|(_, column)| column.cells());
    let ids = ran
        .filter(|cell| cell.revision == *case.revision())
        .map(|cell| &cell.case);
    // Files with other names can be the same case.
    let found = ids.max_by_key(|id| Path::new(id.as_str()).ends_with(case.id().as_str()));
    found.cloned().with_context(|| {
        format!("{name} has not been run as it is now; `clmatrix run {name}` records it")
    })
}
