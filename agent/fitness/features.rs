//! The optional types, built-in functions and options that a Plan uses without saying so.

use std::cell::LazyCell;

use regex::Regex;

use super::{Check, Offer, need};
use crate::{
    analysis::diagnostic,
    corpus::unconditional,
    model::{
        Limit, Outcome, Phase, Plan,
        plan::{
            ClVersion, Element, Via, options,
            spirv::{Capability, Module},
        },
    },
    text::pattern,
};

/// A part of OpenCL C that a device may lack.
struct Feature {
    /// The name that a device lists it by, as a rule.
    name: &'static str,
    is_offered: bool,
    /// Matches the words that use it, in a source or in a compiler's complaint.
    words: &'static Regex,
}

/// The types whose use is plain before a compiler has seen the source.
fn types(offer: &Offer) -> [Feature; 2] {
    let abilities = &offer.device.abilities;
    let lists_any = |names: &[&str]| names.iter().any(|name| offer.lists(name));
    [
        Feature {
            name: "cl_khr_fp64",
            is_offered: abilities.doubles || lists_any(&["cl_khr_fp64", "cl_amd_fp64"]),
            words: pattern!(r"\b(as_|convert_)?double(2|3|4|8|16)?\b"),
        },
        Feature {
            name: "64-bit integers",
            is_offered: !abilities.embedded_profile
                || lists_any(&["cles_khr_int64", "__opencl_c_int64"]),
            words: pattern!(r"\b(as_|convert_)?u?long(2|3|4|8|16)?\b"),
        },
    ]
}

/// These words can also be legal without the feature, so they count only in a complaint.
fn others(offer: &Offer) -> Vec<Feature> {
    // OpenCL 2.x demands what 3.0 made optional.
    let is_two = offer.version.0 == 2;
    let of_two = |name, words| Feature { name, is_offered: is_two || offer.lists(name), words };
    let extension = |name, words| Feature { name, is_offered: offer.lists(name), words };
    let sub_groups = ["cl_khr_subgroups", "cl_intel_subgroups", "__opencl_c_subgroups"];
    vec![
        extension("cl_khr_fp16", pattern!(r"'(\w+ )?(convert_)?half(2|3|4|8|16)?'|half precision")),
        of_two(
            "__opencl_c_work_group_collective_functions",
            pattern!(r"\bwork_group_(all|any|broadcast|reduce|scan)"),
        ),
        of_two("__opencl_c_generic_address_space", pattern!(r"\bto_(global|local|private)\b")),
        of_two("__opencl_c_pipes", pattern!(r"'(read_|write_)?pipe'")),
        of_two("__opencl_c_device_enqueue", pattern!(r"\b(enqueue_kernel|queue_t|ndrange_t)\b")),
        of_two(
            "__opencl_c_program_scope_global_variables",
            pattern!("program scope variable must reside in constant"),
        ),
        of_two("__opencl_c_atomic_order_seq_cst", pattern!(r"\bmemory_order_seq_cst\b")),
        of_two("__opencl_c_atomic_scope_device", pattern!(r"\bmemory_scope_device\b")),
        Feature {
            name: "cl_khr_subgroups",
            is_offered: offer.version >= ClVersion(2, 1) && is_two
                || sub_groups.iter().any(|name| offer.lists(name)),
            words: pattern!(r"\b(get_(\w+_)?)?sub_group"),
        },
        Feature {
            name: "images",
            is_offered: offer.device.stack.limit(Limit::ImageSupport) != Some(0),
            words: pattern!(r"\b(image[123]d\w*_t|sampler_t|(read|write)_image(f|i|ui))\b"),
        },
        Feature {
            name: "OpenCL C 1.2",
            is_offered: offer.language >= ClVersion(1, 2),
            words: pattern!(r"'(printf|popcount|static)'"),
        },
    ]
}

pub fn check(plan: &Plan, offer: &Offer) -> Check {
    let code = LazyCell::new(|| unconditional::code_of_build(&plan.build));
    let module = if plan.build.via == Via::Spirv { Module::read(&plan.build.source) } else { None };
    let declares = |capability| module.as_ref().is_some_and(|module| module.uses(capability));
    let has_data = |element| plan.data().any(|data| data.holds(element));

    let [doubles, longs] = types(offer);
    if !doubles.is_offered {
        let is_used = has_data(Element::Double) || declares(Capability::Float64);
        need(!is_used && !doubles.words.is_match(&code), doubles.name)?;
    }
    if !longs.is_offered {
        let is_used =
            has_data(Element::Long) || has_data(Element::Ulong) || declares(Capability::Int64);
        need(!is_used && !longs.words.is_match(&code), longs.name)?;
    }
    // Any device can load and store halves through a pointer; only arithmetic needs the extension.
    if !offer.lists("cl_khr_fp16") {
        let is_enabled = enabled_extensions(&code).any(|name| name == "cl_khr_fp16");
        let is_used = is_enabled && pattern!(r"\bhalf(2|3|4|8|16)?\b").is_match(&code);
        need(!is_used && !declares(Capability::Float16), "cl_khr_fp16")?;
    }
    Ok(())
}

/// A refused build is explained by a lack that the compiler, the source or the options name.
pub fn explain(failure: &Outcome, plan: &Plan, offer: &Offer) -> Check {
    let is_of_build = matches!(failure.phase, Some(Phase::Build | Phase::Link));
    if failure.error.is_none() || !is_of_build {
        return Ok(());
    }
    let features = Vec::from_iter(types(offer).into_iter().chain(others(offer)));
    for complaint in diagnostic::errors(failure) {
        for feature in features.iter().filter(|feature| !feature.is_offered) {
            need(!feature.words.is_match(&complaint.message), feature.name)?;
        }
        if complaint.names_a_missing_feature() {
            let names = pattern!(r"\b(cl|__opencl_c)_\w+").find_iter(&complaint.message);
            let names = Vec::from_iter(names.map(|found| found.as_str()));
            // The compiler names alternatives, of which one is enough.
            let has_one = names.is_empty() || names.iter().any(|name| offer.lists(name));
            need(has_one, names.join(" or "))?;
        }
    }
    // A pragma for what has become part of the language only draws a warning.
    let is_core = pattern!("printf|byte_addressable_store|int32_(base|extended)_atomics");
    let code = unconditional::code_of_build(&plan.build);
    for name in enabled_extensions(&code) {
        let is_built_in = offer.language >= ClVersion(1, 2) && is_core.is_match(name);
        need(offer.lists(name) || is_built_in, name)?;
    }
    let passes = plan.build.passes();
    let all_options = passes.iter().chain([&plan.build.link_options]);
    for option in all_options.flat_map(|text| options::split(text)) {
        if let Some(options::Definition { since, .. }) = options::definition(option) {
            need(offer.version >= since, format_args!("OpenCL {since} for `{option}`"))?;
        }
    }
    Ok(())
}

fn enabled_extensions(code: &str) -> impl Iterator<Item = &str> {
    let pragma = pattern!(r"#\s*pragma\s+OPENCL\s+EXTENSION\s+(cl\w+)\s*:\s*enable");
    pragma.captures_iter(code).map(|found| found.extract::<1>().1[0])
}
