//! Changes to the text of a source.

use std::ops::Range;

use super::cuts;
use crate::opencl_c::statements::{Syntax, TokenRange};

#[derive(Clone)]
pub struct Replacement {
    pub span: Range<usize>,
    pub text: Vec<u8>,
}

impl Replacement {
    pub fn of_tokens(syntax: &Syntax, tokens: TokenRange, text: impl Into<Vec<u8>>) -> Self {
        Self {
            span: syntax.span(tokens),
            text: text.into(),
        }
    }

    pub fn removal(span: Range<usize>) -> Self {
        Self {
            span,
            text: Vec::new(),
        }
    }
}

/// Replacements that are made together.
#[derive(Clone, Default)]
pub struct Edit(pub Vec<Replacement>);

impl Edit {
    /// Returns about how many bytes the source loses.
    pub fn saving(&self) -> usize {
        let removed: usize = self.0.iter().map(|part| part.span.len()).sum();
        let added: usize = self.0.iter().map(|part| part.text.len()).sum();
        removed.saturating_sub(added)
    }

    /// Returns the edited source. Of two replacements that overlap, the outer one is made.
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        let mut parts = Vec::from_iter(&self.0);
        parts.sort_by_key(|part| (part.span.start, usize::MAX - part.span.end));
        if parts.iter().all(|part| part.text.is_empty()) {
            let cut = Vec::from_iter(parts.iter().map(|part| part.span.clone()));
            return cuts::apply(source, &cut);
        }

        let mut edited = Vec::new();
        let mut position = 0;
        for part in parts {
            if part.span.start >= position {
                append(&mut edited, &source[position..part.span.start]);
                append(&mut edited, &part.text);
                position = part.span.end;
            }
        }
        append(&mut edited, &source[position..]);
        edited
    }
}

impl From<Replacement> for Edit {
    fn from(replacement: Replacement) -> Self {
        Self(vec![replacement])
    }
}

impl From<cuts::Cut> for Edit {
    fn from(cut: cuts::Cut) -> Self {
        Self(cut.into_iter().map(Replacement::removal).collect())
    }
}

/// Puts a space between two pieces that would otherwise melt into one token.
fn append(text: &mut Vec<u8>, piece: &[u8]) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_operator = |byte: &u8| b"+-*/&|<>=".contains(byte);
    if let (Some(last), Some(first)) = (text.last(), piece.first())
        && ((is_in_word(last) && is_in_word(first)) || (is_operator(last) && is_operator(first)))
    {
        text.push(b' ');
    }
    text.extend_from_slice(piece);
}
