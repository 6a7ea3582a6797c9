//! Sources and outputs: written out, generated, in hex or in a file.

use regex::{Captures, Regex};
use serde::Deserialize;
use toml::Value;

use super::{At, Mistake, ensure, header::Free, toml_mistake};
use crate::{
    corpus::case_files::CaseFiles,
    model::{Bytes, limits},
    text::pattern,
};

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a string, or a table with `text`, `hex` or `file`"
)]
struct Piece {
    text: Option<String>,
    repeat: Option<u32>,
    from: Option<i32>,
    hex: Option<String>,
    file: Option<String>,
}

/// Expands all texts of one case, within one limit.
pub struct Texts<'a, 'b> {
    beside: &'a mut CaseFiles<'b>,
    room: usize,
}

impl<'a, 'b> Texts<'a, 'b> {
    pub fn new(beside: &'a mut CaseFiles<'b>) -> Self {
        Self {
            beside,
            room: limits::CASE_SOURCES,
        }
    }

    pub fn expand(&mut self, text: &Free) -> Result<Bytes, Mistake> {
        let pieces = text
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(text.get_ref()), Vec::as_slice);
        let mut joined = Vec::new();
        for piece in pieces {
            joined.extend(self.piece(piece).at(text.span())?);
        }
        Ok(Bytes(joined))
    }

    pub fn expand_each(&mut self, texts: &[Free]) -> Result<Vec<Bytes>, Mistake> {
        texts.iter().map(|text| self.expand(text)).collect()
    }

    fn piece(&mut self, piece: &Value) -> Result<Vec<u8>, String> {
        if let Some(text) = piece.as_str() {
            return Ok(text.into());
        }
        match Piece::deserialize(piece.clone()).map_err(|error| toml_mistake(&error).message)? {
            Piece {
                text: Some(text),
                repeat,
                from,
                hex: None,
                file: None,
            } => {
                let times = repeat.unwrap_or(1);
                // A number is at most ten digits and a sign, in place of at least three characters.
                self.take(
                    (text.len() + 8 * counter().find_iter(&text).count())
                        .max(1)
                        .saturating_mul(times as usize),
                )?;
                Ok((0..times)
                    .flat_map(|round| {
                        numbered(&text, i64::from(from.unwrap_or(0)) + i64::from(round))
                    })
                    .collect())
            }
            Piece {
                hex: Some(digits),
                text: None,
                file: None,
                repeat: None,
                from: None,
            } => hex::decode(digits.replace(char::is_whitespace, ""))
                .map_err(|error| format!("`hex` is not pairs of hex digits: {error}")),
            Piece {
                file: Some(name),
                text: None,
                hex: None,
                repeat: None,
                from: None,
            } => {
                let file = self.beside.file(&name)?;
                self.take(file.len())?;
                Ok(file.0)
            }
            _ => Err(
                "a text has one of `text`, `hex` and `file`; `repeat` and `from` go with `text`"
                    .to_owned(),
            ),
        }
    }

    fn take(&mut self, bytes: usize) -> Result<(), String> {
        ensure(
            bytes <= self.room,
            format!(
                "the case's texts grow past the limit of {}",
                limits::describe(limits::CASE_SOURCES)
            ),
        )?;
        self.room -= bytes;
        Ok(())
    }
}

/// `{i}`, `{i+1}`
fn counter() -> &'static Regex {
    pattern!(r"\{i([+-][0-9]{1,9})?\}")
}

fn numbered(text: &str, number: i64) -> Vec<u8> {
    let shift = |found: &Captures| {
        found
            .get(1)
            .map_or(0, |shift| shift.as_str().parse().expect("nine digits"))
    };
    counter()
        .replace_all(text, |found: &Captures| (number + shift(found)).to_string())
        .into_owned()
        .into_bytes()
}
