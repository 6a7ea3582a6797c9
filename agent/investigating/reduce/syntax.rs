//! Finds the functions and statements of OpenCL C by its brackets alone, so that any dialect will do.

use std::ops::Range;

use crate::text::pattern;

/// Deeper blocks are taken as one statement, which bounds the recursion.
const DEEPEST: usize = 64;

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a [u8],
    pub span: Range<usize>,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_word(&self) -> bool {
        self.text[0].is_ascii_alphabetic() || self.text[0] == b'_'
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with(b"//") || self.text.starts_with(b"/*")
    }

    fn is_directive(&self) -> bool {
        self.text[0] == b'#'
    }
}

/// Comments among them. A preprocessor line is one token.
pub fn tokens(source: &[u8]) -> Vec<Token<'_>> {
    let token = pattern!(bytes concat!(
        r"(?s-u)/\*.*?\*/",
        r"|(//|#)(\\\r?\n|[^\r\n])*",
        r#"|"(\\.|[^"\\\n])*""#,
        r"|'(\\.|[^'\\\n])*'",
        r"|\w+",
        r"|\+\+|--|<<=|>>=|[-+*/%&|^=!<>]=",
        r"|\S",
    ));
    token
        .find_iter(source)
        .map(|it| Token {
            text: it.as_bytes(),
            span: it.range(),
        })
        .collect()
}

/// A statement, a declaration, a function or a preprocessor line.
#[derive(Debug)]
pub struct Statement {
    /// Indices of tokens.
    pub tokens: Range<usize>,
    /// What it encloses: a body, or the two arms of an `if`.
    pub blocks: Vec<Vec<Statement>>,
}

pub struct Syntax<'a> {
    /// Without comments.
    pub tokens: Vec<Token<'a>>,
    pub top: Vec<Statement>,
}

impl<'a> Syntax<'a> {
    pub fn parse(source: &'a [u8]) -> Self {
        let tokens = tokens(source)
            .into_iter()
            .filter(|token| !token.is_comment())
            .collect();
        let mut syntax = Self {
            tokens,
            top: Vec::new(),
        };
        syntax.top = syntax.block(0..syntax.tokens.len(), 0);
        syntax
    }

    /// Every list of statements, outer ones first.
    pub fn blocks(&self) -> Vec<&[Statement]> {
        let mut blocks = vec![self.top.as_slice()];
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            blocks.extend(
                block
                    .iter()
                    .flat_map(|inner| &inner.blocks)
                    .map(Vec::as_slice),
            );
            next += 1;
        }
        blocks.retain(|block| !block.is_empty());
        blocks
    }

    /// The bytes of a run of tokens.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// The tokens of each parameter of the function with this name.
    pub fn parameters(&self, function: &str) -> Option<Vec<Range<usize>>> {
        let (name, end) = self
            .top
            .iter()
            .filter(|it| !it.blocks.is_empty())
            .find_map(|it| {
                let name = it.tokens.clone().take_while(|at| !self.tokens[*at].is("{"));
                Some((
                    name.filter(|at| self.tokens[*at].is(function)).last()?,
                    it.tokens.end,
                ))
            })?;
        let close = self.after(name + 1, end) - 1;
        let (mut parameters, mut start, mut at) = (Vec::new(), name + 2, name + 2);
        while at < close {
            if self.tokens[at].is(",") {
                parameters.push(start..at);
                start = at + 1;
            }
            at = self.after(at, close);
        }
        parameters.push(start..close);
        parameters
            .iter()
            .all(|parameter| !parameter.is_empty())
            .then_some(parameters)
    }

    /// The index after this token, or after the bracket that closes it.
    pub fn after(&self, start: usize, end: usize) -> usize {
        let mut open = 0;
        for at in start..end {
            open += i32::from(self.tokens[at].is_any(&["(", "[", "{"]));
            open -= i32::from(self.tokens[at].is_any(&[")", "]", "}"]));
            if open <= 0 {
                return at + 1;
            }
        }
        end
    }

    fn block(&self, within: Range<usize>, depth: usize) -> Vec<Statement> {
        let mut statements = Vec::new();
        let mut at = within.start;
        while at < within.end {
            let statement = self.statement(at, within.end, depth);
            at = statement.tokens.end;
            statements.push(statement);
        }
        statements
    }

    /// Adds the block or the single statement at `start` to `blocks`, and tells where it ends.
    fn body(
        &self,
        start: usize,
        end: usize,
        depth: usize,
        blocks: &mut Vec<Vec<Statement>>,
    ) -> usize {
        if start >= end || depth >= DEEPEST {
            return self.after(start, end);
        }
        if self.tokens[start].is("{") {
            let after = self.after(start, end);
            blocks.push(self.block(start + 1..after - 1, depth + 1));
            return after;
        }
        let only = self.statement(start, end, depth + 1);
        let after = only.tokens.end;
        blocks.push(vec![only]);
        after
    }

    fn statement(&self, start: usize, end: usize, depth: usize) -> Statement {
        let first = &self.tokens[start];
        let is = |at: usize, text| at < end && self.tokens[at].is(text);
        let mut blocks = Vec::new();
        let mut at = start;
        if first.is_directive() {
            at += 1;
        } else if first.is_any(&["if", "for", "while", "switch"]) {
            at = self.body(self.after(start + 1, end), end, depth, &mut blocks);
            if first.is("if") && is(at, "else") {
                at = self.body(at + 1, end, depth, &mut blocks);
            }
        } else {
            let ending = if first.is_any(&["case", "default"]) {
                ":"
            } else {
                ";"
            };
            while at < end {
                if is(at, "{") && self.opens_body(start, at) {
                    at = self.body(at, end, depth, &mut blocks);
                    if !first.is("do") {
                        break;
                    }
                    continue;
                }
                let ended = is(at, ending);
                at = self.after(at, end);
                if ended {
                    break;
                }
            }
        }
        Statement {
            tokens: start..at,
            blocks,
        }
    }

    /// Whether a brace begins statements, and not an initialiser or a type's members.
    fn opens_body(&self, start: usize, brace: usize) -> bool {
        brace == start
            || self.tokens[brace - 1].is("do")
            || self.tokens[brace - 1].is(")")
                && !self.tokens[start..brace]
                    .iter()
                    .any(|token| token.is_any(&["=", "typedef"]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn statements(source: &str) -> Vec<Vec<&str>> {
        let syntax = Syntax::parse(source.as_bytes());
        let text = |it: &Statement| &source[syntax.span(it.tokens.clone())];
        syntax
            .blocks()
            .iter()
            .map(|block| block.iter().map(text).collect())
            .collect()
    }

    #[test]
    fn brackets_in_strings_and_comments_end_no_statement() {
        let function =
            "void f() { g(\"};\", ';'); /* } */ if (a) b; else { c; } do { d; } while (e); }";
        let source = format!("#define A {{ \\\n;\nint t[] = {{1}};\n{function}");
        let expected = [
            vec!["#define A { \\\n;", "int t[] = {1};", function],
            vec![
                "g(\"};\", ';');",
                "if (a) b; else { c; }",
                "do { d; } while (e);",
            ],
            vec!["b;"],
            vec!["c;"],
            vec!["d;"],
        ];
        assert_eq!(statements(&source), expected);
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn any_text_is_covered_by_its_statements(source in r#"(if|do|else|case|f|[{}();:,= "\n#]){0,40}"#) {
            let syntax = Syntax::parse(source.as_bytes());
            syntax.parameters("f");
            let covered: usize = syntax.top.iter().map(|it| it.tokens.len()).sum();
            prop_assert_eq!(covered, syntax.tokens.len());
        }
    }
}
