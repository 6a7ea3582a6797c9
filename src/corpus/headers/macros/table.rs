//! The macros that are defined at one point of a source, for a reader that does evaluate `#if`.

use super::{
    TOKEN_BUDGET,
    expander::{Definition, Definitions, Expander},
};
use crate::opencl_c::directives::leading_word;

#[derive(Default)]
pub struct MacroTable(Definitions);

impl MacroTable {
    /// Takes what follows `#define`.
    pub fn define(&mut self, operand: &str) {
        let name = leading_word(operand);
        let definition = Definition::parse(&operand[name.len()..]);
        self.0.insert(name.to_owned(), vec![definition]);
    }

    pub fn undefine(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Replaces the macros in one line. Returns `None` if they grow without bound.
    pub fn expand(&self, line: &str) -> Option<String> {
        let mut tokens_left = TOKEN_BUDGET;
        let mut expander = Expander {
            definitions: &self.0,
            choices: None,
            tokens_left: &mut tokens_left,
        };
        expander.expand_text(line).ok()
    }
}
