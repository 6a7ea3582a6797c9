//! Reads OpenCL C without a compiler. All of it stands on the one `lexer`.
//!
//! No `#if` is evaluated and no macro is expanded here, since either can depend on the driver.

pub mod directives;
pub mod kernels;
pub mod lexer;
pub mod reachable;
pub mod signatures;
pub mod source;
pub mod statements;
pub mod unconditional;
