//! Reads the file of expected results that the CTS's own CI keeps, `ci/pocl/golden.json`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::{arguments, program};
use crate::{
    import::tool_results::{self, TestResult, ToolResults},
    model::{Outcome, Status},
};

type Tests = BTreeMap<String, Status>;

#[derive(Deserialize)]
#[serde(untagged)]
enum Suite {
    ByArguments(BTreeMap<String, Tests>),
    /// The first files of this kind have no level for the arguments.
    Plain(Tests),
}

pub fn is_golden_file(json: &str) -> bool {
    read_tests(json).is_ok_and(|tests| !tests.is_empty())
}

pub fn read(json: &str) -> Result<ToolResults> {
    Ok(ToolResults {
        tool: "cts",
        tests: tool_results::without_repeats(read_tests(json)?)?,
        ..ToolResults::default()
    })
}

fn read_tests(json: &str) -> Result<Vec<TestResult>> {
    let suites: BTreeMap<String, Suite> = serde_json::from_str(json)?;
    let mut tests = Vec::new();
    for (command, suite) in suites {
        let suite_name = program::suite_name(&command);
        let by_arguments = match suite {
            Suite::ByArguments(by_arguments) => by_arguments,
            Suite::Plain(results) => BTreeMap::from([(String::new(), results)]),
        };
        for (args, results) in by_arguments {
            let id_suffix = arguments::id_suffix(&args, |word| results.contains_key(word));
            tests.extend(results.into_iter().map(|(name, status)| TestResult {
                name: format!("{suite_name}/{name}{id_suffix}"),
                outcome: Outcome::from_status(status),
            }));
        }
    }
    Ok(tests)
}
