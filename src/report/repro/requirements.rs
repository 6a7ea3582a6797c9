//! Writes the statements that skip a device which lacks what the Plan needs.

use itertools::Itertools;

use crate::{
    model::{
        Plan,
        plan::{BuildMethod, ClVersion, Element, Memory, Step},
    },
    report::c,
};

/// Returns a version as the templates compare it: 1.2 is 12.
pub fn version_number(ClVersion(major, minor): ClVersion) -> u32 {
    10 * u32::from(major) + u32::from(minor)
}

/// Returns one call of `require` for each thing that the Plan needs.
pub fn statements(plan: &Plan) -> Vec<String> {
    let mut statements = Vec::new();

    if let Some(version) = plan.requires.opencl {
        statements.push(require_opencl(version));
    }
    for extension in &plan.requires.extensions {
        statements.push(require_extension(extension));
    }
    if plan.data().any(|data| data.has_element(Element::Double)) {
        statements.push(require_extension("cl_khr_fp64"));
    }
    for (limit, minimum) in &plan.requires.limits {
        statements.push(require_limit(&limit.to_string(), *minimum));
    }

    match plan.build.via {
        BuildMethod::Source => {}
        BuildMethod::Link => statements.push(require_limit("linker_available", 1)),
        BuildMethod::Spirv => {
            statements.push(require("*device_text(CL_DEVICE_IL_VERSION)", "SPIR-V"))
        }
    }
    for options in plan.build.options_of_each_pass() {
        if let Some(version) = ClVersion::from_build_options(&options) {
            statements.push(require_language(version));
        }
    }

    // A Plan that demands an error may misalign a sub-buffer on purpose.
    if !plan.requires_error() {
        let steps = plan.setup.iter().chain(&plan.steps);
        let offsets = steps.filter_map(sub_buffer_offset);
        statements.extend(offsets.map(require_alignment));

        for data in plan.data().filter(|data| data.is_large()) {
            statements.push(require_limit("max_mem_alloc_size", data.size() as u64));
        }
    }

    statements.into_iter().unique().collect()
}

fn sub_buffer_offset(step: &Step) -> Option<usize> {
    match step {
        Step::Create {
            memory: Memory::SubBuffer { offset, .. },
            ..
        } => Some(*offset),
        _ => None,
    }
}

fn require(condition: &str, description: &str) -> String {
    format!("require({condition}, {});", c::string(description))
}

fn require_opencl(version: ClVersion) -> String {
    let number = version_number(version);
    let condition = format!("version_of(CL_DEVICE_VERSION) >= {number}");
    require(&condition, &format!("OpenCL {version}"))
}

fn require_language(version: ClVersion) -> String {
    let condition = format!("has_language({})", version_number(version));
    require(&condition, &format!("OpenCL C {version}"))
}

fn require_extension(name: &str) -> String {
    require(&format!("has_extension({})", c::string(name)), name)
}

fn require_limit(limit: &str, minimum: u64) -> String {
    let query = limit.to_uppercase();
    let condition = format!("device_number(CL_DEVICE_{query}) >= {minimum}u");
    require(&condition, &format!("{limit} of {minimum}"))
}

fn require_alignment(offset: usize) -> String {
    let condition = format!("{offset} % (device_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8) == 0");
    require(&condition, &format!("a sub-buffer at byte {offset}"))
}
