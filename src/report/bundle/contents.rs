//! The files that a bundle holds for one case.

use anyhow::Result;

use super::archive::{BundleFile, safe_path};
use crate::{
    model::{
        Case, CaseSource, Stack, header_path,
        plan::{Build, preprocessor},
    },
    report::{
        form::VendorForm, full_result::FullResult, report_data::ReportData, report_text, repro,
    },
};

pub fn report_files(report: &ReportData, form: Option<VendorForm>) -> Result<Vec<BundleFile>> {
    let stack = report.stack();
    let text = report_text::render_report(report, form)?;
    let mut files = vec![BundleFile::new("report.md", text)];

    if let Some(case) = &report.case
        && case.plan.command_line().is_none()
    {
        files.push(BundleFile::new("repro.c", repro::render(case, stack)?));
        files.push(BundleFile::new("options.txt", options_text(case, stack)));
    }
    if let Some(source) = &report.source {
        files.extend(kernel_files(source));
    }
    let stack_json = serde_json::to_vec_pretty(stack)?;
    files.push(BundleFile::new("system.json", stack_json));

    let mut runs = vec![&report.failure.run];
    files.push(BundleFile::new("logs/bad.log", log_text(&report.failure)));
    if let Some(last_pass) = &report.last_pass {
        runs.push(&last_pass.run);
        files.push(BundleFile::new("logs/last-good.log", log_text(last_pass)));
    }
    let runs_json = serde_json::to_vec_pretty(&runs)?;
    files.push(BundleFile::new("results.json", runs_json));

    Ok(files)
}

/// Lays the case's files out under `kernel/` as they lay on disk, so that it runs from there.
fn kernel_files(source: &CaseSource) -> Vec<BundleFile> {
    // The case file goes deep enough that no `../` in a header's path leads out of `kernel/`.
    let levels_up = source.files.keys().map(|path| header_path::levels_up(path));
    let depth = levels_up.max().unwrap_or(0);
    let case_folder = format!("kernel{}", "/_".repeat(depth));

    let case_file = (&source.file_name, &source.text);
    std::iter::once(case_file)
        .chain(&source.files)
        .map(|(name, text)| BundleFile::new(kernel_path(&case_folder, name), text.to_vec()))
        .collect()
}

/// An imported run document can name any file, and none may land outside `kernel/`.
fn kernel_path(case_folder: &str, name: &str) -> String {
    let is_forbidden_on_windows = |c: char| c.is_control() || r#"<>:"|?*"#.contains(c);
    let portable_name = name.replace(is_forbidden_on_windows, "_");
    let relative_name = portable_name.trim_start_matches(['/', '\\']);

    let path = header_path::join(case_folder, relative_name);
    if path.starts_with("kernel/") {
        path
    } else {
        format!("kernel/{}", safe_path(name))
    }
}

fn options_text(case: &Case, stack: &Stack) -> String {
    let build = &case.plan.build;
    let mut text = String::new();

    for options in build.options_of_each_pass() {
        text += &format!("build options: {options}\n");
    }
    if has_paths_in_options(build) && !build.includes.is_empty() {
        text += "paths start from the case file's folder, which is the last -I\n";
    }
    if !build.link_options.is_empty() {
        text += &format!("link options: {}\n", build.link_options);
    }
    for (name, value) in stack.env.iter().chain(&case.plan.env) {
        text += &format!("environment: {name}={value}\n");
    }
    text
}

fn has_paths_in_options(build: &Build) -> bool {
    let all_options = build.options_of_each_pass().join(" ");
    preprocessor::options(&all_options).any(|option| option.path().is_some())
}

fn log_text(result: &FullResult) -> String {
    let driver = result.run.stack.driver();
    let started = result.run.started.to_rfc3339();
    let outcome = result.outcome();
    let message = outcome.message.as_deref().unwrap_or_default();

    let mut text = format!("driver {driver}, {started}\n{} {message}\n", outcome.status);
    if let Some(activity) = &outcome.activity {
        text += &format!("It {activity}.\n");
    }
    for (name, log) in outcome.logs() {
        text += &format!("\n---- {name}\n{log}\n");
    }
    text
}
