//! Applies an operation to whole values, lane by lane.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{conversions, floats, integers, undefined::Undefined};
use crate::{
    agent::hunting::kernel::{Builtin, Operation, Operator, Value},
    model::plan::ValueType,
};

pub fn apply(operation: &Operation, operands: &[Value]) -> Result<Value, Undefined> {
    let types = operands.iter().map(|operand| operand.ty).collect_vec();
    let ty = operation.result_type(&types).ok_or(Undefined::IllFormed)?;
    let lanes = (0..ty.width()).map(|lane| compute_lane(operation, operands, ty, lane));
    let value = lanes.process_results(|bits| Value::of_bits(ty.element(), bits))?;
    require_ordinary(value)
}

/// A float that is made from bits can be one that devices need not support.
pub fn require_ordinary(value: Value) -> Result<Value, Undefined> {
    if value.element().is_float() {
        for lane in 0..value.ty.width() {
            floats::exact_bits(value.float(lane), value.element())?;
        }
    }
    Ok(value)
}

fn compute_lane(
    operation: &Operation,
    operands: &[Value],
    ty: ValueType,
    lane: usize,
) -> Result<u64, Undefined> {
    let first = &operands[0];
    let element = ty.element();
    let as_integers = || {
        operands
            .iter()
            .map(|operand| operand.integer(lane))
            .collect_vec()
    };
    let as_floats = || {
        operands
            .iter()
            .map(|operand| operand.float(lane))
            .collect_vec()
    };

    Ok(match operation {
        Operation::Operator(operator) if operator.gives_truth() => {
            // True is 1 in a scalar, and all bits in a lane of a vector.
            let true_number = if ty.width() == 1 { 1 } else { -1 };
            element.bits_of_integer(true_number * i128::from(holds(*operator, operands, lane)))
        }
        Operation::Operator(operator) if element.is_float() => {
            floats::exact_bits(floats::operate(*operator, &as_floats())?, element)?
        }
        Operation::Operator(operator) => {
            element.bits_of_integer(integers::operate(*operator, ty, &as_integers())?)
        }
        Operation::Builtin(Builtin::Any) => top_bits(first).any(|is_set| is_set).into(),
        Operation::Builtin(Builtin::All) => top_bits(first).all(|is_set| is_set).into(),
        Operation::Builtin(Builtin::Select) => {
            let mask = &operands[2];
            let takes_second = if ty.width() == 1 {
                mask.is_true()
            } else {
                mask.has_top_bit(lane)
            };
            operands[usize::from(takes_second)].bits()[lane]
        }
        Operation::Builtin(Builtin::Shuffle | Builtin::Shuffle2) => {
            let (mask, sources) = operands.split_last().expect("a shuffle has a mask");
            let choices = joined_lanes(sources);
            choices[(mask.bits()[lane] % choices.len() as u64) as usize]
        }
        Operation::Builtin(builtin) if element.is_float() => {
            floats::exact_bits(floats::call(*builtin, &as_floats())?, element)?
        }
        Operation::Builtin(builtin) => {
            element.bits_of_integer(integers::call(*builtin, first.element(), &as_integers())?)
        }
        Operation::Conditional => operands[if first.is_true() { 1 } else { 2 }].bits()[lane],
        Operation::Convert(conversion) => conversions::convert(*conversion, first, lane)?,
        Operation::Reinterpret(_) | Operation::Helper(_) => first.bits()[lane],
        Operation::Swizzle(swizzle) => {
            let lanes = swizzle
                .lanes(first.ty.width())
                .ok_or(Undefined::IllFormed)?;
            first.bits()[lanes[lane]]
        }
        Operation::Compose(_) => {
            let parts = joined_lanes(operands);
            parts[lane % parts.len()]
        }
    })
}

fn top_bits(value: &Value) -> impl Iterator<Item = bool> {
    (0..value.ty.width()).map(|lane| value.has_top_bit(lane))
}

fn joined_lanes(values: &[Value]) -> Vec<u64> {
    values.iter().flat_map(Value::bits).copied().collect()
}

fn holds(operator: Operator, operands: &[Value], lane: usize) -> bool {
    let left = &operands[0];
    let right = &operands[operands.len() - 1];
    let order = if left.element().is_float() {
        left.float(lane).partial_cmp(&right.float(lane))
    } else {
        Some(left.integer(lane).cmp(&right.integer(lane)))
    };
    let is_set = |value: &Value| value.bits()[lane] != 0;

    match operator {
        Operator::Not => !is_set(left),
        Operator::Both => is_set(left) && is_set(right),
        Operator::Either => is_set(left) || is_set(right),
        Operator::Less => order.is_some_and(Ordering::is_lt),
        Operator::AtMost => order.is_some_and(Ordering::is_le),
        Operator::Greater => order.is_some_and(Ordering::is_gt),
        Operator::AtLeast => order.is_some_and(Ordering::is_ge),
        Operator::Equal => order.is_some_and(Ordering::is_eq),
        _ => !order.is_some_and(Ordering::is_eq),
    }
}
