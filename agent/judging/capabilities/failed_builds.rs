//! Checks whether a build failed because the device lacks an optional feature.

use itertools::Itertools;

use super::{
    language_features,
    support::{DeviceSupport, SkipReason, require},
};
use crate::{
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{
        Outcome, Phase, Plan,
        plan::{ClVersion, options},
    },
    opencl_c::{directives, unconditional},
    text::pattern,
};

pub fn check_failure(
    failure: &Outcome,
    plan: &Plan,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    if !is_build_failure(failure) {
        return Ok(());
    }

    let unsupported_features = language_features::unsupported(plan, support);
    for error in compiler_errors(failure) {
        for feature in &unsupported_features {
            let is_about_feature = feature.error_pattern.is_match(&error.message);
            require(!is_about_feature, feature.name)?;
        }
        if error.names_a_missing_feature() {
            require_any_extension_named_in(&error.message, plan, support)?;
        }
        check_error_directives(&error.message, plan, support)?;
    }

    check_enabled_extensions(plan, support)?;
    check_option_versions(plan, support)
}

fn is_build_failure(failure: &Outcome) -> bool {
    match failure.error.as_deref() {
        // Oclgrind builds a call to a function that it lacks, and then finds no kernel.
        Some("CL_INVALID_KERNEL_NAME") => true,
        Some(_) => matches!(failure.phase, Some(Phase::Build | Phase::Link)),
        None => false,
    }
}

/// Returns the compiler's errors, and what else it says about functions that it does not have.
fn compiler_errors(failure: &Outcome) -> Vec<Diagnostic> {
    let mut errors = diagnostic::errors(failure);

    let warnings = diagnostic::warnings(failure).into_iter();
    errors.extend(warnings.filter(|warning| warning.message.contains("implicit declaration")));

    let stderr = failure.stderr.as_deref().unwrap_or_default();
    if let Some(found) = pattern!(r"Undefined external function: (\w+)").captures(stderr) {
        // The patterns of the features expect a name in quotes, as Clang writes it.
        errors.push(Diagnostic {
            file: None,
            line: None,
            message: format!("'{}'", &found[1]),
        });
    }
    errors
}

/// Recognises a source that stops itself, as in `#ifndef cl_khr_fp64` and `#error No doubles`.
fn check_error_directives(
    message: &str,
    plan: &Plan,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    for source in plan.build.texts() {
        if let Some(conditions) = directives::conditions_around_error(source, message) {
            require_any_extension_named_in(&conditions, plan, support)?;
        }
    }
    Ok(())
}

/// Takes the extensions and features in a message or a condition as alternatives, of which the
/// device needs one.
fn require_any_extension_named_in(
    text: &str,
    plan: &Plan,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    let could_help = |name: &str| {
        name.starts_with("cl_") || language_features::asks_for_opencl_c_2_or_later(plan)
    };
    let alternatives = extension_names_in(text)
        .filter(|name| could_help(name))
        .unique()
        .collect_vec();
    if alternatives.is_empty() {
        return Ok(());
    }

    let has_one = alternatives.iter().any(|name| support.has_extension(name));
    require(has_one, alternatives.join(" or "))
}

/// Returns the names of extensions and of OpenCL C features that the text holds.
fn extension_names_in(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"\b(cl_(khr|ext|amd|intel|nv|arm)|__opencl_c)_\w+")
        .find_iter(text)
        .map(|found| found.as_str())
}

/// Checks the extensions that the source enables with a pragma.
fn check_enabled_extensions(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    let code = unconditional::code_of_build(&plan.build);
    for extension in unconditional::enabled_extensions(&code) {
        // A pragma for what has become part of the language draws only a warning.
        if !is_part_of_language(extension, support.language_version) {
            support.require_extension(extension)?;
        }
    }
    Ok(())
}

fn is_part_of_language(extension: &str, language_version: ClVersion) -> bool {
    let core_in_1_2 = pattern!("printf|byte_addressable_store|int32_(base|extended)_atomics");
    language_version >= ClVersion(1, 2) && core_in_1_2.is_match(extension)
}

/// Checks that no build option came with a later version of OpenCL than the device has.
fn check_option_versions(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    let mut option_lists = plan.build.options_of_each_pass();
    option_lists.push(plan.build.link_options.clone());

    for option in option_lists.iter().flat_map(|list| options::split(list)) {
        if let Some(options::Definition { since, .. }) = options::definition(option) {
            require(
                support.opencl_version >= since,
                format_args!("OpenCL {since} for `{option}`"),
            )?;
        }
    }
    Ok(())
}
