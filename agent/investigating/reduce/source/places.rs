//! Finds the expressions that a source's statements hold.

use super::{
    declarations::{before_semicolon, declarators},
    expressions::{Expression, outer_indexes, split},
};
use crate::opencl_c::{
    lexer::Token,
    statements::{Statement, Syntax, TokenRange, after_brackets},
};

/// What an expression is there for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    LoopCondition,
    /// It is a statement, and its value is dropped.
    Effect,
    ArraySize,
}

/// An expression that is no part of another one.
pub struct Place {
    pub role: Role,
    pub expression: Expression,
}

pub fn places(syntax: &Syntax) -> Vec<Place> {
    let mut finder = Finder {
        tokens: &syntax.tokens,
        places: Vec::new(),
    };
    for statement in syntax.blocks().into_iter().flatten() {
        finder.add_statement(statement);
    }
    finder.places
}

/// Returns the tokens in the parentheses of an `if`, a `switch` or a loop.
pub fn header(tokens: &[Token], statement: &Statement) -> Option<TokenRange> {
    let first = &tokens[statement.tokens.start];
    if !first.is_any(&["if", "switch", "while", "for", "do"]) {
        return None;
    }
    let outer = outer_indexes(tokens, statement.tokens.clone());
    let mut parentheses = outer.into_iter().filter(|&index| tokens[index].is("("));
    let open = if first.is("do") {
        parentheses.next_back()?
    } else {
        parentheses.next()?
    };
    let close = after_brackets(&tokens[..statement.tokens.end], open) - 1;
    Some(open + 1..close.max(open + 1))
}

struct Finder<'a> {
    tokens: &'a [Token<'a>],
    places: Vec<Place>,
}

impl Finder<'_> {
    fn add_statement(&mut self, statement: &Statement) {
        let first = &self.tokens[statement.tokens.start];
        if let Some(header) = header(self.tokens, statement) {
            match split(self.tokens, header.clone(), ";").as_slice() {
                [start, condition, step] => {
                    self.add_simple_statement(start.clone());
                    self.add(Role::LoopCondition, condition.clone());
                    self.add(Role::Effect, step.clone());
                }
                _ if first.is_any(&["if", "switch"]) => self.add(Role::Value, header),
                _ => self.add(Role::LoopCondition, header),
            }
        } else if let Some(range) = before_semicolon(self.tokens, statement) {
            if first.is("return") {
                self.add(Role::Value, range.start + 1..range.end);
            } else {
                self.add_simple_statement(range);
            }
        }
    }

    fn add_simple_statement(&mut self, range: TokenRange) {
        let declarators = declarators(self.tokens, range.clone());
        if declarators.is_empty() {
            self.add(Role::Effect, range);
        }
        for declarator in declarators {
            let suffix = declarator.suffix();
            for open in outer_indexes(self.tokens, suffix.clone()) {
                if self.tokens[open].is("[") {
                    let close = after_brackets(&self.tokens[..suffix.end], open) - 1;
                    self.add(Role::ArraySize, open + 1..close);
                }
            }
            if let Some(initialiser) = declarator.initialiser {
                self.add(Role::Value, initialiser);
            }
        }
    }

    fn add(&mut self, role: Role, range: TokenRange) {
        if !range.is_empty() {
            let expression = Expression::parse(self.tokens, range);
            self.places.push(Place { role, expression });
        }
    }
}
