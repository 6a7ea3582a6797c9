//! Reads the reference results, which ship in the binary. `scripts/record-reference` records them.

use anyhow::Result;

use super::{files, overrides::ImportOverrides};
use crate::{
    corpus,
    model::{Case, Run},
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

fn has_result_of_revision(run: &Run, case: &Case) -> bool {
    run.results
        .iter()
        .any(|result| result.case == *case.id() && result.revision == *case.revision())
}
