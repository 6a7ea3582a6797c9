//! Reads a source or an expected output, which is written out, generated, in hex or in a file.

use std::slice;

use regex::{Captures, Regex};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::native::key_error::{KeyError, Locate, describe_toml_error},
    },
    model::{Bytes, limits},
    text::pattern,
};

/// A string, a [`TextTable`], or a list of those, which are joined.
pub type TextValue = Spanned<Value>;

/// A number is at most ten digits and a sign, and takes the place of at least three characters.
const MAX_GROWTH_OF_COUNTER: usize = 8;

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a string, or a table with `text`, `hex` or `file`"
)]
struct TextTable {
    text: Option<String>,
    repeat: Option<u32>,
    from: Option<i32>,
    hex: Option<String>,
    file: Option<String>,
}

/// Expands all texts of one case, which share one size limit.
pub struct TextExpander<'a, 'reader> {
    files: &'a mut CaseFiles<'reader>,
    bytes_left: usize,
}

impl<'a, 'reader> TextExpander<'a, 'reader> {
    pub fn new(files: &'a mut CaseFiles<'reader>) -> Self {
        Self {
            files,
            bytes_left: limits::CASE_SOURCES,
        }
    }

    /// Lends the case's files, for the keys that read values from them.
    pub fn files(&mut self) -> &mut CaseFiles<'reader> {
        self.files
    }

    pub fn expand(&mut self, value: &TextValue) -> Result<Bytes, KeyError> {
        let pieces = match value.get_ref() {
            Value::Array(pieces) => pieces.as_slice(),
            piece => slice::from_ref(piece),
        };

        let mut joined = Vec::new();
        for piece in pieces {
            joined.extend(self.expand_piece(piece).at(value)?);
        }
        Ok(Bytes(joined))
    }

    pub fn expand_each(&mut self, values: &[TextValue]) -> Result<Vec<Bytes>, KeyError> {
        values.iter().map(|value| self.expand(value)).collect()
    }

    fn expand_piece(&mut self, piece: &Value) -> Result<Vec<u8>, String> {
        if let Some(text) = piece.as_str() {
            return Ok(text.into());
        }

        let table =
            TextTable::deserialize(piece.clone()).map_err(|error| describe_toml_error(&error))?;
        let has_repeat_keys = table.repeat.is_some() || table.from.is_some();
        match (table.text, table.hex, table.file) {
            (Some(template), None, None) => {
                let times = table.repeat.unwrap_or(1);
                self.generate(&template, times, table.from.unwrap_or(0))
            }
            (None, Some(digits), None) if !has_repeat_keys => decode_hex(&digits),
            (None, None, Some(name)) if !has_repeat_keys => self.read_file(&name),
            _ => Err("a text needs one of `text`, `hex` and `file`; \
                      `repeat` and `from` go only with `text`"
                .to_owned()),
        }
    }

    /// Repeats the template, with its counters counting up from `first_number`.
    fn generate(
        &mut self,
        template: &str,
        times: u32,
        first_number: i32,
    ) -> Result<Vec<u8>, String> {
        let counters = counter_pattern().find_iter(template).count();
        let max_size_of_round = template.len() + MAX_GROWTH_OF_COUNTER * counters;
        // A round of an empty template still takes time, so it counts as one byte.
        self.reserve(max_size_of_round.max(1).saturating_mul(times as usize))?;

        let mut text = Vec::new();
        for round in 0..times {
            let number = i64::from(first_number) + i64::from(round);
            text.extend_from_slice(fill_in_counters(template, number).as_bytes());
        }
        Ok(text)
    }

    fn read_file(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let Bytes(contents) = self.files.read_required(name)?;
        self.reserve(contents.len())?;
        Ok(contents)
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), String> {
        if bytes > self.bytes_left {
            let limit = limits::describe_size(limits::CASE_SOURCES);
            return Err(format!(
                "the case's texts grow past the limit of {limit}; \
                 lower a `repeat`, or name smaller files"
            ));
        }
        self.bytes_left -= bytes;
        Ok(())
    }
}

fn decode_hex(digits: &str) -> Result<Vec<u8>, String> {
    hex::decode(digits.replace(char::is_whitespace, ""))
        .map_err(|error| format!("`hex` is not pairs of hex digits, such as \"ef bb bf\": {error}"))
}

/// The pattern matches `{i}`, `{i+1}` and `{i-1}`, and captures what is added.
fn counter_pattern() -> &'static Regex {
    pattern!(r"\{i([+-][0-9]{1,9})?\}")
}

fn fill_in_counters(template: &str, number: i64) -> String {
    let value_of = |counter: &Captures| {
        let addend: i64 = match counter.get(1) {
            Some(addend) => addend.as_str().parse().expect("nine digits fit an i64"),
            None => 0,
        };
        (number + addend).to_string()
    };
    counter_pattern()
        .replace_all(template, value_of)
        .into_owned()
}
