//! The reason why a kernel has no single right answer.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// No compiler would take the source.
    IllFormed,
    Overflow,
    DivisionByZero,
    /// An operand is outside what its function is defined for.
    BadOperand,
    /// A float needs rounding, or is infinite, not a number or subnormal.
    Inexact,
    OutOfBounds,
    Uninitialised,
    Race,
    DivergentBarrier,
    /// The kernel might not end, or at least not soon.
    TooLong,
}

pub fn require(condition: bool, otherwise: Undefined) -> Result<(), Undefined> {
    if condition { Ok(()) } else { Err(otherwise) }
}
