//! Finds the functions, types, variables and parameters that nothing uses.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    declarations::{Declarator, declarators_of, declared_name, is_kernel},
    edit::{Edit, Replacement},
    expressions::is_assignment,
};
use crate::{
    opencl_c::{
        lexer::Token,
        statements::{Statement, Syntax, TokenRange},
    },
    text::pattern,
};

/// Removes what nothing names at the top level. A kernel stays if `keeps_kernel` says so.
pub fn unused_definitions(source: &[u8], keeps_kernel: impl Fn(&[u8]) -> bool) -> Edit {
    let syntax = Syntax::parse(source);
    let names_by_statement = syntax
        .top_level
        .iter()
        .map(|statement| defined_names(&syntax, statement))
        .collect_vec();

    // Neither a prototype nor a call of itself keeps a function.
    let mut uses = HashMap::<&[u8], usize>::new();
    for (statement, own_names) in syntax.top_level.iter().zip(&names_by_statement) {
        for token in syntax.tokens_of(statement) {
            if token.is_word() && !own_names.contains(&token.text) {
                *uses.entry(token.text).or_default() += 1;
            }
        }
    }

    let mut edit = Edit::default();
    for (statement, names) in syntax.top_level.iter().zip(&names_by_statement) {
        let is_needed = |name: &&[u8]| {
            uses.contains_key(name) || (is_kernel(&syntax, statement) && keeps_kernel(name))
        };
        if !names.is_empty() && !names.iter().any(is_needed) {
            edit.0
                .push(Replacement::removal(syntax.span(statement.tokens.clone())));
        }
    }
    edit
}

/// Returns no name for a statement that is not understood.
fn defined_names<'a>(syntax: &Syntax<'a>, statement: &Statement) -> Vec<&'a [u8]> {
    let tokens = &syntax.tokens;
    if !statement.blocks.is_empty() {
        let name = declared_name(tokens, statement.tokens.clone());
        return Vec::from_iter(name.map(|name| tokens[name].text));
    }

    let declarators = declarators_of(tokens, statement);
    let mut names = Vec::from_iter(
        declarators
            .iter()
            .map(|declarator| tokens[declarator.name].text),
    );
    let own_tokens = syntax.tokens_of(statement);
    let is_enum = own_tokens.iter().any(|token| token.is("enum"));
    for [before, name, after] in own_tokens.array_windows() {
        let is_tag = before.is_any(&["struct", "union", "enum"]) && after.is("{");
        let is_enumerator = is_enum && before.is_any(&["{", ","]);
        if name.is_word() && (is_tag || is_enumerator) {
            names.push(name.text);
        }
    }
    names
}

/// Removes one variable from each declaration that has any which nothing names.
pub fn unused_variables(source: &[u8]) -> Edit {
    let syntax = Syntax::parse(source);
    let tokens = &syntax.tokens;
    let mut edit = Edit::default();
    for block in syntax.blocks().into_iter().skip(1) {
        let block_end = block[block.len() - 1].tokens.end;
        for statement in block {
            let declarators = declarators_of(tokens, statement);
            let is_unused = |declarator: &Declarator| {
                let initialiser = declarator.initialiser.clone().unwrap_or_default();
                let scope = declarator.tokens.end..block_end;
                uses(tokens, declarator.name, scope).next().is_none()
                    && !may_have_an_effect(&tokens[initialiser])
            };
            if let Some(index) = declarators.iter().rposition(is_unused) {
                edit.0
                    .push(without_declarator(&syntax, statement, &declarators, index));
            }
        }
    }
    edit
}

/// Returns the indexes in `scope` at which the name at the index `name` stands again.
pub fn uses<'a>(
    tokens: &'a [Token],
    name: usize,
    scope: TokenRange,
) -> impl Iterator<Item = usize> + 'a {
    scope.filter(move |&index| {
        tokens[index].text == tokens[name].text && !tokens[index - 1].is_any(&[".", "->"])
    })
}

pub fn without_declarator(
    syntax: &Syntax,
    statement: &Statement,
    declarators: &[Declarator],
    index: usize,
) -> Replacement {
    let declarator = &declarators[index];
    let tokens = if declarators.len() == 1 {
        statement.tokens.clone()
    } else if index > 0 {
        declarator.tokens.start - 1..declarator.tokens.end
    } else {
        let type_tokens = declarator.tokens.start..declarator.name;
        let first_star = type_tokens
            .into_iter()
            .find(|&index| syntax.tokens[index].is("*"));
        first_star.unwrap_or(declarator.name)..declarator.tokens.end + 1
    };
    Replacement::removal(syntax.span(tokens))
}

/// A call counts as an effect, unless it is of a built-in function that is known to have none.
pub fn may_have_an_effect(tokens: &[Token]) -> bool {
    let pure_function = pattern!(
        bytes r"^(?:get_\w+|convert_\w+|as_\w+|vload\w*|read_image\w+|sizeof|mad|mad24|mul24|fma|f?min|f?max|f?abs|clamp|select|sqrt|dot)$"
    );
    let writes = |token: &Token| is_assignment(token) || token.is_any(&["++", "--"]);
    let calls = |[name, next]: &[Token; 2]| {
        name.is_word() && next.is("(") && !pure_function.is_match(name.text)
    };
    tokens.iter().any(writes) || tokens.array_windows().any(calls)
}

/// A parameter of a function, and where its body names it.
pub struct Parameter {
    pub tokens: TokenRange,
    pub uses: Vec<usize>,
}

pub fn parameters(syntax: &Syntax, function_name: &str) -> Option<Vec<Parameter>> {
    let declarations = syntax.parameters(function_name)?;
    let list_end = declarations.last()?.end;
    let function = syntax
        .functions()
        .find(|function| function.tokens.contains(&list_end))?;
    let parameter = |tokens: TokenRange| {
        let name = declared_name(&syntax.tokens, tokens.clone())?;
        let uses = uses(&syntax.tokens, name, list_end..function.tokens.end).collect();
        Some(Parameter { tokens, uses })
    };
    declarations.into_iter().map(parameter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prototype_keeps_no_function_and_an_enumerator_keeps_its_type() {
        let source = b"int f(int);\nenum { A };\ntypedef struct s { int i; } t;\nint f(int i) { return i; }\n\
                       kernel void j() {}\nkernel void k() { struct s x = { A }; }\n";
        let edit = unused_definitions(source, |name| name == b"k");
        assert_eq!(
            String::from_utf8(edit.apply(source)).unwrap(),
            "enum { A };\ntypedef struct s { int i; } t;\nkernel void k() { struct s x = { A }; }\n"
        );
    }

    #[test]
    fn a_variable_goes_unless_its_initialiser_does_something() {
        let source = b"void f() { int a = 1, b = g(); int c, d; d = 1; }";
        let edited = unused_variables(source).apply(source);
        assert_eq!(edited, b"void f() { int  b = g(); int  d; d = 1; }");
    }
}
