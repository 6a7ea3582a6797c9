//! Reads the pages of the manual, and finds the examples in them.

use std::{fs, ops::Range, path::PathBuf};

use regex::Regex;

use crate::support::project_file;

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

/// A part of a page that the tests act on.
pub enum Block<'a> {
    /// A file that the reader is to save.
    File { name: &'a str, contents: &'a str },
    /// Shell commands. `drivers` is the fence's second word, `example` or `lab`.
    Commands { drivers: &'a str, script: &'a str },
    /// A table of invented results, as Markdown.
    History { table: &'a str },
    /// What is printed. `span` is its place in the page's text.
    Output { span: Range<usize> },
}

impl Page {
    pub fn all() -> Vec<Self> {
        let mut paths = vec![project_file("README.md"), project_file("ARCHITECTURE.md")];
        for entry in fs::read_dir(project_file("docs")).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "md") {
                paths.push(path);
            }
        }
        paths.into_iter().map(Self::read).collect()
    }

    pub fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        Self { path, text }
    }

    /// Returns the blocks that the tests act on, in the order of the page.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let fenced = r"^```(?<fence>[^\n]*)\n(?<body>(?s:.*?))^```$";
        let history = r"(?<table>^\|.*\| invented results \|\n(?:\|.*\n)+)";
        let pattern = Regex::new(&format!("(?m){fenced}|{history}")).unwrap();

        let mut blocks = Vec::new();
        for found in pattern.captures_iter(&self.text) {
            if let Some(table) = found.name("table") {
                let table = table.as_str();
                blocks.push(Block::History { table });
                continue;
            }

            let body = found.name("body").unwrap();
            let fence = found.name("fence").unwrap().as_str();
            match fence.split_once(' ') {
                None => {}
                Some(("text", "output")) => blocks.push(Block::Output { span: body.range() }),
                Some(("sh", drivers @ ("example" | "lab"))) => blocks.push(Block::Commands {
                    drivers,
                    script: body.as_str(),
                }),
                Some((_, name)) if name.contains('.') => blocks.push(Block::File {
                    name,
                    contents: body.as_str(),
                }),
                Some(_) => panic!("{}: unknown fence `{fence}`", self.location(body.start())),
            }
        }
        blocks
    }

    /// Returns `path:line` for a byte of the text.
    pub fn location(&self, offset: usize) -> String {
        let line = self.text[..offset].matches('\n').count() + 1;
        format!("{}:{line}", self.path.display())
    }
}
