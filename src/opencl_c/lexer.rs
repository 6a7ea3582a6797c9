//! Splits OpenCL C into the tokens that a preprocessor sees (C99 6.4).
//!
//! Any bytes will do, since a case may hold a broken source on purpose.

use std::{iter::Peekable, ops::Range};

use bstr::ByteSlice;
use logos::{Lexer, Logos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(utf8 = false)]
// A backslash joins two lines. Compilers allow spaces after it.
#[logos(subpattern joined_line = r"\\[ \t]*\r?\n")]
#[logos(subpattern letter = r"[A-Za-z_$]|[^\x00-\x7f\u{a0}\u{feff}]")]
#[logos(subpattern in_string = r#"(?&joined_line)|(?-u:\\[^\n]|[^"\\\n])"#)]
#[logos(subpattern in_character = r"(?&joined_line)|(?-u:\\[^\n]|[^'\\\n])")]
#[logos(skip r"([ \t\r\f\v\u{a0}\u{feff}]|(?&joined_line))+")]
pub enum TokenKind {
    #[regex(r"//((?&joined_line)|(?-u:[^\n]))*", allow_greedy = true)]
    #[token("/*", take_rest_of_comment)]
    Comment,

    /// A name or a keyword.
    #[regex(r"(?&letter)((?&letter)|[0-9])*")]
    Word,

    #[regex(r"\.?[0-9]([eEpP][+-]|[0-9A-Za-z_.])*")]
    Number,

    /// A string or a character, with its quotes.
    #[regex(r#""(?&in_string)*""#)]
    #[regex(r"'(?&in_character)*'")]
    Quoted,

    /// A quote that is not closed takes the rest of its line, as in `#error it's too old`.
    #[regex(r#""(?&in_string)*"#)]
    #[regex(r"'(?&in_character)*")]
    UnclosedQuote,

    #[regex(r"[\[\](){}.,;:?~#]|[-+*/%&|^=!<>]=?")]
    #[regex(r"\+\+|--|->|&&|\|\||<<=?|>>=?|\.\.\.|##|%:")]
    Punctuation,

    /// Only [`raw_tokens`] gives these.
    #[token("\n")]
    LineEnd,

    /// A whole preprocessor line, from its `#` on. Only [`tokens`] gives these.
    Directive,

    /// Bytes that start no token of C, such as `@`.
    Other,
}

/// A comment that is never closed runs to the end of the source.
fn take_rest_of_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    match rest.find("*/") {
        Some(close) => lexer.bump(close + "*/".len()),
        None => lexer.bump(rest.len()),
    }
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
    pub span: Range<usize>,
    /// Whether it stands inside an `#if`. [`raw_tokens`] leaves this false.
    pub is_conditional: bool,
}

impl<'a> Token<'a> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn is_comment(&self) -> bool {
        self.kind == TokenKind::Comment
    }

    pub fn is_directive(&self) -> bool {
        self.kind == TokenKind::Directive
    }

    /// Returns what follows the `#` of a directive, such as `include`.
    pub fn directive_keyword(&self) -> Option<Token<'a>> {
        if !self.is_directive() {
            return None;
        }
        raw_tokens(self.text)
            .skip(1)
            .find(|token| !token.is_comment())
    }
}

/// Splits a source into tokens and comments, with each preprocessor line as one token.
pub fn tokens(source: &[u8]) -> impl Iterator<Item = Token<'_>> {
    Tokens {
        source,
        raw_tokens: raw_tokens(source).peekable(),
        is_at_line_start: true,
        open_conditions: 0,
    }
}

/// Splits a source into tokens, comments and line ends, inside preprocessor lines too.
pub fn raw_tokens(source: &[u8]) -> impl Iterator<Item = Token<'_>> {
    TokenKind::lexer(source)
        .spanned()
        .map(|(kind, span)| Token {
            kind: kind.unwrap_or(TokenKind::Other),
            text: &source[span.clone()],
            span,
            is_conditional: false,
        })
}

struct Tokens<'a, RawTokens: Iterator> {
    source: &'a [u8],
    raw_tokens: Peekable<RawTokens>,
    /// Whether nothing but comments has come since the last line end.
    is_at_line_start: bool,
    open_conditions: usize,
}

