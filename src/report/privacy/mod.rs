//! Scrubs host names, user names and private folders out of what is sent to others.
//!
//! `names` and `paths` find them in a text, and [`Scrubber`] replaces them. `runs` and `sources`
//! apply that to a run document and to a case's files.

mod c_files;
mod json;
mod names;
mod paths;
mod runs;
mod scrubber;
mod sources;

pub use runs::scrub_run;
pub use scrubber::{Scrubber, was_a_private_path};

#[cfg(test)]
mod tests;
