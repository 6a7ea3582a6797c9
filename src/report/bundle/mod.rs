//! Makes the bundle, which is the zip for a vendor. It reports one case or all faults of a stack.

mod archive;
mod contents;

use std::collections::HashSet;

use anyhow::Result;
use chrono::DateTime;

use archive::{BundleFile, safe_path, write_zip};
use contents::report_files;

use super::{
    form::VendorForm,
    markdown,
    report_data::{PrivateNames, ReportData},
    report_text,
};
use crate::{
    analysis::{Fault, History, LineageColumn},
    store::{Error, Store},
};

/// Returns the zip that reports one case.
pub fn zip_case(report: &ReportData, form: Option<VendorForm>) -> Result<Vec<u8>> {
    write_zip(report_files(report, form)?, report.column.last_seen)
}

/// Gathers a report for each open fault of a stack, one at a time. Fails if the stack has none.
pub fn gather_open_faults<'a>(
    store: &Store,
    history: &'a History,
    stack: LineageColumn<'a>,
    private_names: PrivateNames,
) -> Result<impl Iterator<Item = Result<ReportData<'a>>>> {
    let LineageColumn { lineage, column } = stack;
    let is_reported =
        |fault: &&Fault| fault.fails_on(column.no) && fault.is_open() && !fault.is_outdated;
    let faults = Vec::from_iter(lineage.faults.iter().filter(is_reported));
    if faults.is_empty() {
        let message = format!("{} has no open fault to report", column.driver_label());
        return Err(Error::Invalid(message).into());
    }

    Ok(faults.into_iter().map(move |fault| {
        Ok(ReportData::gather(
            store,
            history,
            stack,
            fault.case(),
            private_names,
        )?)
    }))
}

/// Returns a zip with a folder for each report, and an index page that lists them.
///
/// `reports` must come from [`gather_open_faults`], so that they are of one stack.
pub fn zip_reports<'a>(
    reports: impl Iterator<Item = Result<ReportData<'a>>>,
    form: Option<VendorForm>,
) -> Result<Vec<u8>> {
    let mut index = String::new();
    let mut files = Vec::new();
    let mut used_folders = HashSet::new();
    let mut date = DateTime::UNIX_EPOCH;

    for report in reports {
        let report = &report?;
        if index.is_empty() {
            index = index_heading(report);
            date = report.column.last_seen;
        }
        let folder = unused_folder(report, &mut used_folders);
        index += &index_row(report, &folder);
        for mut file in report_files(report, form)? {
            file.path = format!("{folder}/{}", file.path);
            files.push(file);
        }
    }

    files.insert(0, BundleFile::new("report.md", index));
    write_zip(files, date)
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
