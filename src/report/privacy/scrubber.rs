//! Learns the private names that runs and sources show, and replaces them in any text.

use std::{cmp::Reverse, env};

use itertools::Itertools;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    json,
    names::{self, NameKind, PrivateName},
    paths,
};
use crate::{
    corpus,
    model::{CaseSource, Run},
    text::pattern,
};

/// The words that stand in place of what is scrubbed.
pub struct Placeholders {
    pub folder: &'static str,
    host: &'static str,
    user: &'static str,
}

const PROSE_PLACEHOLDERS: Placeholders = Placeholders {
    folder: "<folder>",
    host: "<host>",
    user: "<user>",
};

/// These have no brackets, because they can become parts of file names.
pub const CODE_PLACEHOLDERS: Placeholders = Placeholders {
    folder: "folder",
    host: "host",
    user: "user",
};

/// Returns whether a scrubbed value named a private file or folder, which no other machine has.
pub fn was_a_private_path(value: &str) -> bool {
    value.starts_with(PROSE_PLACEHOLDERS.folder)
}

pub struct Scrubber {
    /// The longest name comes first, so that a shorter one cannot leave a part of it behind.
    names: Vec<PrivateName>,
    /// The case has to print this. What looks like a path in it stays, since the vendor needs it.
    pub expected_output: String,
}

impl Scrubber {
    /// Makes a scrubber for the runs' machines, for `other_machines`, for the user who runs this
    /// program, and for the users whose home folders the runs and the sources show.
    pub fn new(runs: &[&Run], sources: &[&CaseSource], other_machines: &[&str]) -> Self {
        let run_machines = runs.iter().map(|run| run.machine.as_str());
        let hosts = run_machines
            .chain(other_machines.iter().copied())
            .flat_map(names::host_names)
            .map(|name| (name, NameKind::Host));

        let user_names = find_user_names(runs, sources);
        let users = user_names
            .iter()
            .map(|name| (name.as_str(), NameKind::User));

        let stacks = runs.iter().map(|run| &run.stack).collect_vec();
        let names = hosts
            .chain(users)
            .unique()
            .sorted_by_key(|(name, _)| Reverse(name.len()))
            .filter_map(|(name, kind)| PrivateName::new(name, kind, &stacks))
            .collect();
        Self {
            names,
            expected_output: String::new(),
        }
    }

    /// Scrubs prose, such as a message or a log.
    pub fn scrub_text(&self, text: &str) -> String {
        self.scrub_paths_and_names(text, &PROSE_PLACEHOLDERS, &self.expected_output)
    }

    pub(super) fn scrub_paths_and_names(
        &self,
        text: &str,
        placeholders: &Placeholders,
        expected_output: &str,
    ) -> String {
        let without_folders = paths::scrub(text, placeholders.folder, expected_output);
        self.scrub_names(&without_folders, placeholders)
    }

    pub(super) fn scrub_names(&self, text: &str, placeholders: &Placeholders) -> String {
        // A relative path can lead through a home folder too.
        let relative_home = pattern!(r"(?i)(?<homes>\.\.[/\\]+(?:home|users)[/\\]+)[\w.-]+");
        let replacement = format!("${{homes}}{}", placeholders.user);
        let mut text = relative_home.replace_all(text, replacement).into_owned();

        for name in &self.names {
            let placeholder = match name.kind {
                NameKind::Host => placeholders.host,
                NameKind::User => placeholders.user,
            };
            text = name.replace_in(&text, placeholder).into_owned();
        }
        text
    }

    /// Scrubs every text in a value.
    pub(super) fn scrub_value<T: Serialize + DeserializeOwned>(&self, value: &T) -> T {
        self.scrub_value_keeping(value, &self.expected_output)
    }

    /// Scrubs every text in a value, but keeps the paths that are part of `expected_output`.
    pub(super) fn scrub_value_keeping<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        expected_output: &str,
    ) -> T {
        let scrub_all =
            |text: &str| self.scrub_paths_and_names(text, &PROSE_PLACEHOLDERS, expected_output);
        if let Ok(scrubbed) = json::map_texts(value, &scrub_all) {
            return scrubbed;
        }

        // A host may have the name of an enum's variant, but no variant looks like a path.
        let scrub_paths =
            |text: &str| paths::scrub(text, PROSE_PLACEHOLDERS.folder, expected_output);
        json::map_texts(value, &scrub_paths).expect("only free text has changed")
    }
}

fn find_user_names(runs: &[&Run], sources: &[&CaseSource]) -> Vec<String> {
    let mut users = Vec::new();
    for variable in ["USER", "USERNAME"] {
        if let Ok(current_user) = env::var(variable) {
            users.push(current_user);
        }
    }

    let mut add_users_in = |text: &str| users.extend(paths::users_in(text).map(str::to_owned));
    for run in runs {
        let mut run_json = serde_json::json!([run.stack, run.results]);
        json::for_each_text(&mut run_json, &mut |text| add_users_in(text));
    }
    for source in sources {
        for path in source.files.keys() {
            add_users_in(path);
        }
        add_users_in(&String::from_utf8_lossy(&source.text));

        // Megabytes of numbers hold short names by chance, which would then go from all texts.
        let data_paths = corpus::data_file_paths(source);
        for (path, text) in &source.files {
            if !data_paths.contains(path) {
                add_users_in(&String::from_utf8_lossy(text));
            }
        }
    }
    users
}
