//! Explains a refused build by an optional feature that the device lacks.

use bstr::ByteSlice;
use itertools::Itertools;
use regex::Regex;

use super::{Check, Offer, need, types};
use crate::{
    analysis::logs::diagnostic::{self, Diagnostic},
    model::{
        Limit, Outcome, Phase, Plan,
        plan::{ClVersion, options},
    },
    opencl_c::unconditional,
    text::pattern,
};

/// A part of OpenCL C that a device may lack.
struct Feature {
    /// The name that a device lists it by, as a rule.
    name: &'static str,
    is_offered: bool,
    /// Matches what a compiler without it complains of.
    complaint: &'static Regex,
}

pub fn explain(failure: &Outcome, plan: &Plan, offer: &Offer) -> Check {
    // Oclgrind builds a call to a function that it lacks, and then finds no kernel.
    let is_of_build = matches!(failure.phase, Some(Phase::Build | Phase::Link));
    match failure.error.as_deref() {
        Some("CL_INVALID_KERNEL_NAME") => {}
        Some(_) if is_of_build => {}
        _ => return Ok(()),
    }
    let features = features(plan, offer);
    for complaint in complaints(failure) {
        for feature in features.iter().filter(|feature| !feature.is_offered) {
            need(
                !feature.complaint.is_match(&complaint.message),
                feature.name,
            )?;
        }
        if complaint.names_a_missing_feature() {
            needs_one_named_in(&complaint.message, plan, offer)?;
        }
        for text in plan.build.texts() {
            let guard = guard_of_error(&text.to_str_lossy(), &complaint.message);
            needs_one_named_in(&guard, plan, offer)?;
        }
    }
    enabled_extensions(plan, offer)?;
    later_options(plan, offer)
}

/// The compiler's errors, and what it says of functions that it does not have.
fn complaints(failure: &Outcome) -> Vec<Diagnostic> {
    let warnings = diagnostic::warnings(failure).into_iter();
    let undeclared = warnings.filter(|warning| warning.message.contains("implicit declaration"));
    let stderr = failure.stderr.as_deref().unwrap_or_default();
    let undefined = pattern!(r"Undefined external function: (\w+)").captures(stderr);
    let undefined = undefined.map(|found| Diagnostic {
        file: None,
        line: None,
        message: format!("'{}'", &found[1]),
    });
    diagnostic::errors(failure)
        .into_iter()
        .chain(undeclared)
        .chain(undefined)
        .collect()
}

/// Without that `-cl-std`, no device offers what OpenCL C 2.0 added, and its use is the source's mistake.
fn asks_for_opencl_c_2(plan: &Plan) -> bool {
    plan.build
        .passes()
        .iter()
        .any(|pass| ClVersion::requested(pass) >= Some(ClVersion(2, 0)))
}

fn features(plan: &Plan, offer: &Offer) -> Vec<Feature> {
    let feature = |name, is_offered, complaint| Feature {
        name,
        is_offered,
        complaint,
    };
    let extension = |name, complaint| feature(name, offer.lists(name), complaint);
    let has_sub_groups = matches!(offer.version, ClVersion(2, 1..))
        || [
            "cl_khr_subgroups",
            "cl_intel_subgroups",
            "__opencl_c_subgroups",
        ]
        .iter()
        .any(|name| offer.lists(name));
    let has_images = offer.device.stack.limit(Limit::ImageSupport) != Some(0);
    let mut features = vec![
        feature("cl_khr_fp64", offer.has_doubles(), types::double_words()),
        feature("64-bit integers", offer.has_longs(), types::long_words()),
        extension(
            "cl_khr_fp16",
            pattern!(r"'(\w+ )?(convert_)?half(2|3|4|8|16)?'|half precision"),
        ),
        extension("cl_intel_subgroups", pattern!(r"'intel_sub_group_\w+'")),
        extension("cl_amd_media_ops", pattern!(r"'amd_\w+'")),
        feature(
            "cl_khr_subgroups",
            has_sub_groups,
            pattern!(r"'(get_(\w+_)?)?sub_group\w+'"),
        ),
        feature(
            "images",
            has_images,
            pattern!(r"\b(image[123]d\w*_t|sampler_t|\w+_image(f|i|ui))\b"),
        ),
        feature(
            "OpenCL C 1.2",
            offer.language >= ClVersion(1, 2),
            pattern!("'(printf|popcount|static)'"),
        ),
    ];
    if plan
        .build
        .texts()
        .any(|text| types::long_words().is_match(&text.to_str_lossy()))
    {
        let base = pattern!("'atom_(add|sub|xchg|inc|dec|cmpxchg)'|'atomic_u?long'");
        features.push(extension("cl_khr_int64_base_atomics", base));
        let extended = pattern!("'atom_(min|max|and|or|xor)'");
        features.push(extension("cl_khr_int64_extended_atomics", extended));
    }
    // OpenCL 2.x demands all that 3.0 made optional.
    if asks_for_opencl_c_2(plan) && offer.version >= ClVersion(3, 0) {
        features.extend(optional_since_3().map(|(name, complaint)| extension(name, complaint)));
    }
    features
}

