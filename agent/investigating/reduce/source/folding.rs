//! Folds constants, and removes the parentheses, braces and branches that mean nothing.

use super::{
    constants::{evaluate, int_literal},
    declarations::declarators_of,
    edit::{Edit, Replacement},
    expressions::{Expression, Form},
    places::{header, places},
};
use crate::opencl_c::{
    lexer::Token,
    statements::{Statement, Syntax},
};

/// Declarations are joined while they stay within this many bytes.
const MAX_JOINED_LENGTH: usize = 90;

/// Returns one round of folding. Its result may allow another.
pub fn fold(source: &[u8]) -> Edit {
    let syntax = Syntax::parse(source);
    let mut folder = Folder {
        source,
        syntax: &syntax,
        edit: Edit::default(),
    };
    for place in places(&syntax) {
        folder.fold_expression(&place.expression, None);
    }
    for block in syntax.blocks().into_iter().skip(1) {
        for statement in block {
            folder.fold_statement(statement, block.len());
        }
    }
    // Other replacements may lie in the same statements, so they go first.
    if folder.edit.0.is_empty() {
        for block in syntax.blocks().into_iter().skip(1) {
            folder.join_declarations(block);
        }
    }
    folder.edit
}

struct Folder<'a> {
    source: &'a [u8],
    syntax: &'a Syntax<'a>,
    edit: Edit,
}

