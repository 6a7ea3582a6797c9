//! Lays a source out anew, with a statement on each line and no comments.

use crate::opencl_c::{
    lexer::Token,
    statements::{Statement, Syntax, TokenRange},
};

const INDENT: usize = 4;
/// A longer line is broken at the next comma or logical operator.
const WIDTH: usize = 100;

pub fn tidy(source: &[u8]) -> Vec<u8> {
    let syntax = Syntax::parse(source);
    let mut printer = Printer {
        tokens: &syntax.tokens,
        text: Vec::new(),
        line_start: 0,
    };
    printer.block(&syntax.top_level, 0);
    printer.end_line();
    printer.text
}

struct Printer<'a> {
    tokens: &'a [Token<'a>],
    text: Vec<u8>,
    line_start: usize,
}

impl Printer<'_> {
    fn block(&mut self, block: &[Statement], depth: usize) {
        for statement in block {
            self.end_line();
            self.statement(statement, depth);
        }
    }

    fn statement(&mut self, statement: &Statement, depth: usize) {
        let mut position = statement.tokens.start;
        for block in &statement.blocks {
            let (Some(first), Some(last)) = (block.first(), block.last()) else {
                continue;
            };
            self.run(position..first.tokens.start, depth);
            let head_end = &self.tokens[first.tokens.start - 1];
            let continues_else = head_end.is("else") && self.tokens[first.tokens.start].is("if");
            if !head_end.is("{") && (first.blocks.is_empty() || continues_else) {
                self.statement(first, depth);
            } else {
                self.block(block, depth + 1);
            }
            position = last.tokens.end;
            if position < statement.tokens.end {
                self.end_line();
            }
        }
        self.run(position..statement.tokens.end, depth);
    }

    fn run(&mut self, range: TokenRange, depth: usize) {
        for index in range {
            let token = &self.tokens[index];
            let mut indent = depth * INDENT;
            if token.is_directive() {
                self.end_line();
                indent = 0;
            } else if self.text.len() - self.line_start > WIDTH
                && self.tokens[index - 1].is_any(&[",", "&&", "||", ";"])
            {
                self.end_line();
                indent += 2 * INDENT;
            }

            if self.text.len() == self.line_start {
                self.text.resize(self.line_start + indent, b' ');
            } else if has_space_between(&self.tokens[index - 1], token) {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(token.text);
            if token.is_directive() {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        if self.text.len() > self.line_start {
            self.text.push(b'\n');
            self.line_start = self.text.len();
        }
    }
}

/// Within a line, the author's spaces stay.
fn has_space_between(previous: &Token, token: &Token) -> bool {
    if previous.is_any(&["(", "["]) || token.is_any(&[")", "]", ",", ";"]) {
        return false;
    }
    let is_always_spaced = previous.is_any(&[",", ";", "="]) || token.is_any(&["{", "="]);
    is_always_spaced || previous.span.end < token.span.start
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_statement_gets_a_line_and_tidy_code_stays() {
        let source = b"void f( int a )\n{ // why\nif (a)\nb; else { c; d; }\n#pragma unroll\ndo { e; } while (a); }";
        let expected = "void f(int a) {\n    if (a) b;\n    else {\n        c;\n        d;\n    }\n\
                        #pragma unroll\n    do {\n        e;\n    } while (a);\n}\n";
        assert_eq!(String::from_utf8(tidy(source)).unwrap(), expected);
        assert_eq!(tidy(expected.as_bytes()), expected.as_bytes());
    }
}
