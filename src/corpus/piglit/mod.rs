//! piglit's program tests.
