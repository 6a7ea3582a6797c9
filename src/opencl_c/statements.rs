//! Finds the functions and statements of OpenCL C by its brackets alone, so that any dialect will do.

use std::ops::Range;

use super::lexer::{self, Token};

/// Deeper blocks are taken as one statement, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// A range of indexes into [`Syntax::tokens`].
pub type TokenRange = Range<usize>;

pub type Block = Vec<Statement>;

/// A statement, a declaration, a function or a preprocessor line.
#[derive(Debug)]
pub struct Statement {
    pub tokens: TokenRange,
    /// What it encloses: a body, or the two arms of an `if`.
    pub blocks: Vec<Block>,
}

pub struct Syntax<'a> {
    /// Comments are not among them.
    pub tokens: Vec<Token<'a>>,
    pub top_level: Block,
}

impl<'a> Syntax<'a> {
    pub fn parse(source: &'a [u8]) -> Self {
        let tokens: Vec<Token> = lexer::tokens(source)
            .filter(|token| !token.is_comment())
            .collect();
        let parser = Parser {
            tokens: &tokens,
            depth: 0,
        };
        let top_level = parser.block(0);
        Self { tokens, top_level }
    }

    /// Returns every list of statements, outer ones first.
    pub fn blocks(&self) -> Vec<&[Statement]> {
        let mut blocks = vec![self.top_level.as_slice()];
        let mut next = 0;
        while let Some(&block) = blocks.get(next) {
            for statement in block {
                blocks.extend(statement.blocks.iter().map(Vec::as_slice));
            }
            next += 1;
        }
        blocks.retain(|block| !block.is_empty());
        blocks
    }

    pub fn functions(&self) -> impl Iterator<Item = &Statement> {
        self.top_level
            .iter()
            .filter(|statement| !statement.blocks.is_empty())
    }

    pub fn tokens_of(&self, statement: &Statement) -> &[Token<'a>] {
        &self.tokens[statement.tokens.clone()]
    }

    /// Returns the bytes that a run of tokens covers.
    pub fn span(&self, tokens: TokenRange) -> Range<usize> {
        let first = &self.tokens[tokens.start];
        let last = &self.tokens[tokens.end - 1];
        first.span.start..last.span.end
    }

    /// Returns the tokens of each parameter of the function with this name.
    pub fn parameters(&self, function_name: &str) -> Option<Vec<TokenRange>> {
        let list = self.parameter_list(function_name)?;
        let mut parameters = Vec::new();
        let mut start = list.start;
        let mut index = list.start;
        while index < list.end {
            if self.tokens[index].is(",") {
                parameters.push(start..index);
                start = index + 1;
            }
            index = after_brackets(&self.tokens[..list.end], index);
        }
        parameters.push(start..list.end);

        if parameters.iter().any(Range::is_empty) {
            return None;
        }
        Some(parameters)
    }

    /// Returns the tokens between the parentheses that follow the function's name.
    fn parameter_list(&self, function_name: &str) -> Option<TokenRange> {
        self.functions().find_map(|function| {
            let name = function
                .tokens
                .clone()
                .take_while(|&index| !self.tokens[index].is("{"))
                .filter(|&index| self.tokens[index].is(function_name))
                .last()?;
            let open = name + 1;
            let close = after_brackets(&self.tokens[..function.tokens.end], open) - 1;
            Some(open + 1..close)
        })
    }
}

/// Returns the index after the token at `start`. If that opens a bracket, it is the index after
/// the closing one, or the end of the tokens.
pub fn after_brackets(tokens: &[Token], start: usize) -> usize {
    let mut open_brackets = 0;
    for (index, token) in tokens.iter().enumerate().skip(start) {
        if token.is_any(&["(", "[", "{"]) {
            open_brackets += 1;
        } else if token.is_any(&[")", "]", "}"]) {
            open_brackets -= 1;
        }
        if open_brackets <= 0 {
            return index + 1;
        }
    }
    tokens.len()
}

/// Reads the statements of one block.
#[derive(Clone, Copy)]
struct Parser<'a> {
    /// These are the source's tokens up to the block's end, so that indexes are the same at every depth.
    tokens: &'a [Token<'a>],
    depth: usize,
}

impl Parser<'_> {
    fn block(self, start: usize) -> Block {
        let mut statements = Vec::new();
        let mut index = start;
        while index < self.tokens.len() {
            let statement = self.statement(index);
            index = statement.tokens.end;
            statements.push(statement);
        }
        statements
    }

    fn statement(self, start: usize) -> Statement {
        let mut statement = Statement {
            tokens: start..start,
            blocks: Vec::new(),
        };
        let first = &self.tokens[start];
        if first.is_directive() {
            statement.tokens.end += 1;
        } else if first.is_any(&["if", "for", "while", "switch"]) {
            self.take_condition_and_bodies(&mut statement);
        } else {
            self.take_until_terminator(&mut statement);
        }
        statement
    }

    fn take_condition_and_bodies(self, statement: &mut Statement) {
        let keyword = statement.tokens.start;
        statement.tokens.end = after_brackets(self.tokens, keyword + 1);
        self.take_body(statement);

        if self.is_at(keyword, "if") && self.is_at(statement.tokens.end, "else") {
            statement.tokens.end += 1;
            self.take_body(statement);
        }
    }

    /// A function or a block ends with its body, but a `do` goes on to its `while (...);`.
    fn take_until_terminator(self, statement: &mut Statement) {
        let first = &self.tokens[statement.tokens.start];
        let is_label = first.is_any(&["case", "default"]);
        let terminator = if is_label { ":" } else { ";" };

        while let Some(next) = self.tokens.get(statement.tokens.end) {
            if next.is("{") && brace_opens_body(&self.tokens[statement.tokens.clone()]) {
                self.take_body(statement);
                if !first.is("do") {
                    return;
                }
            } else {
                statement.tokens.end = after_brackets(self.tokens, statement.tokens.end);
                if next.is(terminator) {
                    return;
                }
            }
        }
    }

    /// Extends the statement by the block or the single statement that follows it.
    fn take_body(self, statement: &mut Statement) {
        let start = statement.tokens.end;
        if start >= self.tokens.len() || self.depth >= MAX_DEPTH {
            statement.tokens.end = after_brackets(self.tokens, start);
            return;
        }

        let mut inner = self;
        inner.depth += 1;
        if self.is_at(start, "{") {
            statement.tokens.end = after_brackets(self.tokens, start);
            inner.tokens = &self.tokens[..statement.tokens.end - 1];
            statement.blocks.push(inner.block(start + 1));
        } else {
            let only_statement = inner.statement(start);
            statement.tokens.end = only_statement.tokens.end;
            statement.blocks.push(vec![only_statement]);
        }
    }

    fn is_at(self, index: usize, text: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(text))
    }
}

/// Whether a brace after these tokens begins statements, and not an initialiser or a type's members.
fn brace_opens_body(head: &[Token]) -> bool {
    let Some(last) = head.last() else {
        return true;
    };
    let is_data_or_type = || head.iter().any(|token| token.is_any(&["=", "typedef"]));
    last.is("do") || (last.is(")") && !is_data_or_type())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn statements(source: &str) -> Vec<Vec<&str>> {
        let syntax = Syntax::parse(source.as_bytes());
        let text = |statement: &Statement| &source[syntax.span(statement.tokens.clone())];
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
            let covered: usize = syntax.top_level.iter().map(|statement| statement.tokens.len()).sum();
            prop_assert_eq!(covered, syntax.tokens.len());
        }
    }
}
