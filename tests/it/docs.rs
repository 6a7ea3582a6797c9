//! The manual agrees with the product.

use std::{fs, path::PathBuf};

use assert_cmd::Command;
use regex::Regex;

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(project_file("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all = docs.chain(["README.md", "ARCHITECTURE.md"].map(project_file));
    all.filter(|it| it.extension().is_some_and(|it| it == "md"))
        .map(|it| (it.clone(), fs::read_to_string(it).unwrap()))
        .collect()
}

fn blocks(text: &str, kind: &str) -> Vec<String> {
    let block = Regex::new(&format!("(?s)```{kind}\n(.*?)```")).unwrap();
    block
        .captures_iter(text)
        .map(|found| found[1].to_owned())
        .collect()
}

/// A page's blocks of that kind run in order, in one folder. A block whose fence has a file's
/// name is saved there first.
fn run_examples(kind: &str) {
    let binary = PathBuf::from(env!("CARGO_BIN_EXE_clmatrix")).with_file_name("");
    let scripts = pages()
        .into_iter()
        .map(|(page, text)| (blocks(&text, kind).concat(), page, text));
    let scripts: Vec<_> = scripts.filter(|(script, ..)| !script.is_empty()).collect();
    assert!(!scripts.is_empty());
    let named = Regex::new(r"(?s)```\w+ (\S+\.\w+)\n(.*?)```").unwrap();
    for (script, page, text) in scripts {
        let sandbox = Sandbox::new();
        sandbox.write("vendors/pocl.icd", POCL);
        for file in named.captures_iter(&text) {
            sandbox.write(&file[1], &file[2]);
        }
        let mut shell = Command::new("bash");
        shell
            .args(["-euxo", "pipefail", "-c", &script])
            .current_dir(sandbox.path(""));
        shell.env(
            "PATH",
            format!("{}:{}", binary.display(), std::env::var("PATH").unwrap()),
        );
        shell
            .env("CLMATRIX_DB", sandbox.db())
            .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
            .env("CLMATRIX_LAB", lab());
        shell
            .assert()
            .append_context("page", page.display().to_string())
            .success();
    }
}

#[test]
fn the_examples_run() {
    run_examples("sh example");
}

#[test]
#[ignore = "needs scripts/lab"]
fn the_examples_with_several_driver_versions_run() {
    run_examples("sh lab");
}

#[test]
fn every_link_and_every_flag_exists() {
    let (link, call) = (
        Regex::new(r"\]\(([^:)#]+)[)#]").unwrap(),
        Regex::new(r"(?m)(?:^|[ `(])clmatrix ([a-z]+)([^`#|)\n]*)").unwrap(),
    );
    let sandbox = Sandbox::new();
    let commands = sandbox.stdout(&["--help"]);
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            assert!(
                page.with_file_name(&found[1]).exists(),
                "{}: {}",
                page.display(),
                &found[1]
            );
        }
        for found in call
            .captures_iter(&text)
            .filter(|found| commands.contains(&format!("\n  {} ", &found[1])))
        {
            let action = found[2]
                .split_whitespace()
                .next()
                .filter(|it| ["create", "list", "exclude"].contains(it));
            let help = sandbox.stdout(
                &[&found[1]]
                    .into_iter()
                    .chain(action)
                    .chain(["--help"])
                    .collect::<Vec<_>>(),
            );
            for flag in found[2]
                .split_whitespace()
                .filter(|word| word.starts_with("--"))
            {
                assert_has(&help, flag.split('=').next().unwrap());
            }
        }
    }
}

#[test]
fn every_command_and_api_route_is_documented() {
    let read = |path| fs::read_to_string(project_file(path)).unwrap();
    let help = Sandbox::new().stdout(&["--help"]);
    for command in Regex::new(r"(?m)^  ([a-z]+) ")
        .unwrap()
        .captures_iter(&help)
        .filter(|it| &it[1] != "help")
    {
        assert_has(read("docs/commands.md"), &format!("| `{}", &command[1]));
    }
    for route in Regex::new(r#"route\("(/api/[^"]+)""#)
        .unwrap()
        .captures_iter(&read("server/routes.rs"))
    {
        assert_has(read("docs/api.md"), &route[1].replace('*', ""));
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
