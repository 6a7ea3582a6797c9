//! Tests `drivers`, `--with` and `bisect`.

mod bisect;
mod installing;
mod mirror;
mod real_drivers;
