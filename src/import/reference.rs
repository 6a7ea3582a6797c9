//! The results that ship with the product. `scripts/record-reference` records them.

use anyhow::Result;

use super::ImportOverrides;
use crate::{corpus, model::Run};

const PACKED: &[u8] = include_bytes!("../../reference/history.jsonl.gz");

/// Marked as reference results, with the sources of the cases that have not been edited since.
pub fn runs() -> Result<Vec<Run>> {
    let cases = corpus::builtin()?;
    let mut runs = Vec::new();
    super::read_stream(PACKED, &ImportOverrides::default(), &mut |run: Run| {
        let ran = cases.iter().filter(|case| {
            run.results
                .iter()
                .any(|it| it.case == *case.id() && it.revision == *case.revision())
        });
        runs.push(Run {
            reference: true,
            cases: ran.map(|case| case.source.clone()).collect(),
            ..run
        });
        Ok(())
    })?;
    Ok(runs)
}