fn optional_since_3() -> [(&'static str, &'static Regex); 8] {
    [
        (
            "__opencl_c_work_group_collective_functions",
            pattern!("'work_group_(all|any|broadcast|reduce|scan)"),
        ),
        (
            "__opencl_c_generic_address_space",
            pattern!("'to_(global|local|private)'|changes address space|'(__)?generic'"),
        ),
        ("__opencl_c_pipes", pattern!("'(read_|write_)?pipe'")),
        (
            "__opencl_c_device_enqueue",
            pattern!("'(enqueue_kernel|queue_t|ndrange_t)'|blocks support"),
        ),
        (
            "__opencl_c_program_scope_global_variables",
            pattern!("(program scope|static local) variable must reside in constant"),
        ),
        (
            "__opencl_c_atomic_order_seq_cst",
            pattern!(
                "'(memory_order_seq_cst|atomic_(load|store|exchange|fetch_[a-z]+\
                 |compare_exchange_[a-z]+|flag_test_and_set|flag_clear))'"
            ),
        ),
        (
            "__opencl_c_atomic_order_acq_rel",
            pattern!("'memory_order_(acq_rel|acquire|release)'"),
        ),
        (
            "__opencl_c_atomic_scope_device",
            pattern!(r"'(memory_scope_device|atomic_\w+_explicit)'"),
        ),
    ]
}

/// The extensions and features in such a text are alternatives, of which one is enough.
fn needs_one_named_in(text: &str, plan: &Plan, offer: &Offer) -> Check {
    let names = pattern!(r"\b(cl_(khr|ext|amd|intel|nv|arm)|__opencl_c)_\w+").find_iter(text);
    let could_help = |name: &&str| name.starts_with("cl_") || asks_for_opencl_c_2(plan);
    let names = names
        .map(|found| found.as_str())
        .filter(could_help)
        .unique()
        .collect_vec();
    need(
        names.is_empty() || names.iter().any(|name| offer.lists(name)),
        names.join(" or "),
    )
}

/// The conditions of the `#if` in which a source stops itself with this `#error`, if it does.
fn guard_of_error(source: &str, message: &str) -> String {
    let mut open_conditions: Vec<String> = Vec::new();
    for directive in source
        .lines()
        .filter_map(|line| line.trim().strip_prefix('#'))
    {
        let directive = directive.trim_start();
        if directive.starts_with("if") {
            open_conditions.push(directive.to_owned());
        } else if directive.starts_with("endif") {
            open_conditions.pop();
        } else if let Some(conditions) = open_conditions.last_mut() {
            if directive.starts_with("elif") {
                *conditions += &format!(" {directive}");
            } else if directive
                .strip_prefix("error")
                .is_some_and(|text| text.trim() == message)
            {
                return conditions.clone();
            }
        }
    }
    String::new()
}

fn enabled_extensions(plan: &Plan, offer: &Offer) -> Check {
    // A pragma for what has become part of the language only draws a warning.
    let is_core = pattern!("printf|byte_addressable_store|int32_(base|extended)_atomics");
    let code = unconditional::code_of_build(&plan.build);
    for name in unconditional::enabled_extensions(&code) {
        let is_built_in = offer.language >= ClVersion(1, 2) && is_core.is_match(name);
        need(offer.lists(name) || is_built_in, name)?;
    }
    Ok(())
}

fn later_options(plan: &Plan, offer: &Offer) -> Check {
    let passes = plan.build.passes();
    let all_options = passes.iter().chain([&plan.build.link_options]);
    for option in all_options.flat_map(|text| options::split(text)) {
        if let Some(options::Definition { since, .. }) = options::definition(option) {
            need(
                offer.version >= since,
                format_args!("OpenCL {since} for `{option}`"),
            )?;
        }
    }
    Ok(())
}
