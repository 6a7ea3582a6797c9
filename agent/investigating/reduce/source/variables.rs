//! Puts values in the place of variables.

use super::{
    cautious_cuts::may_be_written,
    declarations::{before_semicolon, declarators, declarators_of},
    edit::{Edit, Replacement},
    expressions::{Expression, split},
    places::header,
    unused::{may_have_an_effect, uses, without_declarator},
};
use crate::opencl_c::statements::{Statement, Syntax, TokenRange};

/// Returns the text of an expression, in parentheses unless it can stand anywhere.
pub fn operand_text(source: &[u8], syntax: &Syntax, expression: &Expression) -> Vec<u8> {
    let text = &source[syntax.span(expression.tokens.clone())];
    if expression.is_tight() {
        text.to_vec()
    } else {
        [b"(", text, b")"].concat()
    }
}

/// Puts its value in the place of each variable that keeps it, where that is shorter.
pub fn inlined_variables(source: &[u8]) -> Vec<Edit> {
    let syntax = Syntax::parse(source);
    let tokens = &syntax.tokens;
    let mut edits = Vec::new();
    for block in syntax.blocks().into_iter().skip(1) {
        let block_end = block[block.len() - 1].tokens.end;
        for statement in block {
            edits.extend(inlined_assignment(source, &syntax, statement, block_end));
            let declarators = declarators_of(tokens, statement);
            for (index, declarator) in declarators.iter().enumerate() {
                let Some(initialiser) = declarator.initialiser.clone() else {
                    continue;
                };
                let scope = declarator.tokens.end..block_end;
                let uses = Vec::from_iter(uses(tokens, declarator.name, scope));
                let is_shorter = uses.len() <= 1 || initialiser.len() == 1;
                let changes = uses.iter().any(|&at| may_be_written(tokens, at));
                if !is_shorter
                    || changes
                    || !declarator.suffix().is_empty()
                    || initialiser.is_empty()
                {
                    continue;
                }
                let mut edit = substitution(source, &syntax, &uses, initialiser);
                edit.0
                    .push(without_declarator(&syntax, statement, &declarators, index));
                edits.push(edit);
            }
        }
    }
    edits
}

/// Carries the value of `name = value;` forward, as far as the next assignment.
fn inlined_assignment(
    source: &[u8],
    syntax: &Syntax,
    statement: &Statement,
    block_end: usize,
) -> Option<Edit> {
    let tokens = &syntax.tokens;
    let range = before_semicolon(tokens, statement)?;
    if !matches!(&tokens[range.clone()], [name, equals, _, ..] if name.is_word() && equals.is("="))
    {
        return None;
    }
    let value = range.start + 2..range.end;

    let mut reads = Vec::new();
    let mut end = block_end;
    for at in uses(tokens, range.start, statement.tokens.end..block_end) {
        if at >= end {
            break;
        }
        if !may_be_written(tokens, at) {
            reads.push(at);
        } else if tokens.get(at + 1)?.is("=") {
            end = (at..block_end).find(|&index| tokens[index].is(";"))?;
        } else {
            return None;
        }
    }
    if reads.is_empty() || (reads.len() > 1 && value.len() > 1) {
        return None;
    }
    let mut edit = substitution(source, syntax, &reads, value);
    edit.0
        .push(Replacement::removal(syntax.span(statement.tokens.clone())));
    Some(edit)
}

fn substitution(source: &[u8], syntax: &Syntax, uses: &[usize], value: TokenRange) -> Edit {
    let text = operand_text(source, syntax, &Expression::parse(&syntax.tokens, value));
    let replace = |&at: &usize| Replacement::of_tokens(syntax, at..at + 1, text.clone());
    Edit(uses.iter().map(replace).collect())
}

/// Puts the first round of each `for` loop in the place of the loop.
pub fn first_rounds(source: &[u8]) -> Vec<Edit> {
    let syntax = Syntax::parse(source);
    let statements = syntax.blocks().into_iter().flatten();
    statements
        .filter(|statement| syntax.tokens[statement.tokens.start].is("for"))
        .filter_map(|statement| first_round(source, &syntax, statement))
        .collect()
}

fn first_round(source: &[u8], syntax: &Syntax, for_loop: &Statement) -> Option<Edit> {
    let tokens = &syntax.tokens;
    let header = header(tokens, for_loop)?;
    let body = header.end + 1..for_loop.tokens.end;
    let start = split(tokens, header.clone(), ";").remove(0);

    let mut edit = Edit::default();
    for declarator in declarators(tokens, start) {
        let value = declarator.initialiser?;
        if value.is_empty() || may_have_an_effect(&tokens[value.clone()]) {
            return None;
        }
        let uses = Vec::from_iter(uses(tokens, declarator.name, body.clone()));
        edit.0.extend(substitution(source, syntax, &uses, value).0);
    }
    let head = for_loop.tokens.start..body.start.min(body.end);
    edit.0.push(Replacement::of_tokens(syntax, head, " "));
    Some(edit)
}
