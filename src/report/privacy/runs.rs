//! Scrubs a run document.

use itertools::Itertools;
use uuid::Uuid;

use super::{
    paths,
    scrubber::{CODE_PLACEHOLDERS, Scrubber},
};
use crate::{
    corpus,
    model::{CaseId, CaseResult, Mismatch, Outcome, Run, RunId},
};

const ANONYMOUS_MACHINE: &str = "anonymous";

/// Returns a run without its machine's name, its users' names and its private folders.
pub fn scrub_run(run: Run) -> Run {
    let sources = run.cases.iter().collect_vec();
    let scrubber = Scrubber::new(&[&run], &sources, &[]);
    scrubber.scrub_run(run)
}

impl Scrubber {
    /// Keeps the ids of the run's cases, since they tie its results to those of other runs.
    pub fn scrub_run(&self, run: Run) -> Run {
        let results = run.results.iter().map(|result| self.scrub_result(result));
        let cases = run.cases.iter().map(|source| self.scrub_source(source));
        Run {
            id: self.scrub_run_id(&run),
            machine: ANONYMOUS_MACHINE.into(),
            stack: self.scrub_value(&run.stack),
            results: results.collect(),
            agent: self.scrub_value(&run.agent),
            cases: cases.collect(),
            ..run
        }
    }

    /// Replaces an id that gives away a private name with its hash, so that two runs still differ.
    fn scrub_run_id(&self, run: &Run) -> RunId {
        let id = run.id.as_str();
        let host = run.machine.split('.').next().unwrap_or_default();
        let names_its_host = id.to_lowercase().contains(&host.to_lowercase());
        let is_private = names_its_host || self.scrub_text(id) != id;
        let is_uuid = Uuid::try_parse(id).is_ok();

        if is_private && !is_uuid {
            let hash = Uuid::new_v5(&Uuid::NAMESPACE_OID, id.as_bytes());
            hash.to_string().into()
        } else {
            run.id.clone()
        }
    }

    /// Keeps the id of a built-in case, which is public even if a host is named like a part of it.
    pub fn scrub_case_id(&self, id: &CaseId) -> CaseId {
        let scrubbed = self.scrub_names(id.as_str(), &CODE_PLACEHOLDERS);
        if scrubbed == id.as_str() || corpus::is_builtin_id(id) {
            return id.clone();
        }
        scrubbed.into()
    }

    fn scrub_result(&self, result: &CaseResult) -> CaseResult {
        let earlier_outcomes = result.attempts.iter().map(|attempt| &attempt.outcome);
        let expected_lines = earlier_outcomes
            .chain([&result.outcome])
            .filter_map(expected_stdout)
            .flat_map(str::lines);

        // The vendor needs the expected output, but not at the price of a user's name.
        let output_to_keep = expected_lines
            .filter(|line| !paths::shows_a_user(line))
            .chain([self.expected_output.as_str()])
            .join("\n");

        CaseResult {
            case: result.case.clone(),
            ..self.scrub_value_keeping(result, &output_to_keep)
        }
    }
}

fn expected_stdout(outcome: &Outcome) -> Option<&str> {
    match outcome.mismatch.as_ref()? {
        Mismatch::Stdout { expected, .. } => Some(expected),
        Mismatch::Values { .. } => None,
    }
}
