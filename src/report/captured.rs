//! Says how much of a user's application the report of a captured case holds.

use bstr::ByteSlice;

use super::report_data::ReportData;
use crate::{
    model::{
        CAPTURED_TAG, Plan,
        plan::{BuildMethod, Values},
    },
    text::count,
};

/// Returns words such as `12 lines of source and 64 bytes of data`, if the case was captured.
pub fn captured_contents(report: &ReportData) -> Option<String> {
    let source = report.source.as_ref()?;
    if !source.info.has_tag(CAPTURED_TAG) {
        return None;
    }
    Some(match &report.case {
        Some(case) => describe(&case.plan),
        None => {
            let lines = count(source.text.lines().count(), "line");
            let bytes: usize = source.files.values().map(|file| file.len()).sum();
            format!("{lines} of source and {} of files", count(bytes, "byte"))
        }
    })
}

fn describe(plan: &Plan) -> String {
    let build = &plan.build;
    let code = if build.via == BuildMethod::Spirv {
        format!("{} of SPIR-V", count(build.source.len(), "byte"))
    } else {
        let lines: usize = build.texts().map(|text| text.lines().count()).sum();
        format!("{} of source", count(lines, "line"))
    };

    let zeros = Values::Cycle(Vec::new());
    let listed_data = plan.data().filter(|data| data.values != zeros);
    let bytes: usize = listed_data.map(|data| data.size()).sum();
    format!("{code} and {} of data", count(bytes, "byte"))
}
