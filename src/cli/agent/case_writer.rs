//! Writes each smaller case of a reduction to one file, and shows the progress.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use itertools::Itertools;

use super::progress::progress_bar;
use crate::{
    agent::investigating::reduce::{self, ReduceListener},
    cli::{files, output},
    model::{Case, Plan},
    text,
};

pub struct CaseWriter<'a> {
    case: &'a Case,
    path: &'a Path,
    pub bar: ProgressBar,
    /// The case that was written last has this many lines of source.
    pub line_count: usize,
    /// These data files and headers were not there before the reduction.
    new_files: Vec<PathBuf>,
}

impl<'a> CaseWriter<'a> {
    /// Nothing is written before the first call of [`ReduceListener::improved`].
    pub fn new(case: &'a Case, path: &'a Path) -> Self {
        Self {
            case,
            path,
            bar: progress_bar("{elapsed:>4} {pos} tries, {prefix} left: {msg}"),
            line_count: 0,
            new_files: Vec::new(),
        }
    }

    /// Removes the files that were written for a larger case, and that this one does not need.
    fn remove_unused_files(&mut self, plan: &Plan) -> Result<()> {
        let names = plan
            .data_files()
            .into_keys()
            .chain(plan.build.includes.keys().cloned());
        let used = names
            .map(|name| self.path.with_file_name(name))
            .collect_vec();
        for path in self.new_files.extract_if(.., |path| !used.contains(path)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}

impl ReduceListener for CaseWriter<'_> {
    fn tried(&mut self, stage: &str) {
        self.bar.inc(1);
        self.bar.set_message(stage.to_owned());
    }

    fn improved(&mut self, plan: &Plan) -> Result<()> {
        let new_files = files::write_case(plan, self.case.info(), self.path)?;
        self.new_files.extend(new_files);
        self.remove_unused_files(plan)?;

        let line_count = reduce::count_source_lines(plan);
        let lines_left = text::count(line_count, "line");
        // Without a terminal there is no bar, so each step is printed instead.
        if self.bar.is_hidden() && line_count < self.line_count {
            output::note(&lines_left);
        }
        self.bar.set_prefix(lines_left);
        self.line_count = line_count;
        Ok(())
    }
}
