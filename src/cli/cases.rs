//! `cases`, `new` and `repro`: the corpus, without a driver.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
};

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use itertools::Itertools;
use serde::Serialize;

use super::{Exit, output};
use crate::{
    corpus::{self, Only},
    model::{Case, CaseId, CaseInfo, Revision, Stack},
    report::repro,
};

#[derive(Subcommand)]
pub enum Command {
    /// List the cases, or check a folder of your own
    Cases {
        #[command(flatten)]
        selection: Selection,
        /// Only say whether the files are well-formed
        #[arg(long, conflicts_with = "json")]
        check: bool,
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Start a case from an existing kernel
    New {
        /// An OpenCL C file
        #[arg(value_name = "FILE.cl")]
        kernel: PathBuf,
        /// The case file to create [default: stdout]
        #[arg(long, value_name = "FILE.cl")]
        out: Option<PathBuf>,
    },
    /// Print a case as a C program that needs nothing but OpenCL
    Repro {
        /// A case file, or the id of a built-in case
        #[arg(value_name = "CASE")]
        case: PathBuf,
    },
}

/// The flags that pick cases.
#[derive(Args)]
pub struct Selection {
    /// A case file or a folder of them, in place of the built-in corpus
    #[arg(long, value_name = "PATH")]
    cases: Vec<PathBuf>,
    /// Keep the built-in corpus beside --cases
    #[arg(long)]
    with_builtin: bool,
    /// Only the cases whose id matches, as in 'printf/*'
    #[arg(long, value_name = "GLOB")]
    only: Vec<Only>,
    /// Only the cases with this tag
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
}

impl Selection {
    /// By id. A filter that picks nothing is an error, since it is most likely a slip.
    pub fn load(&self) -> Result<Vec<Case>> {
        let mut cases = corpus::load(&self.cases)?;
        if self.cases.is_empty() || self.with_builtin {
            cases = corpus::merge(cases.into_iter().chain(corpus::builtin()?))?;
        }
        if let Some(only) =
            self.only.iter().find(|only| !cases.iter().any(|case| only.matches(case.id())))
        {
            bail!("no case matches `{only}`; `clmatrix cases` lists their ids");
        }
        cases.retain(|case| {
            corpus::is_picked(&self.only, &self.tag, case.id(), |tag| case.has_tag(tag))
        });
        if cases.is_empty() {
            bail!("none of these cases has the tag `{}`", self.tag.iter().join("` or `"));
        }
        Ok(cases)
    }
}

#[derive(Serialize)]
struct Line<'a> {
    case: &'a CaseId,
    revision: &'a Revision,
    #[serde(flatten)]
    info: &'a CaseInfo,
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Cases { selection, check, json } => list(&selection.load()?, check, json)?,
            Self::New { kernel, out } => new(kernel, out)?,
            Self::Repro { case } => {
                output::line(repro::print(&one(&case)?, &Stack::default())?.trim_end())?
            }
        }
        Ok(Exit::Done)
    }
}

fn list(cases: &[Case], check: bool, json: bool) -> Result<()> {
    if check {
        output::note(format_args!("No mistakes in {}.", output::count(cases.len(), "case")));
    } else if json {
        for case in cases {
            output::json(&Line { case: case.id(), revision: case.revision(), info: case.info() })?;
        }
    } else {
        let rows = cases.iter().map(|case| [case.id().to_string(), case.info().title.clone()]);
        output::table(["case", "title"], rows)?;
    }
    Ok(())
}

fn new(kernel: PathBuf, out: Option<PathBuf>) -> Result<()> {
    let text = corpus::read_limited(&kernel)
        .with_context(|| format!("cannot read {}", kernel.display()))?;
    let name = kernel.file_stem().unwrap_or_default().to_string_lossy();
    let case = corpus::scaffold(&name, &text)
        .with_context(|| format!("{} is a case already", kernel.display()))?;
    let Some(out) = out else { return Ok(std::io::stdout().write_all(&case)?) };
    out.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| File::create_new(&out)?.write_all(&case))
        .with_context(|| format!("cannot create {}", out.display()))?;
    output::note(format_args!(
        "Wrote {0}. Fill in its sizes and expected values, then: clmatrix check {0}",
        out.display()
    ));
    Ok(())
}

/// A file, or else the built-in case with that id.
pub fn one(name: &std::path::Path) -> Result<Case> {
    let id = name.to_string_lossy();
    let builtin = if name.is_file() {
        None
    } else {
        corpus::builtin()?.into_iter().find(|it| it.id().as_str() == id)
    };
    Ok(builtin.map_or_else(|| corpus::load_file(name), Ok)?)
}

/// As [`one`]; or else the case that was recorded here under that id.
#[cfg(feature = "agent")]
pub fn recorded(name: &std::path::Path, store: &crate::store::Store) -> Result<Case> {
    let history = store.history()?;
    let id = CaseId::from(&*name.to_string_lossy());
    let latest =
        history.columns().filter_map(|(_, column)| column.cell(&id)).max_by_key(|cell| cell.latest);
    one(name).or_else(|error| {
        match latest.map(|cell| store.source(&id, &cell.revision)).transpose()?.flatten() {
            Some(source) if !name.is_file() => Ok(corpus::restore(&source)?),
            _ => Err(error),
        }
    })
}
