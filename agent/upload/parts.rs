//! Cuts a run into documents that a server takes.

use crate::model::Run;

/// The most results in one document, which keeps it under the server's limit whatever the logs.
const DOCUMENT_RESULTS: usize = 16;

/// Documents that add up to the run. Only the last can be finished.
pub fn parts(run: &Run) -> impl Iterator<Item = Run> {
    let count = run.results.len().div_ceil(DOCUMENT_RESULTS).max(1);
    let header = Run { results: Vec::new(), cases: Vec::new(), ..run.clone() };
    (0..count).map(move |index| {
        let results: Vec<_> = run
            .results
            .iter()
            .skip(index * DOCUMENT_RESULTS)
            .take(DOCUMENT_RESULTS)
            .cloned()
            .collect();
        let cases =
            run.cases.iter().filter(|source| results.iter().any(|it| it.case == source.case));
        let (cases, finished) = (cases.cloned().collect(), run.finished && index + 1 == count);
        Run { results, cases, finished, ..header.clone() }
    })
}
