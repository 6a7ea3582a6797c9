//! Options and variables that change how a driver compiles.

use std::{collections::BTreeMap, env};

use crate::{analysis::vendors::Family, model::Workaround};

/// A name, and an option or a `NAME=VALUE`.
type Switch = (&'static str, &'static str);

const EVERYWHERE: [Switch; 4] = [
    ("no optimisation", "-cl-opt-disable"),
    ("OpenCL C 1.2", "-cl-std=CL1.2"),
    ("OpenCL C 2.0", "-cl-std=CL2.0"),
    ("OpenCL C 3.0", "-cl-std=CL3.0"),
];

fn of_family(family: Family) -> &'static [Switch] {
    match family {
        Family::Pocl => &[
            ("work-groups by continuations", "POCL_WORK_GROUP_METHOD=cbs"),
            ("work-groups as plain loops", "POCL_WORK_GROUP_METHOD=loops"),
            (
                "no code for one work-group size",
                "POCL_WORK_GROUP_SPECIALIZATION=0",
            ),
        ],
        Family::IntelCpu => &[
            ("no vectoriser", "CL_CONFIG_CPU_VECTORIZER_MODE=1"),
            ("code for SSE4.2", "CL_CONFIG_CPU_TARGET_ARCH=corei7"),
        ],
        Family::Nvidia => &[("no optimisation in the assembler", "-cl-nv-opt-level=0")],
        Family::Amd => &[("no barrier detection", "GPU_BARRIER_DETECTION=false")],
        Family::AmdRocm => &[
            ("less optimisation", "-O1"),
            ("no DMA engines", "HSA_ENABLE_SDMA=0"),
        ],
        Family::Rusticl => &[("no optimisation in llvmpipe", "GALLIVM_PERF=nopt")],
        _ => &[],
    }
}

/// Those that may get a case past a fault.
pub fn workarounds(family: Family) -> impl Iterator<Item = Workaround> {
    EVERYWHERE
        .iter()
        .chain(of_family(family))
        .map(|&(name, switch)| {
            let variable = switch.split_once('=').filter(|_| !switch.starts_with('-'));
            let options = if variable.is_some() { "" } else { switch };
            let env = variable
                .map(|(name, value)| (name.into(), value.into()))
                .into_iter()
                .collect();
            Workaround {
                name: name.into(),
                options: options.into(),
                env,
            }
        })
}

/// Those of the variables that the agent has been started with. They count as given with `--env`,
/// or a workaround that is left set would pass for the driver's own behaviour.
pub fn inherited(family: Family) -> BTreeMap<String, String> {
    let names = workarounds(family).flat_map(|it| it.env.into_keys());
    names
        .filter_map(|name| Some((name.clone(), env::var(name).ok()?)))
        .collect()
}
