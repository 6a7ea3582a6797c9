//! Tries a failing case under other options and variables.

use itertools::Itertools;

use crate::{
    agent::{discovery::Device, interrupt::Interrupted, session::Session},
    analysis::vendors::{self, Family},
    model::{Case, Plan, Status, Workaround},
};

/// A name, and an option or a `NAME=VALUE`.
type Switch = (&'static str, &'static str);

const EVERYWHERE: [Switch; 4] = [
    ("no optimisation", "-cl-opt-disable"),
    ("OpenCL C 1.2", "-cl-std=CL1.2"),
    ("OpenCL C 2.0", "-cl-std=CL2.0"),
    ("OpenCL C 3.0", "-cl-std=CL3.0"),
];

fn switches(family: Family) -> &'static [Switch] {
    match family {
        Family::Pocl => &[
            ("work-groups by continuations", "POCL_WORK_GROUP_METHOD=cbs"),
            ("work-groups as plain loops", "POCL_WORK_GROUP_METHOD=loops"),
            ("no code for one work-group size", "POCL_WORK_GROUP_SPECIALIZATION=0"),
        ],
        Family::IntelCpu => &[
            ("no vectoriser", "CL_CONFIG_CPU_VECTORIZER_MODE=1"),
            ("code for SSE4.2", "CL_CONFIG_CPU_TARGET_ARCH=corei7"),
        ],
        Family::Nvidia => &[("no optimisation in the assembler", "-cl-nv-opt-level=0")],
        Family::Amd => &[("no barrier detection", "GPU_BARRIER_DETECTION=false")],
        Family::AmdRocm => &[("less optimisation", "-O1"), ("no DMA engines", "HSA_ENABLE_SDMA=0")],
        Family::Rusticl => &[("no optimisation in llvmpipe", "GALLIVM_PERF=nopt")],
        _ => &[],
    }
}

fn candidates(case: &Case, device: &Device) -> Vec<Workaround> {
    let known = EVERYWHERE.iter().chain(switches(vendors::identify(&device.stack).family));
    let known = known.map(|&(name, switch)| {
        let variable = switch.split_once('=').filter(|_| !switch.starts_with('-'));
        let options = if variable.is_some() { "" } else { switch };
        let env = variable.map(|(name, value)| (name.into(), value.into())).into_iter().collect();
        Workaround { name: name.into(), options: options.into(), env }
    });
    case.workarounds.iter().cloned().chain(known).unique_by(Workaround::change).collect()
}

fn applied(plan: &Plan, workaround: &Workaround) -> Plan {
    let mut plan = plan.clone();
    let is_language = |option: &str| option.starts_with("-cl-std=");
    if workaround.options.split(' ').any(is_language) {
        for options in [&mut plan.build.options].into_iter().chain(&mut plan.build.option_sets) {
            *options = options.split(' ').filter(|option| !is_language(option)).join(" ");
        }
    }
    plan.build.options = format!("{} {}", plan.build.options, workaround.options).trim().into();
    plan.env.extend(workaround.env.clone());
    // Where a clean refusal would do for the case, it is still no way to get the kernel running.
    plan.refusal.take_if(|refusal| refusal.optional);
    plan
}

/// Those under which the case passes twice, each time in a fresh worker.
pub fn find(
    session: &mut Session,
    device: &Device,
    case: &Case,
) -> Result<Vec<Workaround>, Interrupted> {
    let mut found = Vec::new();
    for workaround in candidates(case, device) {
        let plan = applied(&case.plan, &workaround);
        let mut passes = || {
            session.refresh();
            session.attempt(&plan).map(|tried| tried.attempt.outcome.status == Status::Pass)
        };
        if plan != case.plan && passes()? && passes()? {
            found.push(workaround);
        }
    }
    Ok(found)
}
