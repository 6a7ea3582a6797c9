//! Arguments of another kind than the kernel takes. A driver often cannot tell, and crashes.

use std::collections::HashMap;

use super::Violation;
use crate::{
    model::{
        Phase, Plan,
        plan::{Access, Addressing, Arg, Launch, Layout, Member, Memory, Parameter, Step},
    },
    opencl_c::signatures::Signatures,
};

const ERRORS: &[&str] = &[
    "CL_INVALID_ARG_SIZE",
    "CL_INVALID_ARG_VALUE",
    "CL_INVALID_MEM_OBJECT",
    "CL_INVALID_SAMPLER",
    "CL_INVALID_KERNEL_ARGS",
];

/// The first argument that does not fit these signatures, unless the Plan expects it to be refused.
pub fn wrong_argument(plan: &Plan, signatures: &Signatures) -> Option<String> {
    let mut violations = violations(plan, signatures).into_iter();
    violations
        .find(|violation| !violation.is_expected_by(plan))
        .map(|violation| violation.message)
}

/// The first integer that is given for a float, or the reverse. That is legal, and may be meant as
/// the float's bits, so it only counts once the case has failed.
pub fn retyped_argument(plan: &Plan, signatures: &Signatures) -> Option<String> {
    for launch in plan.launches() {
        let parameters = signatures.0.get(&launch.kernel).into_iter().flatten();
        for (index, (arg, parameter)) in launch.args.iter().zip(parameters).enumerate() {
            if let (Arg::Value(data), Some(Parameter::Value(Some(taken)))) = (arg, parameter)
                && let [Member(given, _)] = data.layout.0[..]
                && given.size() == taken.0.size()
                && given.is_float() != taken.0.is_float()
            {
                let kernel = &launch.kernel;
                return Some(format!(
                    "`{kernel}` takes {taken} as argument {index}, and the case gives {given}"
                ));
            }
        }
    }
    None
}

pub(super) fn violations(plan: &Plan, signatures: &Signatures) -> Vec<Violation> {
    let mut memories = HashMap::new();
    let mut messages = Vec::new();
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { name, memory } => drop(memories.insert(name.as_str(), memory)),
            Step::Launch(launch) => {
                messages.extend(undefined_sampler(launch));
                messages.extend(misfit(launch, signatures, &memories));
            }
            _ => {}
        }
    }
    let violation = |message| Violation {
        message,
        errors: ERRORS,
        phase: Phase::Launch,
    };
    messages.into_iter().map(violation).collect()
}

fn undefined_sampler(launch: &Launch) -> Option<String> {
    let index = launch.args.iter().position(|arg| {
        let Arg::Sampler(sampler) = arg else {
            return false;
        };
        matches!(
            sampler.addressing,
            Addressing::Repeat | Addressing::MirroredRepeat
        ) && !sampler.normalized
    })?;
    Some(format!(
        "argument {index} of `{}` is a sampler that repeats, which needs `normalized = true`",
        launch.kernel
    ))
}

fn misfit(
    launch: &Launch,
    signatures: &Signatures,
    memories: &HashMap<&str, &Memory>,
) -> Option<String> {
    let parameters = signatures.0.get(&launch.kernel)?;
    // A macro can stand for several parameters, so it is the driver that counts them.
    if parameters.len() != launch.args.len() {
        return None;
    }
    for (index, (arg, parameter)) in launch.args.iter().zip(parameters).enumerate() {
        let Some(parameter) = *parameter else {
            continue;
        };
        let given = match arg {
            Arg::Value(data) if takes_value(parameter, data.size(), data.padded_size()) => continue,
            Arg::Value(data) => format!("a value of {} bytes", data.size()),
            Arg::Null if is_pointer(parameter) => continue,
            Arg::Null => "a null pointer".to_owned(),
            _ => match offered(arg, memories) {
                Some(offered) if !takes(parameter, offered) => offered.to_string(),
                _ => continue,
            },
        };
        let kernel = &launch.kernel;
        return Some(format!(
            "`{kernel}` takes {parameter} as argument {index}, and the case gives {given}"
        ));
    }
    None
}

/// The parameter that a memory object, local memory or a sampler is made for.
fn offered(arg: &Arg, memories: &HashMap<&str, &Memory>) -> Option<Parameter> {
    match arg {
        Arg::Local(_) => Some(Parameter::LocalPointer),
        Arg::Sampler(_) => Some(Parameter::Sampler),
        Arg::Memory(name) => Some(match memories.get(name.as_str())? {
            Memory::Image(image) => Parameter::Image(image.kind, image.access),
            Memory::Buffer { .. } | Memory::SubBuffer { .. } => Parameter::GlobalPointer,
        }),
        Arg::Value(_) | Arg::Null => None,
    }
}

fn takes(parameter: Parameter, offered: Parameter) -> bool {
    match (parameter, offered) {
        (Parameter::ConstantPointer, Parameter::GlobalPointer) => true,
        (Parameter::Image(kind, _), Parameter::Image(given, Access::ReadWrite)) => kind == given,
        _ => parameter == offered,
    }
}

fn takes_value(parameter: Parameter, size: usize, padded_size: Option<usize>) -> bool {
    match parameter {
        Parameter::Value(None) => true,
        Parameter::Value(Some(member)) => {
            let taken = Layout(vec![member]).size();
            taken == size || Some(taken) == padded_size
        }
        _ => false,
    }
}

fn is_pointer(parameter: Parameter) -> bool {
    use Parameter::{ConstantPointer, GlobalPointer, LocalPointer};
    matches!(parameter, GlobalPointer | ConstantPointer | LocalPointer)
}
