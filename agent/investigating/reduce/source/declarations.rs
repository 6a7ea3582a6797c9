//! Reads declarations, as far as that can be done without knowing which names are types.

use super::expressions::{is_type_word, outer_indexes, split};
use crate::opencl_c::{
    kernels::KERNEL_KEYWORDS,
    lexer::Token,
    statements::{Statement, Syntax, TokenRange},
};

const STATEMENT_KEYWORDS: &[&str] = &[
    "return", "goto", "case", "default", "do", "else", "if", "for", "while", "switch",
];

/// One name that a declaration declares. The tokens of the first one include the type.
pub struct Declarator {
    pub tokens: TokenRange,
    /// This is the index of the name's token.
    pub name: usize,
    pub initialiser: Option<TokenRange>,
}

impl Declarator {
    fn parse(tokens: &[Token], range: TokenRange) -> Option<Self> {
        let outer = outer_indexes(tokens, range.clone());
        let equals = outer.into_iter().find(|&index| tokens[index].is("="));
        Some(Self {
            name: declared_name(tokens, range.start..equals.unwrap_or(range.end))?,
            initialiser: equals.map(|equals| equals + 1..range.end),
            tokens: range,
        })
    }

    /// Returns the tokens between the name and the initialiser, such as the sizes of an array.
    pub fn suffix(&self) -> TokenRange {
        let end = match &self.initialiser {
            Some(initialiser) => initialiser.start - 1,
            None => self.tokens.end,
        };
        self.name + 1..end
    }
}

/// Returns the index of the name in a declarator without initialiser, a parameter or a function.
pub fn declared_name(tokens: &[Token], range: TokenRange) -> Option<usize> {
    let is_name = |token: &Token| token.is_word() && !token.is("__attribute__");
    let mut outer = outer_indexes(tokens, range).into_iter();
    outer.rfind(|&index| is_name(&tokens[index]))
}

/// Returns what these tokens declare, which is nothing if they are no declaration.
pub fn declarators(tokens: &[Token], range: TokenRange) -> Vec<Declarator> {
    if !is_declaration(&tokens[range.clone()]) {
        return Vec::new();
    }
    let parts = split(tokens, range, ",").into_iter();
    let declarators: Option<_> = parts.map(|part| Declarator::parse(tokens, part)).collect();
    declarators.unwrap_or_default()
}

/// Returns the tokens before the semicolon, if the statement has one and encloses nothing.
pub fn before_semicolon(tokens: &[Token], statement: &Statement) -> Option<TokenRange> {
    let last = statement.tokens.end - 1;
    if statement.blocks.is_empty() && tokens[last].is(";") {
        Some(statement.tokens.start..last)
    } else {
        None
    }
}

pub fn declarators_of(tokens: &[Token], statement: &Statement) -> Vec<Declarator> {
    match before_semicolon(tokens, statement) {
        Some(range) => declarators(tokens, range),
        None => Vec::new(),
    }
}

fn is_declaration(tokens: &[Token]) -> bool {
    match tokens {
        [first, ..] if !first.is_word() || first.is_any(STATEMENT_KEYWORDS) => false,
        // No statement multiplies two things only to drop the product.
        [first, second, ..] => is_type_word(first) || second.is_word() || second.is("*"),
        _ => false,
    }
}

pub fn is_kernel(syntax: &Syntax, statement: &Statement) -> bool {
    let tokens = syntax.tokens_of(statement).iter();
    let mut head = tokens.take_while(|token| !token.is("{"));
    head.any(|token| token.is_any(KERNEL_KEYWORDS))
}
