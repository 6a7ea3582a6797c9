//! Defines the flags that give a command, and say what counts as its pass.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;

use crate::corpus::CommandCase;

#[derive(Args)]
pub struct ApplicationFlags {
    /// Fail unless some line of stdout or stderr matches this regular expression.
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern)]
    must_print: Option<String>,

    /// Fail if any line of stdout or stderr matches this regular expression.
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern)]
    must_not_print: Option<String>,

    /// Count a pass only if a kernel was launched.
    ///
    /// Some libraries build programs as they start, also when they go on to use their own code.
    #[arg(long)]
    must_launch: bool,

    /// Count a pass although an OpenCL call has failed, as calls do in a test of error handling.
    #[arg(long)]
    allow_errors: bool,

    /// The program and its arguments. No shell reads them.
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

fn parse_pattern(text: &str) -> Result<String, regex::Error> {
    regex::bytes::Regex::new(text)?;
    Ok(text.to_owned())
}

impl ApplicationFlags {
    /// Returns these flags and the command, as they would be typed again.
    pub fn as_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (flag, pattern) in [
            ("--must-print", &self.must_print),
            ("--must-not-print", &self.must_not_print),
        ] {
            words.extend(
                pattern
                    .iter()
                    .flat_map(|pattern| [flag.to_owned(), pattern.clone()]),
            );
        }
        words.extend(self.must_launch.then(|| "--must-launch".to_owned()));
        words.extend(self.allow_errors.then(|| "--allow-errors".to_owned()));
        words.push("--".to_owned());
        words.extend(self.command.clone());
        words
    }

    pub fn command_case(&self, id: &str) -> CommandCase {
        CommandCase {
            id: id.into(),
            words: self.command.clone(),
            folder: PathBuf::new(),
            env: BTreeMap::new(),
            timeout: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            must_print: self.must_print.clone(),
            must_not_print: self.must_not_print.clone(),
            allows_errors: self.allow_errors,
            must_launch: self.must_launch,
            junit_file: None,
        }
    }
}
