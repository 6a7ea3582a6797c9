//! Reads the reference results, which ship in the binary. `scripts/record-reference` records them.

use anyhow::Result;

use super::{files, overrides::ImportOverrides};
use crate::{
    analysis::{History, explain::Knowledge},
    corpus,
    model::{Case, Run},
    store::Store,
};

const COMPRESSED_RUNS: &[u8] = include_bytes!("../../reference/history.jsonl.zst");

/// Returns the reference runs, each with the sources of those cases that have not been edited since.
pub fn runs() -> Result<Vec<Run>> {
    let builtin_cases = corpus::builtin_cases()?;
    let no_overrides = ImportOverrides::default();

    let mut runs = Vec::new();
    files::read_stream(COMPRESSED_RUNS, &no_overrides, &mut |mut run: Run| {
        run.reference = true;
        let unedited = builtin_cases
            .iter()
            .filter(|case| has_result_of_revision(&run, case));
        let sources = Vec::from_iter(unedited.map(|case| case.source.clone()));
        run.cases.extend(sources);
        runs.push(run);
        Ok(())
    })?;
    Ok(runs)
}

/// Returns the faults of the reference results, whether or not any database has them.
pub fn knowledge() -> Result<Knowledge> {
    let folder = tempfile::tempdir()?;
    let store = Store::open(&folder.path().join("reference.db"))?;
    store.ingest_all(runs()?.into_iter().map(anyhow::Ok))?;
    Ok(store.knowledge(History::clone(&*store.history()?))?)
}

fn has_result_of_revision(run: &Run, case: &Case) -> bool {
    run.results
        .iter()
        .any(|result| result.case == *case.id() && result.revision == *case.revision())
}
