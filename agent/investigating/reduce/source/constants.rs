//! Works out the value of an expression that has only whole numbers in it.

use bstr::ByteSlice;

use super::expressions::{Expression, Form};
use crate::{model::plan::ValueType, opencl_c::lexer::Token};

/// Gives the value of a name or a literal.
pub type ValueOfToken = fn(&Token) -> Option<i64>;

/// Reads a literal of the type `int`. Others would not compute as whole numbers do.
pub fn int_literal(token: &Token) -> Option<i64> {
    let value = digits_value(token.text.to_str().ok()?)?;
    i32::try_from(value).ok().map(i64::from)
}

/// Reads a token as `#if` does, where every name that is left stands for zero.
pub fn preprocessor_value(token: &Token) -> Option<i64> {
    if token.is_word() {
        return Some(token.is("true").into());
    }
    let text = token.text.to_str().ok()?;
    digits_value(text.trim_end_matches(['u', 'U', 'l', 'L']))
}

fn digits_value(text: &str) -> Option<i64> {
    let (digits, radix) = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None if text.starts_with('0') => (text, 8),
        None => (text, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}

pub fn evaluate(tokens: &[Token], expression: &Expression, value_of: ValueOfToken) -> Option<i64> {
    let operand = |index: usize| evaluate(tokens, &expression.operands[index], value_of);
    let own_tokens = &tokens[expression.tokens.clone()];
    match (expression.form, own_tokens) {
        (Form::Single, [token]) => value_of(token),
        (Form::Parentheses, _) => operand(0),
        (Form::Prefix, [operator, ..]) => match operator.text {
            b"-" => operand(0)?.checked_neg(),
            b"+" => operand(0),
            b"!" => Some((operand(0)? == 0).into()),
            b"~" => Some(!operand(0)?),
            _ => None,
        },
        (Form::Cast, [_, name, close, rest @ ..]) if name.is("int") && close.is(")") => {
            match rest {
                [sizeof, _, name, _] if sizeof.is("sizeof") => size_of_type(name),
                _ => operand(0),
            }
        }
        (Form::Conditional, _) => operand(if operand(0)? != 0 { 1 } else { 2 }),
        (Form::Binary(_), _) => {
            let left = operand(0)?;
            match expression.operator(tokens).text {
                b"&&" if left == 0 => Some(0),
                b"||" if left != 0 => Some(1),
                operator => binary(left, operator, operand(1)?),
            }
        }
        _ => None,
    }
}

fn size_of_type(name: &Token) -> Option<i64> {
    let value_type: ValueType = name.text.to_str().ok()?.parse().ok()?;
    let size = value_type.element().size() * value_type.width().next_power_of_two();
    size.try_into().ok()
}

fn binary(left: i64, operator: &[u8], right: i64) -> Option<i64> {
    match operator {
        b"+" => left.checked_add(right),
        b"-" => left.checked_sub(right),
        b"*" => left.checked_mul(right),
        b"/" => left.checked_div(right),
        b"%" => left.checked_rem(right),
        b"<<" if (0..32).contains(&right) => left.checked_mul(1 << right),
        b">>" if (0..32).contains(&right) => Some(left >> right),
        b"&" => Some(left & right),
        b"|" => Some(left | right),
        b"^" => Some(left ^ right),
        b"&&" | b"||" => Some((right != 0).into()),
        b"==" => Some((left == right).into()),
        b"!=" => Some((left != right).into()),
        b"<" => Some((left < right).into()),
        b">" => Some((left > right).into()),
        b"<=" => Some((left <= right).into()),
        b">=" => Some((left >= right).into()),
        _ => None,
    }
}
