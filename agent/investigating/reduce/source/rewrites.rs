//! The edits that put something smaller in the place of what they remove.

use std::iter;

use super::{
    edit::{Edit, Replacement},
    expressions::{Expression, Form},
    places::{Role, places},
    variables::operand_text,
};
use crate::opencl_c::{lexer::TokenKind, statements::Syntax};

/// Longer lists of operands are tables, whose entries are not worth a try each.
const MAX_OPERANDS: usize = 8;

/// Puts an operand or a constant in the place of each expression.
pub fn simpler_expressions(source: &[u8]) -> Vec<Edit> {
    let syntax = Syntax::parse(source);
    let mut simplifier = Simplifier {
        source,
        syntax: &syntax,
        edits: Vec::new(),
    };
    for place in places(&syntax) {
        if place.role != Role::ArraySize {
            simplifier.visit(&place.expression, place.role);
        }
    }
    simplifier.edits
}

struct Simplifier<'a> {
    source: &'a [u8],
    syntax: &'a Syntax<'a>,
    edits: Vec<Edit>,
}

impl Simplifier<'_> {
    fn visit(&mut self, expression: &Expression, role: Role) {
        let tokens = &self.syntax.tokens;
        let first = &tokens[expression.tokens.start];
        // The arguments of these are flags and dimensions, of which few values are legal.
        let has_fixed_arguments = first.text.starts_with(b"get_")
            || first.text.ends_with(b"barrier")
            || first.text.ends_with(b"fence");
        if role != Role::Effect {
            self.replace(expression, role);
        }
        if expression.operands.len() > MAX_OPERANDS
            || (expression.form == Form::Call && has_fixed_arguments)
        {
            return;
        }

        for (position, operand) in expression.operands.iter().enumerate() {
            let is_divisor = position == 1
                && matches!(expression.form, Form::Binary(_) | Form::Assignment)
                && expression.operator(tokens).is_any(&["/", "%", "/=", "%="]);
            let operand_role = match expression.form {
                // Oclgrind does not report a division by zero.
                _ if is_divisor => continue,
                Form::Assignment | Form::Index if position == 0 => Role::Effect,
                Form::Postfix | Form::Parentheses => Role::Effect,
                _ if role == Role::LoopCondition => role,
                _ => Role::Value,
            };
            self.visit(operand, operand_role);
        }
    }

    fn replace(&mut self, expression: &Expression, role: Role) {
        let mut inner = expression;
        while inner.form == Form::Parentheses {
            inner = &inner.operands[0];
        }
        let first = &self.syntax.tokens[inner.tokens.start];
        let is_literal = inner.form == Form::Single && !first.is_word();
        if is_literal || first.text.starts_with(b"CLK_") || inner.form == Form::Braces {
            return;
        }

        let mut texts = vec![b"0".to_vec()];
        // A loop whose condition is always true costs a whole timeout.
        if role != Role::LoopCondition && matches!(inner.form, Form::Call | Form::Index) {
            texts.push(b"1".to_vec());
        }
        let is_logical = matches!(inner.form, Form::Binary(0 | 1));
        if role != Role::LoopCondition || is_logical {
            let useful_operands = inner.operands.iter().take(MAX_OPERANDS).filter(|operand| {
                operand.form != Form::Single || self.syntax.tokens[operand.tokens.start].is_word()
            });
            texts.extend(
                useful_operands.map(|operand| operand_text(self.source, self.syntax, operand)),
            );
        }
        for text in texts {
            let tokens = expression.tokens.clone();
            self.edits
                .push(Replacement::of_tokens(self.syntax, tokens, text).into());
        }
    }
}

/// Puts each arm of an `#if` in the place of the whole, and then nothing.
pub fn chosen_arms(source: &[u8]) -> Vec<Edit> {
    let syntax = Syntax::parse(source);
    let mut edits = Vec::new();
    let mut open_groups = Vec::new();
    for directive in syntax
        .tokens
        .iter()
        .filter(|token| token.kind == TokenKind::Directive)
    {
        let Some(keyword) = directive.directive_keyword() else {
            continue;
        };
        if keyword.is_any(&["if", "ifdef", "ifndef"]) {
            open_groups.push(vec![directive.span.clone()]);
        } else if keyword.is_any(&["elif", "else"])
            && let Some(group) = open_groups.last_mut()
        {
            group.push(directive.span.clone());
        } else if keyword.is("endif")
            && let Some(mut group) = open_groups.pop()
        {
            group.push(directive.span.clone());
            let whole = group[0].start..directive.span.end;
            edits.push(Edit::from(Vec::from_iter(iter::once(whole.clone()))));
            for [before, after] in group.array_windows() {
                edits.push(vec![whole.start..before.end, after.start..whole.end].into());
            }
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{
        super::{
            folding, layout, unused,
            variables::{first_rounds, inlined_variables},
        },
        *,
    };

    fn bodies(edits_of: fn(&[u8]) -> Vec<Edit>, body: &str) -> Vec<String> {
        let source = format!("void f() {{ {body} }}").into_bytes();
        let body_after = |edit: &Edit| {
            let text = String::from_utf8(edit.apply(&source)).unwrap();
            text["void f() {".len()..text.len() - 1].trim().to_owned()
        };
        edits_of(&source).iter().map(body_after).collect()
    }

    #[test]
    fn an_expression_gives_way_to_an_operand_or_a_constant_but_no_divisor_does() {
        assert_eq!(
            bodies(simpler_expressions, "o[0] = a / b;"),
            ["o[0] = 0;", "o[0] = a;", "o[0] = b;", "o[0] = 0 / b;"]
        );
    }

    #[test]
    fn a_loop_and_a_variable_leave_their_first_values() {
        assert_eq!(
            bodies(first_rounds, "for (int i = 1; i < 4; i++) o[i] = s.i;"),
            ["o[1] = s.i;"]
        );
        assert_eq!(
            bodies(inlined_variables, "int a = b + 1, c = 0; c += a * 2;"),
            ["int  c = 0; c += (b + 1) * 2;"]
        );
        assert_eq!(
            bodies(inlined_variables, "a = b; a = a + 1; f(a, a);"),
            ["a = b + 1; f(a, a);"]
        );
    }

    proptest! {
        #![proptest_config(crate::fuzz::config())]

        #[test]
        fn any_text_can_be_edited(body in r"(if|for|do|else|int |a |1|#if\n|#endif\n|[{}()\[\];:?,=*.+]){0,30}") {
            let source = format!("void f(int a) {{ {body}").into_bytes();
            let mut edits = vec![folding::fold(&source), unused::unused_variables(&source)];
            edits.push(unused::unused_definitions(&source, |_| false));
            for edits_of in [simpler_expressions, inlined_variables, first_rounds, chosen_arms] {
                edits.extend(edits_of(&source));
            }
            for edit in edits {
                edit.apply(&source);
            }
            let token_count = |text: &[u8]| Syntax::parse(text).tokens.len();
            prop_assert!(token_count(&layout::tidy(&source)) <= token_count(&source));
        }
    }
}
