//! Writes kernels as OpenCL C, and as Plans that expect their answers.

mod expressions;
mod literals;
mod names;
mod plan;
mod source;
mod statements;

pub use plan::{SolvedKernel, shared_plan};
