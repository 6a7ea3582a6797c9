//! The statements that skip a device which lacks what the Plan needs.

use itertools::Itertools;

use crate::{
    model::{
        Plan,
        plan::{ClVersion, Element, Memory, Step, Via},
    },
    report::c,
};

pub fn number(version: ClVersion) -> u32 {
    10 * u32::from(version.0) + u32::from(version.1)
}

pub fn statements(plan: &Plan) -> Vec<String> {
    let requires = &plan.requires;
    let opencl = |least| {
        (
            format!("version_of(CL_DEVICE_VERSION) >= {}", number(least)),
            format!("OpenCL {least}"),
        )
    };
    let at_least = |limit: &str, least: u64| {
        (
            format!(
                "device_number(CL_DEVICE_{}) >= {least}u",
                limit.to_uppercase()
            ),
            format!("{limit} of {least}"),
        )
    };
    let mut needs = Vec::from_iter(requires.opencl.map(opencl));
    let has_doubles = plan.data().any(|data| data.holds(Element::Double));
    let unstated = has_doubles.then(|| "cl_khr_fp64".to_owned());
    let extensions = requires.extensions.iter().chain(&unstated);
    needs.extend(
        extensions.map(|name| (format!("has_extension({})", c::string(name)), name.clone())),
    );
    needs.extend(
        requires
            .limits
            .iter()
            .map(|(limit, least)| at_least(&limit.to_string(), *least)),
    );
    match plan.build.via {
        Via::Source => {}
        Via::Link => needs.push(at_least("linker_available", 1)),
        Via::Spirv => needs.push(("*device_text(CL_DEVICE_IL_VERSION)".into(), "SPIR-V".into())),
    }
    for language in plan
        .build
        .passes()
        .iter()
        .filter_map(|options| ClVersion::requested(options))
    {
        needs.push((
            format!("has_language({})", number(language)),
            format!("OpenCL C {language}"),
        ));
    }
    for step in plan
        .setup
        .iter()
        .chain(&plan.steps)
        .filter(|_| !plan.demands_an_error())
    {
        if let Step::Create {
            memory: Memory::SubBuffer { offset, .. },
            ..
        } = step
        {
            let aligned =
                format!("{offset} % (device_number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8) == 0");
            needs.push((aligned, format!("a sub-buffer at byte {offset}")));
        }
    }
    needs
        .into_iter()
        .unique()
        .map(|(met, what)| format!("require({met}, {});", c::string(what)))
        .collect()
}
