//! Imports point the way that `ARCHITECTURE.md` says.

use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::project_file;

/// A module may use those of later rows, and no other of its own.
const LAYERS: [&[&str]; 7] = [
    &["src/cli"],
    &["agent", "server"],
    &["src/report", "src/import"],
    &["src/store", "src/corpus"],
    &["src/analysis"],
    &["src/model"],
    &["src/text.rs"],
];

/// The first name of each path from `crate`.
fn modules_used(text: &str) -> Vec<String> {
    let paths = Regex::new(r"crate::(?:\{([^;]*)\};|(\w+))").unwrap();
    let nested = Regex::new(r"::(\{[^{}]*\}|\w+)").unwrap();
    let mut names = Vec::new();
    for found in paths.captures_iter(text) {
        let mut list = found.extract::<1>().1[0].to_owned();
        while nested.is_match(&list) {
            list = nested.replace_all(&list, "").into_owned();
        }
        names.extend(list.split(',').map(|name| name.trim().to_owned()));
    }
    names
}

#[test]
fn no_module_uses_one_above_or_beside_it() {
    assert_eq!(
        modules_used("use crate::{a::{b::{c}, d}, e::f}; crate::g::h"),
        ["a", "e", "g"]
    );
    for (row, folders) in LAYERS.iter().enumerate() {
        for folder in *folders {
            let barred = LAYERS[..=row]
                .concat()
                .into_iter()
                .filter(|it| it != folder);
            let barred: Vec<_> = barred.map(|it| it.trim_start_matches("src/")).collect();
            let files = WalkDir::new(project_file(folder))
                .into_iter()
                .map(Result::unwrap);
            for file in files.filter(|it| it.file_type().is_file()) {
                let text = fs::read_to_string(file.path()).unwrap();
                let wrong = modules_used(&text)
                    .into_iter()
                    .find(|it| barred.contains(&it.as_str()));
                assert_eq!(wrong, None, "in {}", file.path().display());
            }
        }
    }
}