impl<'a, RawTokens: Iterator<Item = Token<'a>>> Tokens<'a, RawTokens> {
    fn take_directive(&mut self, hash: Token<'a>) -> Token<'a> {
        let mut span = hash.span;
        while let Some(token) = self
            .raw_tokens
            .next_if(|token| token.kind != TokenKind::LineEnd)
        {
            span.end = token.span.end;
        }
        Token {
            kind: TokenKind::Directive,
            text: &self.source[span.clone()],
            span,
            is_conditional: hash.is_conditional,
        }
    }

    fn track_conditions(&mut self, directive: &Token) {
        let Some(keyword) = directive.directive_keyword() else {
            return;
        };
        if keyword.is_any(&["if", "ifdef", "ifndef"]) {
            self.open_conditions += 1;
        } else if keyword.is("endif") {
            self.open_conditions = self.open_conditions.saturating_sub(1);
        }
    }
}

impl<'a, RawTokens: Iterator<Item = Token<'a>>> Iterator for Tokens<'a, RawTokens> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let mut token = self.raw_tokens.next()?;
        while token.kind == TokenKind::LineEnd {
            self.is_at_line_start = true;
            token = self.raw_tokens.next()?;
        }
        token.is_conditional = self.open_conditions > 0;

        // `%:` is C's other spelling of `#`.
        if self.is_at_line_start && token.is_any(&["#", "%:"]) {
            let directive = self.take_directive(token);
            self.track_conditions(&directive);
            return Some(directive);
        }
        if !token.is_comment() {
            self.is_at_line_start = false;
        }
        Some(token)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        tokens(source.as_bytes())
            .map(|token| &source[token.span])
            .collect()
    }

    #[test]
    fn the_longest_token_is_taken() {
        assert_eq!(
            texts("größe<<=p->x+++1.5e-3f..@").join(" "),
            "größe <<= p -> x ++ + 1.5e-3f.. @"
        );
        assert_eq!(texts("a..b").join(" "), "a . . b");
    }

    #[test]
    fn quotes_and_comments_hide_each_other() {
        assert_eq!(
            texts("\"/* \\\" \" '\"' /* \" **/ // ' /*\nit's // open\nx /* open"),
            [
                "\"/* \\\" \"",
                "'\"'",
                "/* \" **/",
                "// ' /*",
                "it",
                "'s // open",
                "x",
                "/* open"
            ]
        );
    }

    #[test]
    fn a_backslash_continues_a_comment_a_string_and_a_directive() {
        assert_eq!(
            texts("// a \\\nb\n\"c\\\r\nd\"\n#define e \\ \r\nf\r\ng"),
            ["// a \\\nb", "\"c\\\r\nd\"", "#define e \\ \r\nf", "g"]
        );
    }

    #[test]
    fn a_directive_starts_a_line_and_ends_with_it() {
        assert_eq!(
            texts("\u{feff} /* a */ # b /* \n */ c\nd # e\n%:f"),
            ["/* a */", "# b /* \n */ c", "d", "#", "e", "%:f"]
        );
    }

    #[test]
    fn conditions_nest_and_a_stray_endif_opens_none() {
        let source = "#endif\na\n#ifdef X\nb\n# /**/ if Y\n#endif\nc\n#else\nd\n#endif\ne";
        let conditional_words = tokens(source.as_bytes())
            .filter(|token| token.is_word() && token.is_conditional)
            .map(|token| &source[token.span])
            .join(" ");
        assert_eq!(conditional_words, "b c d");
    }

    #[test]
    fn a_very_long_token_needs_no_deep_stack() {
        let source = format!("\"{}\"", "é\\n".repeat(200_000));
        assert_eq!(texts(&source), [source.as_str()]);
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn only_white_space_lies_between_tokens(source in r#"[a1.+#%:/*"'\\\n\r é€@]{0,40}"#) {
            let mut end = 0;
            for token in tokens(source.as_bytes()) {
                let gap = &source[end..token.span.start];
                prop_assert!(gap.chars().all(|c| c.is_whitespace() || c == '\\'));
                prop_assert!(!token.text.is_empty());
                end = token.span.end;
            }
            prop_assert!(source[end..].chars().all(|c| c.is_whitespace() || c == '\\'));
        }

        #[test]
        fn any_bytes_can_be_split(source in crate::fuzz::damaged("#if A\nf(\"é\", 'c'); // x\n")) {
            let ends = tokens(&source).map(|token| token.span.end).collect_vec();
            prop_assert!(ends.is_sorted_by(|earlier, later| earlier < later));
        }
    }
}
