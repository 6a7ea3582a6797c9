//! A whole program as the work of a case, in place of a build and its steps.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::model::is_default;

/// The program's exit status decides the verdict, together with these patterns for its output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Application {
    pub program: Program,
    /// Some line of stdout or stderr must match this regular expression.
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_print: Option<String>,
    /// No line of stdout or stderr may match this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_not_print: Option<String>,
    /// The program provokes OpenCL errors on purpose, so one is no sign that it has given up on the driver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allows_errors: bool,
    /// Builds alone do not show that the program has used the driver.
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_launch: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Program {
    /// The source of the Plan's build is a C program for the host.
    C,
    Command(CommandLine),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandLine {
    /// The first word is the program. No shell reads them.
    pub words: Vec<String>,
    /// The command runs in this folder. It is empty for the working folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: PathBuf,
    /// This has a hash of each file and folder that the command depends on, by its path as written.
    pub file_hashes: BTreeMap<String, String>,
    /// The command writes the results of its tests to this file, as JUnit XML.
    #[serde(default, skip_serializing_if = "is_default")]
    pub junit_file: Option<PathBuf>,
}

impl Application {
    pub fn c_program() -> Self {
        Self {
            program: Program::C,
            must_print: None,
            must_not_print: None,
            allows_errors: true,
            must_launch: false,
        }
    }

    pub fn command_line(&self) -> Option<&CommandLine> {
        match &self.program {
            Program::C => None,
            Program::Command(command_line) => Some(command_line),
        }
    }
}

impl CommandLine {
    /// Returns the path that a word may name: all of it, or the value of `--option=value`.
    pub fn path_in(word: &str) -> &str {
        match word.split_once('=') {
            Some((option, value)) if option.starts_with('-') => value,
            _ => word,
        }
    }

    /// Returns the path of the JUnit XML from the working folder.
    pub fn junit_path(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.junit_file.as_ref()?))
    }

    /// Returns the form that a revision hashes. A file counts by its name and its contents, so
    /// that a checkout in another folder has the same revision.
    pub fn without_folders(&self) -> Self {
        let portable_name = |path: &str, hash: &str| {
            let name = Path::new(path).file_name().unwrap_or_default();
            format!("{}#{hash}", name.display())
        };

        let mut words = Vec::new();
        for word in &self.words {
            let path = Self::path_in(word);
            let option = &word[..word.len() - path.len()];
            words.push(match self.file_hashes.get(path) {
                Some(hash) => format!("{option}{}", portable_name(path, hash)),
                None => word.clone(),
            });
        }
        let file_hashes = self
            .file_hashes
            .iter()
            .map(|(path, hash)| (portable_name(path, hash), hash.clone()))
            .collect();
        Self {
            words,
            folder: PathBuf::new(),
            file_hashes,
            // The report changes the verdict, but its place does not.
            junit_file: self.junit_file.as_ref().map(|_| PathBuf::new()),
        }
    }
}
