//! Reads an expression by splitting its tokens at the operator that binds least.

use crate::{
    opencl_c::{
        lexer::{Token, TokenKind},
        statements::{TokenRange, after_brackets},
    },
    text::pattern,
};

/// A deeper expression is taken as a whole, which bounds the recursion.
const MAX_DEPTH: usize = 100;

/// The operators of each row bind more tightly than those of the row before.
const BINARY_OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const PREFIX_OPERATORS: &[&str] = &["-", "+", "!", "~", "*", "&", "++", "--"];

pub struct Expression {
    pub tokens: TokenRange,
    pub form: Form,
    pub operands: Vec<Expression>,
}

/// The forms are in the order of how tightly they bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// These tokens are not understood.
    Unknown,
    /// The operands stand between commas.
    List,
    Assignment,
    Conditional,
    /// The number is the operator's row in [`BINARY_OPERATORS`].
    Binary(usize),
    Cast,
    Prefix,
    /// The operand is followed by a member, `++` or `--`.
    Postfix,
    Index,
    /// The operands are the arguments.
    Call,
    Braces,
    Parentheses,
    /// This is a name or a literal.
    Single,
}

impl Expression {
    pub fn parse(tokens: &[Token], range: TokenRange) -> Self {
        Parser { tokens, depth: 0 }.expression(range)
    }

    /// Returns the token after the first operand.
    pub fn operator<'a>(&self, tokens: &'a [Token<'a>]) -> &'a Token<'a> {
        &tokens[self.operands[0].tokens.end]
    }

    /// Returns whether it can be the operand of any operator without parentheses.
    pub fn is_tight(&self) -> bool {
        self.form >= Form::Postfix
    }
}

/// Returns the indexes of the tokens that are in no brackets. An opening bracket is among them.
pub fn outer_indexes(tokens: &[Token], range: TokenRange) -> Vec<usize> {
    let mut indexes = Vec::new();
    let mut index = range.start;
    while index < range.end {
        indexes.push(index);
        index = after_brackets(&tokens[..range.end], index);
    }
    indexes
}

/// Splits tokens at each separator that is in no brackets. A part may be empty.
pub fn split(tokens: &[Token], range: TokenRange, separator: &str) -> Vec<TokenRange> {
    let mut parts = Vec::new();
    let mut start = range.start;
    for index in outer_indexes(tokens, range.clone()) {
        if tokens[index].is(separator) {
            parts.push(start..index);
            start = index + 1;
        }
    }
    parts.push(start..range.end);
    parts
}

pub fn is_assignment(token: &Token) -> bool {
    token.text.ends_with(b"=") && !token.is_any(&["==", "!=", "<=", ">="])
}

/// Returns whether this word can only be part of a type.
pub fn is_type_word(token: &Token) -> bool {
    let type_word = pattern!(
        bytes r"(?x-u) ^ (?: (?: u?(?:char|short|int|long) | half | float | double ) \d*
          | (?:__)? (?: global | local | constant | private | generic )
          | void | bool | size_t | ptrdiff_t | u?intptr_t | signed | unsigned
          | const | volatile | static | struct | union | enum | typedef ) $"
    );
    token.is_word() && type_word.is_match(token.text)
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    tokens: &'a [Token<'a>],
    depth: usize,
}

