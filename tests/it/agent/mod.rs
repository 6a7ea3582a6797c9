//! Tests running cases and judging their results, on real drivers and on one that misbehaves.

mod blame;
mod corpus;
mod devices;
mod gates;
mod misbehaving;
mod verdicts;
