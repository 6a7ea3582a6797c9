//! The table of optional parts of OpenCL C, with the errors that a compiler gives without each.

use bstr::ByteSlice;
use regex::Regex;

use super::{support::DeviceSupport, types};
use crate::{
    model::{DeviceLimit, Plan, plan::ClVersion},
    text::pattern,
};

/// A part of OpenCL C that a device may lack.
pub struct Feature {
    /// The reason for a skip gives this name. Usually it is the name that a device lists.
    pub name: &'static str,
    /// This matches the messages of a compiler that lacks the feature.
    pub error_pattern: &'static Regex,
    is_supported: bool,
}

impl Feature {
    /// Makes a feature that a device supports if it lists the name.
    fn extension(
        support: &DeviceSupport,
        name: &'static str,
        error_pattern: &'static Regex,
    ) -> Self {
        Self {
            name,
            error_pattern,
            is_supported: support.has_extension(name),
        }
    }
}

/// Returns the features that the device lacks, and that could make this Plan's build fail.
pub fn unsupported(plan: &Plan, support: &DeviceSupport) -> Vec<Feature> {
    let mut features = optional_in_every_version(support);
    if any_source_mentions_long(plan) {
        features.extend(atomics_of_64_bits(support));
    }
    // A device of OpenCL 2.x must have all that 3.0 made optional.
    if asks_for_opencl_c_2_or_later(plan) && support.opencl_version >= ClVersion(3, 0) {
        features.extend(optional_since_opencl_3(support));
    }

    features.retain(|feature| !feature.is_supported);
    features
}

/// Without such a `-cl-std`, no device has what OpenCL C 2.0 added. A source that uses it all the
/// same is mistaken, whatever the device supports.
pub fn asks_for_opencl_c_2_or_later(plan: &Plan) -> bool {
    let passes = plan.build.options_of_each_pass();
    let mut versions = passes
        .iter()
        .filter_map(|pass| ClVersion::from_build_options(pass));
    versions.any(|version| version >= ClVersion(2, 0))
}

/// Searches the whole text of every source and header, including comments and code inside `#if`.
fn any_source_mentions_long(plan: &Plan) -> bool {
    let mut sources = plan.build.texts();
    sources.any(|source| types::long_names().is_match(&source.to_str_lossy()))
}

fn optional_in_every_version(support: &DeviceSupport) -> Vec<Feature> {
    let extension = |name, error_pattern| Feature::extension(support, name, error_pattern);
    vec![
        Feature {
            name: "cl_khr_fp64",
            error_pattern: types::double_names(),
            is_supported: support.has_doubles(),
        },
        Feature {
            name: "64-bit integers",
            error_pattern: types::long_names(),
            is_supported: support.has_64_bit_integers(),
        },
        extension(
            "cl_khr_fp16",
            pattern!(r"'(\w+ )?(convert_)?half(2|3|4|8|16)?'|half precision"),
        ),
        extension("cl_intel_subgroups", pattern!(r"'intel_sub_group_\w+'")),
        extension("cl_amd_media_ops", pattern!(r"'amd_\w+'")),
        Feature {
            name: "cl_khr_subgroups",
            error_pattern: pattern!(r"'(get_(\w+_)?)?sub_group\w+'"),
            is_supported: has_sub_groups(support),
        },
        Feature {
            name: "images",
            error_pattern: pattern!(r"\b(image[123]d\w*_t|sampler_t|\w+_image(f|i|ui))\b"),
            is_supported: support.stack.limit(DeviceLimit::ImageSupport) != Some(0),
        },
        Feature {
            name: "OpenCL C 1.2",
            error_pattern: pattern!("'(printf|popcount|static)'"),
            is_supported: support.language_version >= ClVersion(1, 2),
        },
    ]
}

fn has_sub_groups(support: &DeviceSupport) -> bool {
    let is_mandatory = matches!(support.opencl_version, ClVersion(2, 1..));
    is_mandatory
        || support.has_extension("cl_khr_subgroups")
        || support.has_extension("cl_intel_subgroups")
        || support.has_extension("__opencl_c_subgroups")
}

fn atomics_of_64_bits(support: &DeviceSupport) -> [Feature; 2] {
    let extension = |name, error_pattern| Feature::extension(support, name, error_pattern);
    [
        extension(
            "cl_khr_int64_base_atomics",
            pattern!("'atom_(add|sub|xchg|inc|dec|cmpxchg)'|'atomic_u?long'"),
        ),
        extension(
            "cl_khr_int64_extended_atomics",
            pattern!("'atom_(min|max|and|or|xor)'"),
        ),
    ]
}

fn optional_since_opencl_3(support: &DeviceSupport) -> [Feature; 8] {
    let feature = |name, error_pattern| Feature::extension(support, name, error_pattern);
    [
        feature(
            "__opencl_c_work_group_collective_functions",
            pattern!("'work_group_(all|any|broadcast|reduce|scan)"),
        ),
        feature(
            "__opencl_c_generic_address_space",
            pattern!("'to_(global|local|private)'|changes address space|'(__)?generic'"),
        ),
        feature("__opencl_c_pipes", pattern!("'(read_|write_)?pipe'")),
        feature(
            "__opencl_c_device_enqueue",
            pattern!("'(enqueue_kernel|queue_t|ndrange_t)'|blocks support"),
        ),
        feature(
            "__opencl_c_program_scope_global_variables",
            pattern!("(program scope|static local) variable must reside in constant"),
        ),
        feature(
            "__opencl_c_atomic_order_seq_cst",
            pattern!(
                "'(memory_order_seq_cst|atomic_(load|store|exchange|fetch_[a-z]+\
                 |compare_exchange_[a-z]+|flag_test_and_set|flag_clear))'"
            ),
        ),
        feature(
            "__opencl_c_atomic_order_acq_rel",
            pattern!("'memory_order_(acq_rel|acquire|release)'"),
        ),
        feature(
            "__opencl_c_atomic_scope_device",
            pattern!(r"'(memory_scope_device|atomic_\w+_explicit)'"),
        ),
    ]
}
