//! Tests what a case can say of its build log and its data, in the agent and in the reproducer.

mod build_log;
mod files;
mod large;
mod reproducer;
