//! Finds the cases that a command line names, by file, folder, id, glob or tag.

use std::{
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Context, Result, bail};
use clap::Args;
use itertools::Itertools;

use super::{options::DatabaseFlags, output};
use crate::{
    analysis::History,
    corpus::{self, CaseGlob, LoadedCases, Project},
    model::{Case, CaseId, CaseSource, plan::Program},
    text,
};

/// The flags that select which cases to load.
#[derive(Args)]
pub struct SelectionFlags {
    /// A case file or folder, as for --cases; or else an id or glob, as for --only
    #[arg(value_name = "CASE")]
    names: Vec<PathBuf>,
    /// Use the cases in this file or folder instead of the built-in ones. Repeat the flag to add more
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// Use the built-in cases as well as those of --cases
    #[arg(long)]
    with_builtin: bool,
    /// Use only the cases whose id matches, such as 'printf/*'. Repeat the flag to add more
    #[arg(long, value_name = "GLOB")]
    only: Vec<CaseGlob>,
    /// Use only the cases with this tag. Repeat the flag to add more
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
}

impl SelectionFlags {
    /// Returns the selected cases, sorted by id.
    ///
    /// A filter that selects nothing is an error, since it is most likely a typo.
    pub fn load(&self) -> Result<Vec<Case>> {
        self.load_with(None)
    }

    pub fn names_case_files(&self) -> bool {
        !self.cases.is_empty() || self.names.iter().any(|name| name.exists())
    }

    /// Does the same, with a project's cases and commands in place of the built-in cases.
    pub fn load_with(&self, project: Option<&Project>) -> Result<Vec<Case>> {
        let mut paths = self.cases.iter().collect_vec();
        let mut commands = Vec::new();
        if let Some(project) = project {
            paths.extend(&project.case_paths);
            for command in &project.commands {
                let case = command.to_case();
                commands.push(case.with_context(|| format!("the command `{}`", command.id))?);
            }
        }
        let mut globs = Vec::new();
        for name in &self.names {
            if name.exists() {
                paths.push(name);
            } else {
                globs.push(name.to_string_lossy().parse()?);
            }
        }
        globs.extend_from_slice(&self.only);

        let mut cases = self.load_unfiltered(&paths, commands)?;
        ensure_each_glob_matches(&globs, &cases)?;
        cases.retain(|case| {
            corpus::is_selected(&globs, &self.tag, case.id(), |tag| case.has_tag(tag))
        });
        if cases.is_empty() {
            let tags = self.tag.join("` or `");
            bail!(
                "none of these cases has the tag `{tags}`; `clmatrix cases --json` shows their tags"
            );
        }

        warn_of_unresolved_headers(&cases);
        Ok(cases)
    }

    fn load_unfiltered(&self, paths: &[&PathBuf], commands: Vec<Case>) -> Result<Vec<Case>> {
        let LoadedCases {
            mut cases,
            left_out,
        } = corpus::load_cases(paths)?;
        for file in &left_out {
            output::note(output::printable(&format!("Left out {file}.")));
        }

        let names_nothing = paths.is_empty() && commands.is_empty();
        if names_nothing || self.with_builtin {
            cases.extend(corpus::builtin_cases()?);
        }
        cases.extend(commands);
        Ok(corpus::merge_cases(cases)?)
    }
}

fn ensure_each_glob_matches(globs: &[CaseGlob], cases: &[Case]) -> Result<()> {
    for glob in globs {
        if !cases.iter().any(|case| glob.matches(case.id())) {
            bail!("no case matches `{glob}`; `clmatrix cases` lists their ids");
        }
    }
    Ok(())
}

/// Prints one warning for each case, since its first unresolved header usually explains the others.
pub fn warn_of_unresolved_headers(cases: &[Case]) {
    for case in cases {
        let Some((first, others)) = case.unresolved_includes.split_first() else {
            continue;
        };
        let mut message = format!("{}: {first}", case.id());
        if !others.is_empty() {
            message += &format!(" (and {})", text::count(others.len(), "more header"));
        }
        output::warning(message);
    }
}

/// Loads one case in order to run it. Paths in `build_options` start from the working folder.
///
/// It refuses an application. A recorded one may have come from another machine, and nothing that
/// is imported or uploaded is ever run on the host.
pub fn load_kernel_case(
    name: &Path,
    database: &DatabaseFlags,
    build_options: &str,
) -> Result<Case> {
    let case = load_case(name, database, build_options)?;
    let Some(application) = &case.plan.application else {
        return Ok(case);
    };
    let id = case.id();
    match application.program {
        Program::C => bail!(
            "{id}: this is no kernel: it looks like a C or C++ program for the host, which only `clmatrix run` takes"
        ),
        Program::Command(_) => {
            bail!("{id} is a command and no kernel; `clmatrix exec` runs it again")
        }
    }
}

/// Does the same, and also takes a C program from a file or from the built-in corpus.
pub fn load_trusted_case(name: &Path, database: &DatabaseFlags) -> Result<Case> {
    let id = CaseId::from(&*name.to_string_lossy());
    if name.is_file() || corpus::builtin_source(&id).is_some() {
        return load_case(name, database, "");
    }
    load_kernel_case(name, database, "")
}

/// Loads one case. `name` is its file, or else the id of a built-in case, or else that of a recorded one.
pub fn load_case(name: &Path, database: &DatabaseFlags, build_options: &str) -> Result<Case> {
    let case = if name.is_file() {
        corpus::load_file_with_options(name, build_options)?
    } else {
        let id = CaseId::from(&*name.to_string_lossy());
        let source = builtin_or_recorded_source(&id, database)?;
        corpus::restore_with_options(&source, build_options)?
    };
    warn_of_unresolved_headers(slice::from_ref(&case));
    Ok(case)
}

fn builtin_or_recorded_source(id: &CaseId, database: &DatabaseFlags) -> Result<CaseSource> {
    if let Some(source) = corpus::builtin_source(id) {
        return Ok(source);
    }
    if let Some(source) = recorded_source(id, database)? {
        return Ok(source);
    }
    bail!(
        "`{id}` is no file, and no built-in or recorded case; \
         `clmatrix cases` lists the built-in ones"
    )
}

/// Returns the source of the revision that ran last.
fn recorded_source(id: &CaseId, database: &DatabaseFlags) -> Result<Option<CaseSource>> {
    if !database.path()?.exists() {
        return Ok(None);
    }
    let store = database.open_existing()?;
    let history = store.history()?;
    match history.latest_cell(id) {
        Some(cell) => Ok(store.source(id, &cell.revision)?),
        None => Ok(None),
    }
}

/// Returns the id under which a case was recorded. `name` is that id, or the case's file.
pub fn recorded_id(name: &str, history: &History) -> Result<CaseId> {
    let id = CaseId::from(name);
    let file = Path::new(name);
    if history.latest_cell(&id).is_some() || !file.is_file() {
        return Ok(id);
    }

    let case = corpus::load_file(file)?;
    let ids_of_this_revision = history
        .columns()
        .flat_map(|column| column.cells())
        .filter(|cell| cell.revision == *case.revision())
        .map(|cell| &cell.case);

    // Files with other names can be the same case, so an id that ends in this file's name is preferred.
    let has_same_name = |id: &&CaseId| Path::new(id.as_str()).ends_with(case.id().as_str());
    let best_id = ids_of_this_revision.max_by_key(has_same_name);
    best_id.cloned().with_context(|| {
        format!("{name} has not been run as it is now; `clmatrix run {name}` records it")
    })
}
