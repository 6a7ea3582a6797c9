//! Takes host names, user names and private folders out of what is sent to others.

mod names;
mod paths;
mod sources;

use std::{cmp::Reverse, env};

use itertools::Itertools;
use names::{Name, Owner};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use uuid::Uuid;

use crate::{
    corpus,
    model::{CaseId, CaseResult, CaseSource, Mismatch, Outcome, Run, RunId},
    text::pattern,
};

pub const MACHINE: &str = "anonymous";

/// What stands in place of that which is taken out.
struct Blanks {
    folder: &'static str,
    host: &'static str,
    user: &'static str,
}

const IN_PROSE: Blanks = Blanks {
    folder: "<folder>",
    host: "<host>",
    user: "<user>",
};
/// These can be parts of file names.
const IN_CODE: Blanks = Blanks {
    folder: "folder",
    host: "host",
    user: "user",
};

/// The keys of JSON whose values are our own words or hashes.
const FIXED_KEYS: [&str; 6] = [
    "status",
    "phase",
    "kind",
    "lockup",
    "device_kind",
    "revision",
];

/// A run without its machine's name, its users' names and its private folders.
pub fn scrub(run: Run) -> Run {
    let sources = run.cases.iter().collect_vec();
    let scrubber = Scrubber::new(&[&run], &sources, &[]);
    scrubber.run(run)
}

/// Whether a scrubbed value named a private file or folder, which no other machine has.
pub fn was_a_private_path(value: &str) -> bool {
    value.starts_with(IN_PROSE.folder)
}

pub struct Scrubber {
    /// The longest first, so that none is left in part.
    names: Vec<Name>,
    /// What the case has to print. It only looks like a path, and the vendor needs it.
    pub expected_output: String,
}

impl Scrubber {
    /// It knows the runs' machines and these others, the user who runs this program, and those
    /// whose home folders the runs and sources show.
    pub fn new(runs: &[&Run], sources: &[&CaseSource], other_machines: &[&str]) -> Self {
        let mut users = Vec::from_iter(["USER", "USERNAME"].iter().flat_map(env::var));
        let mut note_users = |text: &str| users.extend(paths::users(text).map(str::to_owned));
        for run in runs {
            let mut json = serde_json::json!([run.stack, run.results]);
            each_text(&mut json, &mut |text| note_users(text));
        }
        for source in sources {
            source.files.keys().for_each(|path| note_users(path));
            for text in source.files.values().chain([&source.text]) {
                note_users(&String::from_utf8_lossy(text));
            }
        }
        let machines = runs
            .iter()
            .map(|run| run.machine.as_str())
            .chain(other_machines.iter().copied());
        let hosts = machines
            .flat_map(names::of_machine)
            .map(|name| (name, Owner::Host));
        let all = hosts
            .chain(users.iter().map(|name| (name.as_str(), Owner::User)))
            .unique();
        let stacks = runs.iter().map(|run| &run.stack).collect_vec();
        let names = all
            .sorted_by_key(|(name, _)| Reverse(name.len()))
            .filter_map(|(name, owner)| Name::new(name, owner, &stacks));
        Self {
            names: names.collect(),
            expected_output: String::new(),
        }
    }

    pub fn text(&self, text: &str) -> String {
        self.without_any(text, &IN_PROSE, &self.expected_output)
    }

    fn without_any(&self, text: &str, blanks: &Blanks, expected_output: &str) -> String {
        self.without_names(&paths::scrub(text, blanks.folder, expected_output), blanks)
    }

    fn without_names(&self, text: &str, blanks: &Blanks) -> String {
        // A relative path can lead through a home folder too.
        let home = pattern!(r"(?i)(\.\.[/\\]+(?:home|users)[/\\]+)[\w.-]+");
        let mut text = home
            .replace_all(text, format!("${{1}}{}", blanks.user))
            .into_owned();
        for name in &self.names {
            let blank = match name.owner {
                Owner::Host => blanks.host,
                Owner::User => blanks.user,
            };
            text = name.replace(&text, blank).into_owned();
        }
        text
    }

    /// Goes over every string of a value by way of its JSON, so that no new field is forgotten.
    fn value<T: Serialize + DeserializeOwned>(&self, value: &T) -> T {
        self.value_expecting(value, &self.expected_output)
    }

    fn value_expecting<T: Serialize + DeserializeOwned>(&self, value: &T, output: &str) -> T {
        let through_json = |change: &dyn Fn(&str) -> String| {
            let mut json = serde_json::to_value(value)?;
            each_text(&mut json, &mut |text| *text = change(text));
            serde_json::from_value(json)
        };
        // A host may have the name of a variant of some enum, but no variant looks like a path.
        through_json(&|text| self.without_any(text, &IN_PROSE, output))
            .or_else(|_| through_json(&|text| paths::scrub(text, IN_PROSE.folder, output)))
            .expect("only free text has changed")
    }

    /// The ids of its cases stay, since they tie its results to those of other runs.
    pub fn run(&self, run: Run) -> Run {
        Run {
            id: self.run_id(&run),
            machine: MACHINE.into(),
            stack: self.value(&run.stack),
            results: run
                .results
                .iter()
                .map(|result| self.result(result))
                .collect(),
            agent: self.value(&run.agent),
            cases: run.cases.iter().map(|source| self.source(source)).collect(),
            ..run
        }
    }

    /// One that tells of its machine gives way to a hash, so that two runs still differ.
    fn run_id(&self, run: &Run) -> RunId {
        let id = run.id.as_str();
        let own_name = run
            .machine
            .split('.')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let is_telling = id.to_lowercase().contains(&own_name) || self.text(id) != id;
        if is_telling && Uuid::try_parse(id).is_err() {
            return Uuid::new_v5(&Uuid::NAMESPACE_OID, id.as_bytes())
                .to_string()
                .into();
        }
        run.id.clone()
    }

    pub fn case_id(&self, id: &CaseId) -> CaseId {
        let scrubbed = self.without_names(id.as_str(), &IN_CODE);
        if scrubbed == id.as_str() || corpus::builtin_source(id).is_some() {
            return id.clone();
        }
        scrubbed.into()
    }

    fn result(&self, result: &CaseResult) -> CaseResult {
        let outcomes = result
            .attempts
            .iter()
            .map(|it| &it.outcome)
            .chain([&result.outcome]);
        let expected_lines = outcomes.filter_map(expected_output).flat_map(str::lines);
        let harmless = expected_lines.filter(|line| paths::users(line).next().is_none());
        let output = harmless.chain([self.expected_output.as_str()]).join("\n");
        CaseResult {
            case: result.case.clone(),
            ..self.value_expecting(result, &output)
        }
    }
}

fn expected_output(outcome: &Outcome) -> Option<&str> {
    match outcome.mismatch.as_ref()? {
        Mismatch::Stdout { expected, .. } => Some(expected),
        Mismatch::Values { .. } => None,
    }
}

/// Visits the strings of a JSON value, and those keys that are data and not the names of fields.
fn each_text(json: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match json {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Value::Object(fields) => {
            for (mut key, mut value) in std::mem::take(fields) {
                if !FIXED_KEYS.contains(&key.as_str()) {
                    each_text(&mut value, visit);
                }
                if !key
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
                {
                    visit(&mut key);
                }
                fields.insert(key, value);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

#[cfg(test)]
mod tests;
