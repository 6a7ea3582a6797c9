//! Prints a Plan as a reproducer: a C program that does what the worker does, without clmatrix.
//!
//! These modules write the statements of `main()` and `test()`. The C functions that the statements
//! call are in `templates/report/repro/`, and each is only included if it is called.

mod build;
mod c_program;
mod data;
mod expected_error;
mod expected_log;
mod large_memory;
mod launch;
mod memory;
mod requirements;
mod steps;
mod support_code;

use std::path::Path;

use askama::Template;
use itertools::Itertools;

use build::{BuildCode, SourceText};
use expected_error::ExpectedErrorCode;
use steps::StepCode;
use support_code::SupportCode;

use super::{c, privacy};
use crate::model::{Case, Plan, Stack, WEAKNESS_TAG, limits, plan::Build};

/// Each `String` here is C code.
#[derive(Template)]
#[template(path = "report/repro/main.c", escape = "none")]
struct Reproducer {
    heading_comment: String,
    is_weakness: bool,
    deadline_seconds: u64,
    platform_name: String,
    device_name: String,
    environment: Vec<String>,
    /// `test()` is called once with each of these sets of build options.
    option_sets: String,
    source_texts: Vec<SourceText>,
    /// Each of these is a data file, as lines of Base64.
    data_files: Vec<String>,
    memory_variables: Vec<String>,
    /// `main()` runs these statements before it calls `test()`.
    preparations: Vec<String>,
    test_body: Vec<String>,
    expected_error: Option<ExpectedErrorCode>,
    log_texts: Vec<String>,
    support: SupportCode,
}

/// Returns the reproducer's source. It prefers the device of `stack`, and sets that stack's variables.
pub fn render(case: &Case, stack: &Stack) -> askama::Result<String> {
    let plan = &case.plan;
    if plan.application.is_some() {
        let heading = heading_comment(case);
        return Ok(format!(
            "/*\n{heading}\n */\n{}",
            c_program::render(
                &plan.build,
                &environment(plan, stack),
                deadline_seconds(plan, 1)
            )
        ));
    }

    let include_folder = include_folder(plan);
    let option_sets = option_sets(&plan.build, include_folder.as_deref());

    let build = BuildCode::new(&plan.build, include_folder.as_deref());
    let steps = StepCode::new(plan);
    let mut preparations = requirements::statements(plan);
    preparations.extend_from_slice(&build.include_statements);
    let support = SupportCode::new(plan, &preparations, &build, &steps);

    let mut test_body = build.statements;
    test_body.extend(steps.statements);

    let reproducer = Reproducer {
        heading_comment: heading_comment(case),
        is_weakness: case.has_tag(WEAKNESS_TAG),
        deadline_seconds: deadline_seconds(plan, option_sets.len()),
        platform_name: c::string(stack.platform_name.trim()),
        device_name: c::string(stack.device_name.trim()),
        environment: environment(plan, stack),
        option_sets: option_sets.iter().map(c::string).join(", "),
        source_texts: build.source_texts,
        data_files: steps.data_files.iter().map(data::base64_lines).collect(),
        memory_variables: steps.memory_variables,
        preparations,
        test_body,
        expected_error: plan.expected_error.as_ref().map(ExpectedErrorCode::new),
        log_texts: expected_log::table_rows(&plan.build.expected_log),
        support,
    };
    reproducer.render()
}

/// Returns the folder into which the reproducer writes the included files, if there are any.
fn include_folder(plan: &Plan) -> Option<String> {
    if plan.build.includes.is_empty() {
        return None;
    }
    // The revision keeps the headers of two reproducers in one working folder apart.
    let revision = plan.revision();
    Some(format!("repro-{revision}/{}", plan.build.include_folder()))
}

fn option_sets(build: &Build, include_folder: Option<&str>) -> Vec<String> {
    let include_folder = include_folder.map(Path::new);
    build
        .options_of_each_pass()
        .iter()
        .map(|options| build.options_for_driver(options, include_folder))
        .collect()
}

fn heading_comment(case: &Case) -> String {
    let info = case.info();
    let title = format!("{}: {}", case.id(), info.title);
    [&title, &info.about, &info.spec]
        .into_iter()
        .filter(|paragraph| !paragraph.is_empty())
        .map(|paragraph| c::comment(paragraph))
        .join("\n *\n")
}

fn deadline_seconds(plan: &Plan, build_count: usize) -> u64 {
    let run_seconds = plan.timeout.unwrap_or(Plan::DEFAULT_TIMEOUT_SECONDS);
    let build_seconds = plan.build.timeout.unwrap_or(0.0) * build_count as f64;
    // This deadline also covers the reproducer's own work, so each piece of large data adds a second.
    let pieces = plan.large_data_moved() / limits::PIECE as f64;
    let data_seconds = pieces.min(limits::TIMEOUT_SECONDS);
    (run_seconds + build_seconds + data_seconds).ceil() as u64
}

/// Returns the arguments of `putenv`. A variable that held a private path is of no use elsewhere.
fn environment(plan: &Plan, stack: &Stack) -> Vec<String> {
    let stack_variables = stack
        .env
        .iter()
        .filter(|(_, value)| !privacy::was_a_private_path(value));
    stack_variables
        .chain(&plan.env)
        .map(|(name, value)| c::string(format!("{name}={value}")))
        .collect()
}
