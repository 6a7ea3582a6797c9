//! Splits a description into sections of keys and values, and refuses unknown keys.

use bstr::ByteSlice;

use crate::corpus::{error::LineError, suggestions::unknown_name_message};

pub const CONFIG_SECTION: &str = "[config]";
const TEST_SECTION: &str = "[test]";
const SOURCE_SECTION: &str = "[program source]";

/// Both kinds of section take these keys.
const SHARED_KEYS: &[&str] = &[
    "name",
    "kernel_name",
    "dimensions",
    "global_size",
    "local_size",
    "global_offset",
    "expect_test_fail",
];
const CONFIG_KEYS: &[&str] = &[
    "clc_version_min",
    "clc_version_max",
    "platform_regex",
    "device_regex",
    "require_platform_extensions",
    "require_device_extensions",
    "need_image_support",
    "build_options",
    "expect_build_fail",
    "program_source_file",
    "program_binary_file",
];
const TEST_KEYS: &[&str] = &["arg_in", "arg_out"];

pub struct Description {
    pub config: Section,
    pub tests: Vec<Section>,
    /// This is the code that follows `[program source]`.
    pub program_source: Option<Vec<u8>>,
}

impl Description {
    /// Parses a description that starts on the line `first_line` of its file.
    pub fn parse(text: &[u8], first_line: usize) -> Result<Self, LineError> {
        let mut lines = (first_line..).zip(text.lines());

        let Some(heading) = next_statement(&mut lines) else {
            let message = "there is no `[config]`; start the description with that line";
            return Err(LineError::new(first_line, message));
        };
        if !heading.is(CONFIG_SECTION) {
            let message = "`[config]` must come first; move this line below it";
            return Err(LineError::new(heading.line, message));
        }

        let mut config = Section::new(heading.line);
        let mut tests = Vec::new();
        let mut program_source = None;
        while let Some(statement) = next_statement(&mut lines) {
            if statement.is(TEST_SECTION) {
                tests.push(Section::new(statement.line));
            } else if statement.is(SOURCE_SECTION) {
                let code_lines = lines.by_ref().map(|(_number, code)| code);
                program_source = Some(bstr::join("\n", code_lines));
            } else if let Some(test) = tests.last_mut() {
                test.entries.push(statement.to_entry(TEST_KEYS)?);
            } else {
                config.entries.push(statement.to_entry(CONFIG_KEYS)?);
            }
        }

        Ok(Self {
            config,
            tests,
            program_source,
        })
    }
}

/// The `[config]` or one `[test]`.
pub struct Section {
    line: usize,
    pub entries: Vec<Entry>,
}

impl Section {
    fn new(line: usize) -> Self {
        Self {
            line,
            entries: Vec::new(),
        }
    }

    /// Makes an error that names the first line of the section.
    pub fn error(&self, message: impl Into<String>) -> LineError {
        LineError::new(self.line, message)
    }

    /// Returns the last entry with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    /// Parses the value of a key if the section has it. An error names the line of the key.
    pub fn parse_value<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, LineError> {
        let Some(entry) = self.entry(key) else {
            return Ok(None);
        };
        let value = parse(&entry.value).map_err(|message| entry.error(message))?;
        Ok(Some(value))
    }
}

/// One `key: value` of a section.
pub struct Entry {
    line: usize,
    /// The key is in lower case.
    pub key: String,
    pub value: String,
}

impl Entry {
    pub fn error(&self, message: impl Into<String>) -> LineError {
        LineError::new(self.line, message)
    }
}

/// One line without its comment, joined to the following lines where it ends in a backslash.
struct Statement {
    line: usize,
    text: String,
}

impl Statement {
    fn is(&self, heading: &str) -> bool {
        self.text.eq_ignore_ascii_case(heading)
    }

    /// Reads `key: value`, where the key is a shared one or one of `section_keys`.
    fn to_entry(&self, section_keys: &[&str]) -> Result<Entry, LineError> {
        let Some((key, value)) = self.text.split_once(':') else {
            let message = "expected `key: value`, or `[test]`; \
                           to continue a value, end the line before in `\\`";
            return Err(LineError::new(self.line, message));
        };

        let key = key.trim().to_ascii_lowercase();
        let known_keys = SHARED_KEYS.iter().chain(section_keys).copied();
        if !known_keys.clone().any(|known| known == key) {
            let message = unknown_name_message("key", &key, known_keys);
            return Err(LineError::new(self.line, message));
        }

        Ok(Entry {
            line: self.line,
            key,
            value: value.trim().to_owned(),
        })
    }
}

/// Takes the next statement that is not empty from the numbered lines.
fn next_statement<'a>(lines: &mut impl Iterator<Item = (usize, &'a [u8])>) -> Option<Statement> {
    loop {
        let (line, first_part) = lines.next()?;
        let mut text = without_comment(first_part);
        while text.ends_with('\\') {
            text.pop();
            if let Some((_number, next_part)) = lines.next() {
                text.push(' ');
                text += &without_comment(next_part);
            }
        }

        let text = text.trim().to_owned();
        if !text.is_empty() {
            return Some(Statement { line, text });
        }
    }
}

fn without_comment(line: &[u8]) -> String {
    let before_comment = line.split_str("#").next().unwrap_or_default();
    before_comment.to_str_lossy().trim().to_owned()
}
