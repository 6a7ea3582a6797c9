//! Shrinks a failing kernel on its own tree.
//!
//! An edit need not keep the kernel's meaning. The host works out the new answer, and throws away
//! what has become undefined before any driver sees it.

mod editing;
mod expressions;
mod launch;
mod reducer;
mod statements;
mod variables;

pub use reducer::{Reduction, ReductionEnd};
