//! Checks that the manual agrees with the product.
//!
//! The examples of a page run in order, in one shell and one empty folder. The words after a
//! block's opening fence say what it is:
//!
//! | fence | the test |
//! |---|---|
//! | `sh example` | Runs it on Debian's PoCL. |
//! | `sh lab` | Runs it where `--with` may download drivers. |
//! | `c my-cases/a.cl` | Saves it under that name. |
//! | `text output` | Compares it with what the block before it prints, stdout and stderr together. |
//!
//! `output.rs` says what may vary in an output, and `history.rs` how a table becomes a history.
//! After a message has been reworded, this writes the real output into the pages:
//!
//! ```sh
//! UPDATE_DOCS=1 cargo test --test it docs:: -- --include-ignored
//! ```

mod examples;
mod history;
mod output;
mod page;
mod references;
