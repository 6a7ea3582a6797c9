//! Reads OpenCL C without a compiler.

pub mod directives;
pub mod kernels;
pub mod signatures;
pub mod source;
pub mod unconditional;
