//! Invented facts, each with the verdict that it must get.

mod attempts;
mod scenario;
mod test_suites;
mod verdicts;
