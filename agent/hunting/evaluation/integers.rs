//! Computes one lane of an operator or a built-in function on integers.

use super::undefined::{Undefined, require};
use crate::{
    agent::hunting::kernel::{Builtin, Operator, bit_count, range_of},
    model::plan::{Element, ValueType},
};

/// Converts a number to a type. C99 6.3.1.3 wraps it only if the type is unsigned.
pub fn fit(number: i128, element: Element) -> Result<i128, Undefined> {
    if element.is_signed() {
        require(range_of(element).contains(&number), Undefined::Overflow)?;
    }
    Ok(element.integer_of_bits(element.bits_of_integer(number)))
}

pub fn saturate(number: i128, element: Element) -> i128 {
    let range = range_of(element);
    number.clamp(*range.start(), *range.end())
}

/// Computes an operator that gives no truth value.
pub fn operate(operator: Operator, ty: ValueType, operands: &[i128]) -> Result<i128, Undefined> {
    // A narrow scalar is promoted to `int`, and the lanes of a vector are not.
    let is_promoted = ty.width() == 1 && ty.element().size() < 4;
    let working = if is_promoted {
        Element::Int
    } else {
        ty.element()
    };

    let left = operands[0];
    let right = operands[operands.len() - 1];
    let shift = right.rem_euclid(bit_count(working).into());
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        // Only two `ulong`s can wrap here, and of their product only the low bits count.
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide | Operator::Remainder => {
            require(right != 0, Undefined::DivisionByZero)?;
            let quotient = fit(left / right, working)?;
            if operator == Operator::Divide {
                quotient
            } else {
                left % right
            }
        }
        Operator::And => left & right,
        Operator::Or => left | right,
        Operator::Xor => left ^ right,
        Operator::ShiftLeft => {
            require(left >= 0, Undefined::Overflow)?;
            left << shift
        }
        Operator::ShiftRight => left >> shift,
        Operator::Negate => -left,
        Operator::Invert => !left,
        _ => return Err(Undefined::IllFormed),
    };
    fit(fit(result, working)?, ty.element())
}

/// Computes a function whose lanes are independent. `element` is the type of the first operand.
pub fn call(builtin: Builtin, element: Element, operands: &[i128]) -> Result<i128, Undefined> {
    let bit_count = bit_count(element);
    let bits = element.bits_of_integer(operands[0]);
    Ok(match (builtin, operands) {
        (Builtin::Abs, &[x]) => fit(x.abs(), element)?,
        (Builtin::AbsDiff, &[x, y]) => (x - y).abs(),
        (Builtin::AddSat, &[x, y]) => saturate(x + y, element),
        (Builtin::SubSat, &[x, y]) => saturate(x - y, element),
        (Builtin::Hadd, &[x, y]) => (x + y) >> 1,
        (Builtin::Rhadd, &[x, y]) => (x + y + 1) >> 1,
        (Builtin::Clamp, &[x, low, high]) => {
            require(low <= high, Undefined::BadOperand)?;
            x.clamp(low, high)
        }
        (Builtin::Clz, _) => (bits.leading_zeros() - (64 - bit_count)).into(),
        (Builtin::Popcount, _) => bits.count_ones().into(),
        (Builtin::MulHi, &[x, y]) => high_half_of_product(x, y, element),
        (Builtin::MadHi, &[x, y, z]) => fit(high_half_of_product(x, y, element) + z, element)?,
        (Builtin::MadSat, &[x, y, z]) => saturate(x.saturating_mul(y).saturating_add(z), element),
        (Builtin::Max, &[x, y]) => x.max(y),
        (Builtin::Min, &[x, y]) => x.min(y),
        (Builtin::Rotate, &[_, count]) => {
            let shifted = i128::from(bits) << count.rem_euclid(bit_count.into());
            shifted | shifted >> bit_count
        }
        (Builtin::Upsample, &[high, low]) => high << bit_count | low,
        (Builtin::Mul24, &[x, y]) => product_of_24_bits(x, y, element)?,
        (Builtin::Mad24, &[x, y, z]) => fit(product_of_24_bits(x, y, element)? + z, element)?,
        (Builtin::Bitselect, &[no, yes, mask]) => no & !mask | yes & mask,
        _ => return Err(Undefined::IllFormed),
    })
}

fn high_half_of_product(x: i128, y: i128, element: Element) -> i128 {
    if element.is_signed() {
        (x * y) >> bit_count(element)
    } else {
        ((x.cast_unsigned() * y.cast_unsigned()) >> bit_count(element)).cast_signed()
    }
}

fn product_of_24_bits(x: i128, y: i128, element: Element) -> Result<i128, Undefined> {
    let allowed = if element.is_signed() {
        -(1 << 23)..1 << 23
    } else {
        0..1 << 24
    };
    require(
        allowed.contains(&x) && allowed.contains(&y),
        Undefined::BadOperand,
    )?;
    require(range_of(element).contains(&(x * y)), Undefined::Overflow)?;
    Ok(x * y)
}
