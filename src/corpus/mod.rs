//! Reads case files into Plans.

mod piglit;
