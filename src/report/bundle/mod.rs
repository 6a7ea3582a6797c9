//! Makes the bundle, which is the zip for a vendor. It reports one case or all faults of a stack.

mod archive;
mod contents;

use std::collections::HashSet;

use anyhow::Result;

use archive::{BundleFile, safe_path, write_zip};
use contents::report_files;

use super::{
    form::VendorForm,
    markdown,
    report_data::{PrivateNames, ReportData},
    report_text,
};
use crate::{
    analysis::{History, LineageColumn},
    store::{Error, Store},
};

/// Returns the zip that reports one case.
pub fn zip_case(report: &ReportData, form: Option<VendorForm>) -> Result<Vec<u8>> {
    write_zip(report_files(report, form)?, report.column.last_seen)
}

/// Returns the zip that reports all open faults of a stack.
pub fn zip_stack(
    store: &Store,
    history: &History,
    stack: LineageColumn,
    form: Option<VendorForm>,
    private_names: PrivateNames,
) -> Result<Vec<u8>> {
    let reports = gather_open_faults(store, history, stack, private_names)?;
    zip_reports(&reports, form)
}

/// Gathers a report for each open fault of a stack. Fails if the stack has none.
pub fn gather_open_faults<'a>(
    store: &Store,
    history: &'a History,
    stack: LineageColumn<'a>,
    private_names: PrivateNames,
) -> Result<Vec<ReportData<'a>>> {
    let LineageColumn { lineage, column } = stack;
    let mut reports = Vec::new();
    for fault in &lineage.faults {
        if fault.fails_on(column.no) && fault.is_open() && !fault.is_outdated {
            let case = fault.case();
            let report = ReportData::gather(store, history, stack, case, private_names)?;
            reports.push(report);
        }
    }

    if reports.is_empty() {
        let message = format!("{} has no open fault to report", column.driver_label());
        return Err(Error::Invalid(message).into());
    }
    Ok(reports)
}

/// Returns a zip with a folder for each report, and an index page that lists them.
///
/// `reports` must come from [`gather_open_faults`], so that they are of one stack and there is at least one.
pub fn zip_reports(reports: &[ReportData], form: Option<VendorForm>) -> Result<Vec<u8>> {
    let first_report = &reports[0];
    let mut index = index_heading(first_report);
    let mut files = Vec::new();
    let mut used_folders = HashSet::new();

    for report in reports {
        let folder = unused_folder(report, &mut used_folders);
        index += &index_row(report, &folder);
        for mut file in report_files(report, form)? {
            file.path = format!("{folder}/{}", file.path);
            files.push(file);
        }
    }

    files.insert(0, BundleFile::new("report.md", index));
    write_zip(files, first_report.column.last_seen)
}

/// Two ids can give one folder once private names and unsafe characters are out of them.
fn unused_folder(report: &ReportData, used_folders: &mut HashSet<String>) -> String {
    let mut folder = safe_path(report.case_id().as_str());
    while used_folders.contains(&folder) {
        folder.push('_');
    }
    used_folders.insert(folder.clone());
    folder
}

fn index_heading(report: &ReportData) -> String {
    let driver = report.column.driver_label();
    let device = report.lineage.device_name();
    let title = report.scrub(&format!("Open faults of {driver} on {device}"));
    let title = markdown::text(&title);
    format!("# {title}\n\n| case | verdict | versions |\n|---|---|---|\n")
}

fn index_row(report: &ReportData, folder: &str) -> String {
    let link = format!("[{}]({folder}/report.md)", markdown::text(folder));
    let versions = report_text::fault_summary(report);
    format!("| {link} | {} | {versions} |\n", report.verdict())
}
