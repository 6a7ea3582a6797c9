//! All that is known of one case failing on one stack.

use super::privacy;
use crate::{
    analysis::{Cell, Column, Fault, History, Lineage, doubt::Doubt},
    corpus,
    model::{Case, CaseId, CaseResult, CaseSource, Outcome, Run, RunNo, Workaround},
    store::{Error, Result, Store},
};

/// One result, in a document with its run's stack.
pub struct Witness(pub Run);

impl Witness {
    fn load(store: &Store, run: RunNo, case: &CaseId, private: bool) -> Result<Self> {
        let (summary, result) =
            store.run(run)?.zip(store.result(run, case)?).ok_or(Error::Damaged)?;
        let run =
            Run { results: vec![result], planned: None, finished: true, ..summary.into_document() };
        Ok(Self(if private { run } else { privacy::scrub(run) }))
    }

    pub fn result(&self) -> &CaseResult {
        &self.0.results[0]
    }

    pub fn outcome(&self) -> &Outcome {
        &self.result().outcome
    }
}

pub struct Dossier<'a> {
    pub history: &'a History,
    pub lineage: &'a Lineage,
    pub column: &'a Column,
    pub cell: &'a Cell,
    /// A flaky case has none.
    pub fault: Option<&'a Fault>,
    pub bad: Witness,
    pub good: Option<Witness>,
    /// Another harness's results come without it.
    pub source: Option<CaseSource>,
    pub workarounds: Vec<Workaround>,
}

impl<'a> Dossier<'a> {
    /// From the last failure there. `private` keeps host names, user names and home folders.
    pub fn gather(
        store: &Store,
        history: &'a History,
        (lineage, column): (&'a Lineage, &'a Column),
        case: &CaseId,
        private: bool,
    ) -> Result<Self> {
        let failed = column.revisions(case).find_map(|cell| Some((cell, cell.last_failure?)));
        let (cell, failure) = failed.ok_or_else(|| {
            Error::Invalid(format!(
                "{case} has not failed on {}, so there is nothing to report",
                column.driver()
            ))
        })?;
        let fault = lineage.fault_at(case, &cell.revision, column.no);
        let last_pass = fault.and_then(|fault| fault.last_good.as_ref()?.cell().last_pass);
        Ok(Self {
            history,
            lineage,
            column,
            cell,
            fault,
            bad: Witness::load(store, failure.run, case, private)?,
            good: last_pass
                .map(|pass| Witness::load(store, pass.run, case, private))
                .transpose()?,
            source: corpus::or_builtin(store.source(case, &cell.revision)?, case, &cell.revision),
            workarounds: store
                .workarounds(case, &cell.revision)?
                .remove(&column.no)
                .unwrap_or_default(),
        })
    }

    /// Only if the stored files make the very Plan that was run.
    pub fn case(&self) -> Option<Case> {
        corpus::restore(self.source.as_ref()?)
            .ok()
            .filter(|case| *case.revision() == self.cell.revision)
    }

    /// What to settle before a vendor is told.
    pub fn doubt(&self) -> Option<Doubt> {
        let case = self.case()?;
        Doubt::of(self.history, &case, self.bad.outcome(), corpus::is_builtin(&case))
    }

    /// The newest verdict on this revision in each other lineage.
    pub fn elsewhere(&self) -> impl Iterator<Item = (&'a Lineage, &'a Column, &'a Cell)> {
        let (own, cell) = (self.lineage.no(), self.cell);
        self.history.newest_verdicts(&cell.case, &cell.revision).filter(move |it| it.0.no() != own)
    }
}
