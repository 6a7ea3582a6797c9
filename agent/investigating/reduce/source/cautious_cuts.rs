//! Tells which cuts are unlikely to bring undefined behaviour, for when Oclgrind cannot check the kernel.

use std::{collections::BTreeSet, ops::Range};

use super::expressions::is_assignment;
use crate::opencl_c::{
    kernels::KERNEL_KEYWORDS,
    lexer::Token,
    statements::{Statement, Syntax, after_brackets},
};

const BARRIERS_AND_JUMPS: &[&str] = &[
    "barrier",
    "work_group_barrier",
    "sub_group_barrier",
    "mem_fence",
    "wait_group_events",
    "return",
    "break",
    "continue",
    "goto",
];

/// Whether a cut takes no barrier, no jump and no write away from code that stays.
pub fn is_cautious(source: &[u8], cut: &[Range<usize>]) -> bool {
    let syntax = Syntax::parse(source);
    let void_functions: BTreeSet<&[u8]> = syntax
        .functions()
        .filter_map(|function| name_if_void(syntax.tokens_of(function)))
        .collect();
    syntax
        .functions()
        .all(|function| CutFunction::new(&syntax, function, cut).is_safe(&void_functions))
}

/// The body of one function, divided by a cut.
struct CutFunction<'a> {
    source_tokens: &'a [Token<'a>],
    is_kernel: bool,
    /// These are indexes into `source_tokens`.
    removed: Vec<usize>,
    remaining_texts: BTreeSet<&'a [u8]>,
}

impl<'a> CutFunction<'a> {
    fn new(syntax: &'a Syntax, function: &Statement, cut: &[Range<usize>]) -> Self {
        let mut removed = Vec::new();
        let mut remaining_texts = BTreeSet::new();
        let indexes = function.tokens.clone();
        for index in indexes.skip_while(|&index| !syntax.tokens[index].is("{")) {
            let token = &syntax.tokens[index];
            if cut.iter().any(|range| range.contains(&token.span.start)) {
                removed.push(index);
            } else {
                remaining_texts.insert(token.text);
            }
        }
        Self {
            source_tokens: &syntax.tokens,
            is_kernel: syntax
                .tokens_of(function)
                .iter()
                .any(|token| token.is_any(KERNEL_KEYWORDS)),
            removed,
            remaining_texts,
        }
    }

    fn is_safe(&self, void_functions: &BTreeSet<&[u8]>) -> bool {
        let goes_whole = self.remaining_texts.is_empty();
        if goes_whole {
            return true;
        }
        if self.loses_its_return_value() || self.loses_a_write_to_what_remains() {
            return false;
        }
        // Otherwise what remains can only be disturbed through memory that it touches.
        if !self.still_touches_memory() {
            return true;
        }
        !self.loses_a_barrier_or_jump() && !self.loses_a_call_of(void_functions)
    }

    fn removed_tokens(&self) -> impl Iterator<Item = &Token<'a>> {
        self.removed.iter().map(|&index| &self.source_tokens[index])
    }

    fn loses_its_return_value(&self) -> bool {
        !self.is_kernel && self.removed_tokens().any(|token| token.is("return"))
    }

    fn loses_a_write_to_what_remains(&self) -> bool {
        self.removed.iter().any(|&index| {
            let name = self.source_tokens[index].text;
            self.remaining_texts.contains(name) && may_be_written(self.source_tokens, index)
        })
    }

    fn still_touches_memory(&self) -> bool {
        let remains = |text: &str| self.remaining_texts.contains(text.as_bytes());
        remains("[") || remains("*")
    }

    fn loses_a_barrier_or_jump(&self) -> bool {
        self.removed_tokens()
            .any(|token| token.is_any(BARRIERS_AND_JUMPS))
    }

    /// A function that returns nothing is called for what it writes.
    fn loses_a_call_of(&self, void_functions: &BTreeSet<&[u8]>) -> bool {
        self.removed_tokens()
            .any(|token| void_functions.contains(token.text))
    }
}

fn name_if_void<'a>(function: &[Token<'a>]) -> Option<&'a [u8]> {
    let is_void = function
        .iter()
        .take_while(|token| !token.is("("))
        .any(|token| token.is("void"));
    if !is_void {
        return None;
    }
    // `__attribute__` stands before a parenthesis too.
    let [name, _] = function
        .array_windows()
        .find(|[name, next]| next.is("(") && !name.text.starts_with(b"__"))?;
    Some(name.text)
}

/// Whether the name at this index is assigned to, stepped, or has its address taken.
pub fn may_be_written(tokens: &[Token], name: usize) -> bool {
    const STEPS: &[&str] = &["++", "--"];

    if !tokens[name].is_word() {
        return false;
    }
    let previous = &tokens[name - 1];
    let is_address_taken = previous.is("&") && tokens[name - 2].is_any(&["(", ",", "="]);
    if is_address_taken || previous.is_any(STEPS) {
        return true;
    }
    tokens
        .get(after_subscripts_and_members(tokens, name + 1))
        .is_some_and(|next| next.is_any(STEPS) || is_assignment(next))
}

fn after_subscripts_and_members(tokens: &[Token], start: usize) -> usize {
    let mut index = start;
    loop {
        match tokens.get(index) {
            Some(token) if token.is("[") => index = after_brackets(tokens, index),
            Some(token) if token.is(".") => index += 2,
            _ => return index,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caution_keeps_what_the_remaining_code_relies_on() {
        let source = "kernel void k(global int *o) { int x; int y = 1; x = 2; if (o[1]) return; \
                      barrier(1); printf(\"%d\", x); o[0] = x; }";
        let allowed = |piece: &str| {
            let start = source.find(piece).unwrap();
            is_cautious(
                source.as_bytes(),
                std::slice::from_ref(&(start..start + piece.len())),
            )
        };
        assert!(allowed("int y = 1;") && allowed("printf(\"%d\", x);") && allowed(source));
        assert!(!allowed("x = 2;") && !allowed("barrier(1);") && !allowed("if (o[1]) return;"));
    }
}
