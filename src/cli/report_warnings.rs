//! Warns of what a user should know before a zip goes to a vendor.

use super::output;
use crate::{
    report::{ReportData, captured::captured_contents},
    text,
};

const MAX_FILES_LISTED: usize = 5;

pub fn warn_of_a_weak_report(report: &ReportData) {
    if report.case.is_none() {
        output::warning("the case's source was not recorded, so the zip has no reproducer");
    }
    if let Some(caveat) = report.blame_caveat() {
        output::warning(caveat);
    }
}

pub fn warn_of_problems_with_files(report: &ReportData) {
    let id = &report.cell.case;
    if let Some(contents) = captured_contents(report) {
        output::warning(format_args!(
            "{id}: the zip holds {contents} from your application; send it only if you may share them"
        ));
    }
    if let Some(case) = &report.case
        && let Some(header) = case.unresolved_includes.first()
    {
        output::warning(format_args!(
            "{id}: the reproducer may not build, since `{}` was not recorded with the case; \
             run the case again where that header is found",
            header.name
        ));
    }

    let files_with_private_names = report.files_with_private_names();
    if !files_with_private_names.is_empty() {
        output::warning(format_args!(
            "{id}: the code needs a user's or a host's name in {}, so the zip has it too",
            text::list_at_most(&files_with_private_names, MAX_FILES_LISTED)
        ));
    }
}
