//! Splits OpenCL C into coloured pieces. The template escapes them, so no markup is made here.

use std::ops::Range;

use crate::{
    opencl_c::lexer::{self, Token, TokenKind},
    text::pattern,
};

#[derive(Debug, PartialEq)]
pub struct Piece {
    /// The CSS class that gives it a colour, if it has one.
    pub class: Option<&'static str>,
    pub text: String,
}

struct ColouredSpan {
    class: &'static str,
    span: Range<usize>,
}

/// Returns the pieces of each line. A comment over several lines is cut at their ends.
pub fn highlight(source: &str) -> Vec<Vec<Piece>> {
    let source = source.trim_end();
    let mut lines = vec![Vec::new()];
    let mut added_to = 0;
    for ColouredSpan { class, span } in coloured_spans(source) {
        add_text(&mut lines, None, &source[added_to..span.start]);
        added_to = span.end;
        add_text(&mut lines, Some(class), &source[span]);
    }
    add_text(&mut lines, None, &source[added_to..]);
    lines
}

fn add_text(lines: &mut Vec<Vec<Piece>>, class: Option<&'static str>, text: &str) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(Vec::new());
        }
        let text = part.trim_end_matches('\r').to_owned();
        if !text.is_empty() {
            let line = lines.last_mut().expect("there is a first line");
            line.push(Piece { class, text });
        }
    }
}

fn coloured_spans(source: &str) -> Vec<ColouredSpan> {
    let mut spans = Vec::new();
    for token in lexer::tokens(source.as_bytes()) {
        if token.is_directive() {
            spans.extend(spans_of_directive(&token));
        } else if let Some(class) = class_of(&token) {
            let span = token.span;
            spans.push(ColouredSpan { class, span });
        }
    }
    spans
}

/// The `#` and the keyword are one piece, and the rest of the line is coloured as code is.
fn spans_of_directive(directive: &Token) -> Vec<ColouredSpan> {
    let start = directive.span.start;
    let mut spans = Vec::new();
    let mut operand_start = 0;
    if let Some(keyword) = directive.directive_keyword().filter(Token::is_word) {
        operand_start = keyword.span.end;
        spans.push(ColouredSpan {
            class: "directive",
            span: start..start + operand_start,
        });
    }

    let offset = start + operand_start;
    for token in lexer::raw_tokens(&directive.text[operand_start..]) {
        if let Some(class) = class_of(&token) {
            let span = offset + token.span.start..offset + token.span.end;
            spans.push(ColouredSpan { class, span });
        }
    }
    spans
}

fn class_of(token: &Token) -> Option<&'static str> {
    match token.kind {
        TokenKind::Comment => Some("comment"),
        TokenKind::Quoted => Some("string"),
        TokenKind::Number => Some("literal"),
        TokenKind::Word => class_of_word(token.text),
        _ => None,
    }
}

fn class_of_word(word: &[u8]) -> Option<&'static str> {
    let keyword = pattern!(bytes r"(?x-u)^(?:
        (?:__)?(?:kernel|global|local|constant|private|generic|read_only|write_only|read_write)
        |__attribute__|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline
        |pipe|restrict|return|sizeof|static|struct|switch|typedef|union|volatile|while )$");
    let type_name = pattern!(bytes r"(?x-u)^(?:
        (?:u?(?:char|short|int|long)|float|double|half)(?:2|3|4|8|16)?
        |void|bool|signed|unsigned|atomic_(?:u?int|u?long|float|double|flag)|\w+_t )$");
    let constant = pattern!(bytes r"(?-u)^(?:true|false|NULL|CLK_\w+)$");

    if keyword.is_match(word) {
        Some("keyword")
    } else if type_name.is_match(word) {
        Some("type")
    } else if constant.is_match(word) {
        Some("literal")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn coloured(source: &str) -> String {
        let pieces = highlight(source).into_iter().flatten();
        pieces
            .filter_map(|piece| Some(format!("{}:{}", piece.class?, piece.text)))
            .join(" ")
    }

    #[test]
    fn words_are_coloured_only_when_whole() {
        assert_eq!(
            coloured("__kernel void interior(float4 x2) { x2 = 1.5e-3f; }"),
            "keyword:__kernel type:void type:float4 literal:1.5e-3f"
        );
    }

    #[test]
    fn strings_and_comments_hide_what_is_inside_them() {
        assert_eq!(
            coloured("#define A \"/* \\\" if\" /* int\r\nfor */ // 'é"),
            "directive:#define string:\"/* \\\" if\" comment:/* int comment:for */ comment:// 'é"
        );
    }

    #[test]
    fn no_text_is_lost() {
        let source = "é \"open\n\n\tint x; /* never closed\n<b>";
        let lines = highlight(source);
        let mut lines = lines
            .iter()
            .map(|line| line.iter().map(|piece| &piece.text).join(""));
        assert_eq!(lines.join("\n"), source);
    }
}
