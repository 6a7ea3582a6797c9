//! Checks that what the manual names exists, and that what exists is named.

use std::fs;

use regex::Regex;

use super::page::Page;
use crate::support::{Sandbox, assert_has, project_file};

/// These words after a command select a subcommand, which has flags of its own.
const SUBCOMMANDS: [&str; 3] = ["create", "list", "exclude"];

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\((?<file>[^:)#]*)(#(?<anchor>[^)]+))?\)").unwrap();
    for page in Page::all() {
        for found in link.captures_iter(&page.text) {
            let location = page.location(found.get(0).unwrap().start());
            let target = match &found["file"] {
                "" => page.path.clone(),
                file => page.path.with_file_name(file),
            };
            assert!(target.exists(), "{location}: no file {}", &found["file"]);

            if let Some(anchor) = found.name("anchor") {
                let anchor = anchor.as_str().to_owned();
                let headings = anchors(&Page::read(target));
                assert!(headings.contains(&anchor), "{location}: no #{anchor}");
            }
        }
    }
}

/// Returns the anchors that GitHub gives the page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let heading = Regex::new(r"(?m)^#+ (?<title>.+)").unwrap();
    let punctuation = Regex::new(r"[^\w -]").unwrap();
    heading
        .captures_iter(&page.text)
        .map(|found| {
            let words = punctuation.replace_all(&found["title"], "");
            words.to_lowercase().replace(' ', "-")
        })
        .collect()
}

#[test]
fn every_flag_exists() {
    let call =
        Regex::new(r"(?m)(?:^|[ `(])clmatrix (?<command>[a-z]+)(?<rest>[^`#|)\n]*)").unwrap();
    let sandbox = Sandbox::new();
    let commands = commands();
    for page in Page::all() {
        for found in call.captures_iter(&page.text) {
            // Prose such as "clmatrix runs a corpus" matches too, but has no flags.
            if !commands.contains(&found["command"].to_owned()) {
                continue;
            }

            let words: Vec<&str> = found["rest"].split_whitespace().collect();
            let mut arguments = vec![&found["command"]];
            if let Some(first) = words.first()
                && SUBCOMMANDS.contains(first)
            {
                arguments.push(first);
            }
            arguments.push("--help");

            let help = sandbox.stdout(&arguments);
            for flag in words.iter().filter(|word| word.starts_with("--")) {
                assert_has(&help, flag.split('=').next().unwrap());
            }
        }
    }
}

/// Returns the commands that `--help` lists.
fn commands() -> Vec<String> {
    let help = Sandbox::new().stdout(&["--help"]);
    let entry = Regex::new(r"(?m)^  (?<command>[a-z]+) ").unwrap();
    entry
        .captures_iter(&help)
        .map(|found| found["command"].to_owned())
        .filter(|command| command != "help")
        .collect()
}

#[test]
fn every_command_and_api_route_is_documented() {
    let read = |path| fs::read_to_string(project_file(path)).unwrap();

    let commands_page = read("docs/commands.md");
    for command in commands() {
        assert_has(&commands_page, &format!("| `{command}"));
    }

    let api_page = read("docs/api.md");
    let route = Regex::new(r#"route\(\s*"(?<path>/api/[^"]+)""#).unwrap();
    for found in route.captures_iter(&read("server/routes.rs")) {
        assert_has(&api_page, &found["path"].replace('*', ""));
    }
}

#[test]
fn completions_and_the_man_page_name_the_commands() {
    for arguments in [
        &["completions", "bash"][..],
        &["completions", "zsh"],
        &["man"],
    ] {
        assert_has(Sandbox::new().stdout(arguments), "regressions");
    }
}