impl Parser<'_> {
    fn expression(self, range: TokenRange) -> Expression {
        let (form, parts) = match self.form_and_parts(range.clone()) {
            Some(found) if !found.1.iter().any(TokenRange::is_empty) => found,
            _ => (Form::Unknown, Vec::new()),
        };
        let mut inner = self;
        inner.depth += 1;
        let operands = parts.into_iter().map(|part| inner.expression(part));
        Expression {
            tokens: range,
            form,
            operands: operands.collect(),
        }
    }

    fn form_and_parts(self, range: TokenRange) -> Option<(Form, Vec<TokenRange>)> {
        if range.is_empty() || self.depth >= MAX_DEPTH {
            return None;
        }
        if range.len() == 1 {
            return Some((Form::Single, Vec::new()));
        }
        let outer = outer_indexes(self.tokens, range.clone());
        if outer.iter().any(|&index| self.tokens[index].is(",")) {
            return Some((Form::List, self.items(range)));
        }

        let around = |index: usize| vec![range.start..index, index + 1..range.end];
        for (position, &index) in outer.iter().enumerate() {
            if is_assignment(&self.tokens[index]) {
                return Some((Form::Assignment, around(index)));
            }
            if self.tokens[index].is("?") {
                let colon = self.matching_colon(&outer[position..])?;
                let parts = vec![range.start..index, index + 1..colon, colon + 1..range.end];
                return Some((Form::Conditional, parts));
            }
        }
        if let Some((row, index)) = self.weakest_binary_operator(&outer) {
            return Some((Form::Binary(row), around(index)));
        }
        self.unary(range, &outer)
    }

    fn unary(self, range: TokenRange, outer: &[usize]) -> Option<(Form, Vec<TokenRange>)> {
        let one = |form, part: TokenRange| Some((form, Vec::from([part])));
        let first = &self.tokens[range.start];
        let last = *outer.last()?;
        let inside_last = last + 1..range.end - 1;

        if first.is_any(PREFIX_OPERATORS) {
            return one(Form::Prefix, range.start + 1..range.end);
        }
        match outer {
            [_] if first.is("(") => one(Form::Parentheses, inside_last),
            [_] if first.is("{") => Some((Form::Braces, self.items(inside_last))),
            [_, second, ..] if self.is_cast(range.start, *second) => {
                one(Form::Cast, *second..range.end)
            }
            [_, _] if first.is("sizeof") => Some((Form::Call, Vec::new())),
            [_, _] if self.tokens[last].is("(") => Some((Form::Call, self.items(inside_last))),
            _ if self.tokens[last].is("[") => {
                Some((Form::Index, vec![range.start..last, inside_last]))
            }
            _ if self.tokens[last].is_any(&["++", "--"]) => one(Form::Postfix, range.start..last),
            [.., dot, _] if self.tokens[*dot].is_any(&[".", "->"]) => {
                one(Form::Postfix, range.start..*dot)
            }
            _ => None,
        }
    }

    fn items(self, range: TokenRange) -> Vec<TokenRange> {
        let mut items = split(self.tokens, range, ",");
        items.retain(|item| !item.is_empty());
        items
    }

    /// `outer` starts with a question mark.
    fn matching_colon(self, outer: &[usize]) -> Option<usize> {
        let mut open_questions = 0;
        outer.iter().copied().find(|&index| {
            open_questions += i32::from(self.tokens[index].is("?"));
            open_questions -= i32::from(self.tokens[index].is(":"));
            open_questions == 0
        })
    }

    /// Returns the row and the index of the last among the operators that bind least.
    fn weakest_binary_operator(self, outer: &[usize]) -> Option<(usize, usize)> {
        let mut weakest: Option<(usize, usize)> = None;
        for &[previous, index] in outer.array_windows() {
            let token = &self.tokens[index];
            if let Some(row) = BINARY_OPERATORS.iter().position(|row| token.is_any(row))
                && self.ends_an_operand(previous, index)
                && weakest.is_none_or(|(weakest_row, _)| row <= weakest_row)
            {
                weakest = Some((row, index));
            }
        }
        weakest
    }

    fn ends_an_operand(self, previous: usize, next: usize) -> bool {
        let token = &self.tokens[previous];
        if token.is("(") {
            let is_call = previous > 0 && self.tokens[previous - 1].is_word();
            return is_call || !self.is_cast(previous, next);
        }
        token.kind != TokenKind::Punctuation || token.is_any(&["[", "++", "--"])
    }

    /// `next` is the token after the parentheses that open at `open`.
    fn is_cast(self, open: usize, next: usize) -> bool {
        if !self.tokens[open].is("(") {
            return false;
        }
        let next_token = &self.tokens[next];
        let is_followed_by_operand =
            next_token.kind != TokenKind::Punctuation || next_token.is("(");
        is_followed_by_operand
            || is_type_word(&self.tokens[open + 1])
            || self.tokens[next - 2].is("*")
    }
}