impl Folder<'_> {
    fn fold_expression(&mut self, expression: &Expression, parent: Option<&Expression>) {
        if let Some(text) = self.shorter_text(expression, parent) {
            let tokens = expression.tokens.clone();
            self.edit
                .0
                .push(Replacement::of_tokens(self.syntax, tokens, text));
            return;
        }
        for operand in &expression.operands {
            self.fold_expression(operand, Some(expression));
        }
    }

    fn shorter_text(
        &self,
        expression: &Expression,
        parent: Option<&Expression>,
    ) -> Option<Vec<u8>> {
        let is_literal = |value| expression.tokens.len() == if value < 0 { 2 } else { 1 };
        if let Some(value) = self.value(expression)
            && i32::try_from(value).is_ok()
            && !is_literal(value)
        {
            return Some(value.to_string().into());
        }
        let operand = match expression.form {
            Form::Parentheses if !needs_parentheses(expression, parent) => &expression.operands[0],
            _ => self.deciding_operand(expression)?,
        };
        Some(self.source[self.syntax.span(operand.tokens.clone())].to_vec())
    }

    /// Returns the operand that has the value of the whole, such as the `x` of `x + 0`.
    fn deciding_operand<'e>(&self, expression: &'e Expression) -> Option<&'e Expression> {
        match (expression.form, expression.operands.as_slice()) {
            (Form::Conditional, [condition, yes, no]) => {
                Some(if self.value(condition)? != 0 { yes } else { no })
            }
            (Form::Binary(_), [left, right]) => {
                let operator = expression.operator(&self.syntax.tokens).text;
                match (self.value(left), operator, self.value(right)) {
                    (_, b"+" | b"-" | b"|" | b"^" | b"<<" | b">>", Some(0))
                    | (_, b"*" | b"/", Some(1)) => Some(left),
                    (Some(0), b"+" | b"|" | b"^", _) | (Some(1), b"*", _) => Some(right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn value(&self, expression: &Expression) -> Option<i64> {
        evaluate(&self.syntax.tokens, expression, int_literal)
    }

    fn fold_statement(&mut self, statement: &Statement, statements_in_block: usize) {
        let tokens = &self.syntax.tokens;
        let first = &tokens[statement.tokens.start];
        let has_braces_around = tokens[statement.tokens.start - 1].is_any(&["{", "}", ";"]);
        let declares = |inner: &Statement| !declarators_of(tokens, inner).is_empty();

        let kept: &[Statement] = if first.is(";") && has_braces_around {
            &[]
        } else if first.is("{")
            && let [block] = statement.blocks.as_slice()
        {
            if statements_in_block > 1 && block.iter().any(declares) {
                return;
            }
            block
        } else if first.is("if")
            && let Some(arm) = self.only_arm(statement)
        {
            arm
        } else {
            return;
        };

        let mut text = match kept {
            [] => Vec::new(),
            [first, ..] => {
                let end = kept[kept.len() - 1].tokens.end;
                self.source[self.syntax.span(first.tokens.start..end)].to_vec()
            }
        };
        if first.is("if") {
            text = [b"{ ", text.as_slice(), b" }"].concat();
        }
        let tokens = statement.tokens.clone();
        self.edit
            .0
            .push(Replacement::of_tokens(self.syntax, tokens, text));
    }

    /// Makes `int a, b;` of the first `int a; int b;` in the block.
    fn join_declarations(&mut self, block: &[Statement]) {
        let tokens = &self.syntax.tokens;
        let plain_type = |statement: &Statement| {
            let name = declarators_of(tokens, statement).first()?.name;
            let type_tokens = &tokens[statement.tokens.start..name];
            let is_plain = type_tokens.iter().all(Token::is_word);
            is_plain.then(|| Vec::from_iter(type_tokens.iter().map(|token| token.text)))
        };
        for [first, second] in block.array_windows() {
            if self
                .syntax
                .span(first.tokens.start..second.tokens.end)
                .len()
                <= MAX_JOINED_LENGTH
                && let Some(type_words) = plain_type(first)
                && plain_type(second).as_ref() == Some(&type_words)
            {
                let joint = first.tokens.end - 1..second.tokens.start + type_words.len();
                self.edit
                    .0
                    .push(Replacement::of_tokens(self.syntax, joint, ","));
                return;
            }
        }
    }

    /// Returns what is left of an `if` whose condition is constant.
    fn only_arm<'s>(&self, statement: &'s Statement) -> Option<&'s [Statement]> {
        let tokens = &self.syntax.tokens;
        let condition = Expression::parse(tokens, header(tokens, statement)?);
        let arm = usize::from(self.value(&condition)? == 0);
        Some(statement.blocks.get(arm).map_or(&[], Vec::as_slice))
    }
}

/// Parentheses between different binary operators stay, since compilers warn without them.
fn needs_parentheses(group: &Expression, parent: Option<&Expression>) -> bool {
    let inner = &group.operands[0];
    if inner.form <= Form::Assignment {
        return true;
    }
    let Some(parent) = parent else {
        return false;
    };
    let is_first = parent.tokens.start == group.tokens.start;
    match parent.form {
        // The parentheses after a cast may be those of a vector literal.
        Form::Cast => true,
        Form::Index if is_first => !inner.is_tight(),
        Form::Prefix | Form::Postfix => !inner.is_tight(),
        Form::Binary(_) => inner.form < Form::Cast && !(is_first && inner.form == parent.form),
        Form::Conditional => inner.form == Form::Conditional,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(body: &str) -> String {
        let mut source = format!("void f() {{ {body} }}").into_bytes();
        for _ in 0..8 {
            source = fold(&source).apply(&source);
        }
        let text = String::from_utf8(source).unwrap();
        text["void f() {".len()..text.len() - 1].trim().to_owned()
    }

    #[test]
    fn only_what_means_nothing_is_folded_away() {
        for (body, expected) in [
            ("int t[((2*(3+16)-1)/16)];", "int t[2];"),
            (
                "a = (b) + 0 - (c - d) * (int)sizeof(float);",
                "a = b - (c - d) * 4;",
            ),
            (
                "a = -(2 - 3) + (float2)(b, c).x;",
                "a = 1 + (float2)(b, c).x;",
            ),
            ("if (64 - 0 == 1) a = 0; else { b++; }", "b++;"),
            ("int a = 1; int b; int *c;", "int a = 1, b; int *c;"),
            ("a = 1u - 2 + 1 / 0;", "a = 1u - 2 + 1 / 0;"),
            ("a = *(global int *)(p + 4);", "a = *(global int *)(p + 4);"),
        ] {
            assert_eq!(folded(body), expected);
        }
    }
}
