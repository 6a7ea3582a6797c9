//! Splits a description into sections of keys and values.

use bstr::ByteSlice;

use crate::corpus::error::{Problem, unknown};

const SHARED_KEYS: &str =
    "name kernel_name dimensions global_size local_size global_offset expect_test_fail";
const TEST_KEYS: &str = "arg_in arg_out";
const CONFIG_KEYS: &str = "clc_version_min clc_version_max platform_regex device_regex \
    require_platform_extensions require_device_extensions need_image_support build_options \
    expect_build_fail program_source_file program_binary_file";

pub struct Entry {
    line: usize,
    pub key: String,
    pub value: String,
}

impl Entry {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.line, message)
    }
}

pub struct Section {
    line: usize,
    pub entries: Vec<Entry>,
}

impl Section {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(self.line, message)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    pub fn read<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Problem> {
        self.entry(key)
            .map(|entry| parse(&entry.value).map_err(|why| entry.problem(why)))
            .transpose()
    }
}

pub struct Description {
    pub config: Section,
    pub tests: Vec<Section>,
    /// What follows `[program source]`.
    pub embedded: Option<Vec<u8>>,
}

impl Description {
    pub fn read(text: &[u8], first_line: usize) -> Result<Self, Problem> {
        let (mut sections, mut embedded) = (Vec::<Section>::new(), None);
        let mut lines = (first_line..).zip(text.lines());
        while let Some((line, start)) = lines.next() {
            let mut whole = without_comment(start);
            while whole.ends_with('\\') {
                whole.pop();
                whole.extend(
                    lines
                        .next()
                        .map(|(_, next)| format!(" {}", without_comment(next))),
                );
            }
            let whole = whole.trim();
            match (whole.to_ascii_lowercase().as_str(), sections.len()) {
                ("", _) => {}
                ("[config]", 0) | ("[test]", 1..) => sections.push(Section {
                    line,
                    entries: Vec::new(),
                }),
                (_, 0) => return Err(Problem::new(line, "`[config]` must come first")),
                ("[program source]", _) => {
                    embedded = Some(bstr::join("\n", lines.by_ref().map(|(_, code)| code)));
                }
                (_, count) => {
                    let own = if count == 1 { CONFIG_KEYS } else { TEST_KEYS };
                    let entry = entry(whole, line, own).map_err(|why| Problem::new(line, why))?;
                    sections[count - 1].entries.push(entry);
                }
            }
        }
        if sections.is_empty() {
            return Err(Problem::new(first_line, "there is no `[config]`"));
        }
        Ok(Self {
            config: sections.remove(0),
            tests: sections,
            embedded,
        })
    }
}

fn without_comment(line: &[u8]) -> String {
    line.split_str("#")
        .next()
        .unwrap_or_default()
        .to_str_lossy()
        .trim()
        .to_owned()
}

fn entry(text: &str, line: usize, own_keys: &str) -> Result<Entry, String> {
    let (key, value) = text
        .split_once(':')
        .ok_or("expected `key: value`, or `[test]`")?;
    let key = key.trim().to_ascii_lowercase();
    let known = || {
        SHARED_KEYS
            .split_whitespace()
            .chain(own_keys.split_whitespace())
    };
    if !known().any(|known| known == key) {
        return Err(unknown("key", &key, known()));
    }
    Ok(Entry {
        line,
        key,
        value: value.trim().to_owned(),
    })
}
