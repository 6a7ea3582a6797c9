//! One result with its logs, its run and its stack.

use crate::{
    model::{CaseId, CaseResult, Outcome, Run, RunNo},
    store::{Error, Result, Store},
};

pub struct FullResult {
    /// The run holds only this result. A bundle has it as a run document, ready to import.
    pub run: Run,
    pub run_no: RunNo,
}

impl FullResult {
    pub fn load(store: &Store, run_no: RunNo, case: &CaseId) -> Result<Self> {
        let summary = store.run_by_number(run_no)?;
        let result = store.result(run_no, case)?;
        let (Some(summary), Some(result)) = (summary, result) else {
            return Err(Error::Damaged);
        };

        let run = Run {
            results: vec![result],
            planned: None,
            finished: true,
            ..summary.into_document()
        };
        Ok(Self { run, run_no })
    }

    pub fn result(&self) -> &CaseResult {
        &self.run.results[0]
    }

    pub fn outcome(&self) -> &Outcome {
        &self.result().outcome
    }
}
