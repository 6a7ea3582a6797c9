//! Answers the questions that pages, commands and the API ask of a history.

pub mod advice;
pub mod blame_caveats;
pub mod case_search;
pub mod compare;
pub mod fault_description;
pub mod fault_filter;
pub mod fault_groups;
pub mod gate;
pub mod json_entries;
pub mod matrix;
pub mod stack_lookup;
