//! The build options and environment variables that change how a driver compiles. The workaround
//! finder tries each of them.

use std::{collections::BTreeMap, env};

use crate::{analysis::vendors::Family, model::Workaround};

/// Returns the switches that may get a case past a fault on a driver of this family.
pub fn workarounds(family: Family) -> impl Iterator<Item = Workaround> {
    let for_every_driver = [
        option("no optimisation", "-cl-opt-disable"),
        option("OpenCL C 1.2", "-cl-std=CL1.2"),
        option("OpenCL C 2.0", "-cl-std=CL2.0"),
        option("OpenCL C 3.0", "-cl-std=CL3.0"),
    ];
    for_every_driver.into_iter().chain(vendor_switches(family))
}

fn vendor_switches(family: Family) -> Vec<Workaround> {
    match family {
        Family::Pocl => vec![
            variable(
                "work-groups by continuations",
                "POCL_WORK_GROUP_METHOD",
                "cbs",
            ),
            variable(
                "work-groups as plain loops",
                "POCL_WORK_GROUP_METHOD",
                "loops",
            ),
            variable(
                "no code for one work-group size",
                "POCL_WORK_GROUP_SPECIALIZATION",
                "0",
            ),
        ],
        Family::IntelCpu => vec![
            variable("no vectoriser", "CL_CONFIG_CPU_VECTORIZER_MODE", "1"),
            variable("code for SSE4.2", "CL_CONFIG_CPU_TARGET_ARCH", "corei7"),
        ],
        Family::Nvidia => vec![option(
            "no optimisation in the assembler",
            "-cl-nv-opt-level=0",
        )],
        Family::Amd => vec![variable(
            "no barrier detection",
            "GPU_BARRIER_DETECTION",
            "false",
        )],
        Family::AmdRocm => vec![
            option("less optimisation", "-O1"),
            variable("no DMA engines", "HSA_ENABLE_SDMA", "0"),
        ],
        Family::Rusticl => vec![variable(
            "no optimisation in llvmpipe",
            "GALLIVM_PERF",
            "nopt",
        )],
        _ => Vec::new(),
    }
}

fn option(description: &str, build_option: &str) -> Workaround {
    Workaround {
        name: description.into(),
        options: build_option.into(),
        env: BTreeMap::new(),
    }
}

fn variable(description: &str, name: &str, value: &str) -> Workaround {
    Workaround {
        name: description.into(),
        options: String::new(),
        env: BTreeMap::from([(name.into(), value.into())]),
    }
}

/// Returns the variables among the switches that the agent itself was started with.
///
/// They count as if they had been given with `--env`. Otherwise a workaround that somebody left set
/// would pass for the driver's own behaviour.
pub fn inherited_variables(family: Family) -> BTreeMap<String, String> {
    let mut inherited = BTreeMap::new();
    for name in workarounds(family).flat_map(|workaround| workaround.env.into_keys()) {
        if let Ok(value) = env::var(&name) {
            inherited.insert(name, value);
        }
    }
    inherited
}
