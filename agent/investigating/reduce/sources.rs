//! The sources of a Plan that the reducer may edit.
//!
//! They are numbered as [`Build::texts`](crate::model::plan::Build::texts) lists them. The files
//! that a source includes come last there, and are never edited.

use bstr::ByteSlice;

use crate::{
    model::{Bytes, Plan, plan::BuildMethod},
    opencl_c::source,
};

/// This is the number of the case's own code.
pub const MAIN_SOURCE: usize = 0;

/// Counts the lines of source that are not blank.
pub fn count_source_lines(plan: &Plan) -> usize {
    plan.build
        .texts()
        .flat_map(|text| text.lines())
        .filter(|line| !line.trim_ascii().is_empty())
        .count()
}

pub fn editable_source(plan: &Plan, number: usize) -> Option<&Bytes> {
    let build = &plan.build;
    let editable_count = build.texts().count() - build.includes.len();
    if build.via == BuildMethod::Spirv || number >= editable_count {
        return None;
    }
    build.texts().nth(number)
}

/// Returns the Plan with one source edited.
pub fn with_edited_source(plan: &Plan, number: usize, edit: impl FnOnce(&[u8]) -> Vec<u8>) -> Plan {
    let mut edited_plan = plan.clone();
    let Some(original) = editable_source(plan, number) else {
        return edited_plan;
    };

    // A source that was tidy stays so, since only then can a case file leave out `exact`.
    let mut edited = Bytes(edit(original));
    if source::is_tidy(original) {
        edited = source::tidy(&edited).code;
    }
    if let Some(text) = edited_plan.build.texts_mut().nth(number) {
        *text = edited;
    }
    edited_plan
}
