//! Selects the runs and results that an export holds.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::{
    analysis::queries::matrix::{Matrix, MatrixFilter},
    model::{Run, StackNo},
    report::privacy,
    store::{RunSummary, Store},
};

/// A request for an export, in any format.
pub struct Export<'a> {
    pub store: &'a Store,
    /// The export has the stacks and the cases of this matrix.
    pub matrix: &'a Matrix<'a>,
    /// The matrix was made with this filter. It may keep only one machine's runs of a stack.
    pub filter: &'a MatrixFilter,
    /// The export has every run instead, even the excluded ones, which the matrix does not show.
    pub with_excluded: bool,
    /// The export leaves out host names, user names, home folders and what people have written.
    pub anonymous: bool,
    /// Run documents carry the sources of their cases.
    pub with_sources: bool,
}

impl Export<'_> {
    /// Calls `on_run` with each selected run and the number of its stack, oldest first.
    pub(super) fn for_each_run(
        &self,
        mut on_run: impl FnMut(StackNo, Run) -> Result<()>,
    ) -> Result<()> {
        let columns = self.matrix.columns();
        let last_seen_by_stack: HashMap<_, _> = columns
            .map(|stack| (stack.column.no, stack.column.last_seen))
            .collect();
        let cases: HashSet<_> = self.matrix.rows.iter().map(|row| row.case).collect();

        let is_in_matrix = |run: &RunSummary| match last_seen_by_stack.get(&run.stack_no) {
            Some(last_seen) => {
                run.excluded.is_none()
                    && run.dated() <= *last_seen
                    && self.filter.keeps_machine(&run.machine)
            }
            None => false,
        };
        let is_selected = |run: &RunSummary| self.with_excluded || is_in_matrix(run);

        self.store
            .for_each_run(self.with_sources, is_selected, |stack, mut run| {
                if !self.with_excluded {
                    run.results.retain(|result| cases.contains(&result.case));
                    run.cases.retain(|source| cases.contains(&source.case));
                }
                if self.anonymous {
                    run = anonymise(run);
                }
                on_run(stack, run)
            })
    }
}

fn anonymise(run: Run) -> Run {
    let mut run = privacy::scrub_run(run);
    if let Some(reason) = &mut run.excluded {
        *reason = "the reason is left out".into();
    }
    run
}
