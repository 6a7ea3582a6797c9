//! The tree of a generated kernel.
//!
//! Any edit of a tree is allowed. `evaluation` then says whether the result is still a valid
//! kernel, and what it must compute.

mod expression;
mod operation;
mod range;
mod statement;
mod tree;
mod value;
mod variable;

pub use expression::{Expr, Id, Mention, Place};
pub use operation::{Builtin, Conversion, Linkage, Operation, Operator, Rounding, Swizzle};
pub use range::WorkRange;
pub use statement::{
    Arm, Atomic, AtomicFunction, Block, Fence, Field, Loop, LoopForm, Statement, mentions_in,
};
pub use tree::Kernel;
pub use value::{INT, UINT, Value, WIDTHS, bit_count, integer_element, range_of, unsigned};
pub use variable::{Item, Space, Variable, VariableId};
