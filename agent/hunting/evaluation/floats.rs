//! Computes one lane of an operator or a built-in function on floats.
//!
//! Only results that need no rounding are accepted. They are the same whether or not a compiler
//! fuses a product with a sum, and under every rounding mode.

use super::undefined::{Undefined, require};
use crate::{
    agent::hunting::kernel::{Builtin, Operator},
    model::plan::Element,
};

/// Returns the bits of a number that the type holds exactly, as zero or as a normal number.
pub fn exact_bits(number: f64, element: Element) -> Result<u64, Undefined> {
    let is_normal = match element {
        Element::Float => (number as f32).is_normal(),
        _ => number.is_normal(),
    };
    let bits = element.bits_of_float(number);
    let is_exact = element.float_of_bits(bits) == number;
    require(is_exact && (is_normal || number == 0.0), Undefined::Inexact)?;
    Ok(bits)
}

/// Computes an operator that gives no truth value.
pub fn operate(operator: Operator, operands: &[f64]) -> Result<f64, Undefined> {
    match (operator, operands) {
        (Operator::Add, &[x, y]) => exact_sum(x, y),
        (Operator::Subtract, &[x, y]) => exact_sum(x, -y),
        (Operator::Multiply, &[x, y]) => exact_product(x, y),
        (Operator::Negate, &[x]) => Ok(-x),
        _ => Err(Undefined::IllFormed),
    }
}

pub fn call(builtin: Builtin, operands: &[f64]) -> Result<f64, Undefined> {
    Ok(match (builtin, operands) {
        (Builtin::Fabs, &[x]) => x.abs(),
        (Builtin::Floor, &[x]) => x.floor(),
        (Builtin::Ceil, &[x]) => x.ceil(),
        (Builtin::Trunc, &[x]) => x.trunc(),
        (Builtin::Rint, &[x]) => x.round_ties_even(),
        (Builtin::Round, &[x]) => x.round(),
        (Builtin::Sign, &[x]) if x == 0.0 => x,
        (Builtin::Sign, &[x]) => x.signum(),
        (Builtin::Maxmag, &[x, y]) if x.abs() != y.abs() => {
            if x.abs() > y.abs() {
                x
            } else {
                y
            }
        }
        (Builtin::Minmag, &[x, y]) if x.abs() != y.abs() => {
            if x.abs() < y.abs() {
                x
            } else {
                y
            }
        }
        (Builtin::Fmin | Builtin::Minmag, &[x, y]) => ordered(x, y)?[0],
        (Builtin::Fmax | Builtin::Maxmag, &[x, y]) => ordered(x, y)?[1],
        (Builtin::Copysign, &[x, y]) => x.copysign(y),
        (Builtin::Fdim, &[x, y]) if x > y => exact_sum(x, -y)?,
        (Builtin::Fdim, _) => 0.0,
        (Builtin::Fmod, &[x, y]) => x % y,
        (Builtin::Step, &[edge, x]) => {
            if x < edge {
                0.0
            } else {
                1.0
            }
        }
        (Builtin::Fma, &[x, y, z]) => exact_sum(exact_product(x, y)?, z)?,
        _ => return Err(Undefined::IllFormed),
    })
}

/// Of two zeros with different signs, either may count as the smaller.
fn ordered(x: f64, y: f64) -> Result<[f64; 2], Undefined> {
    require(x != y || x.to_bits() == y.to_bits(), Undefined::BadOperand)?;
    Ok(if x < y { [x, y] } else { [y, x] })
}

fn exact_sum(x: f64, y: f64) -> Result<f64, Undefined> {
    let sum = x + y;
    // Taking away the larger operand is always exact, so one of these shows any rounding.
    require(sum - x == y && sum - y == x, Undefined::Inexact)?;
    Ok(sum)
}

fn exact_product(x: f64, y: f64) -> Result<f64, Undefined> {
    let product = x * y;
    let is_far_from_underflow = x == 0.0 || y == 0.0 || product.abs() > 1e-200;
    let rounding_error = x.mul_add(y, -product);
    require(
        is_far_from_underflow && rounding_error == 0.0,
        Undefined::Inexact,
    )?;
    Ok(product)
}
