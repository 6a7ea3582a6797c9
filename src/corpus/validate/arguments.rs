//! Finds arguments of another kind than the kernel takes. A driver often cannot tell, and crashes.

use std::{collections::HashMap, fmt::Display};

use super::violation::{Violation, first_unexpected};
use crate::{
    model::{
        Phase, Plan,
        plan::{Access, Addressing, Arg, Data, Launch, Layout, Memory, Parameter, Step, ValueType},
    },
    opencl_c::signatures::Signatures,
};

const ARGUMENT_ERRORS: &[&str] = &[
    "CL_INVALID_ARG_SIZE",
    "CL_INVALID_ARG_VALUE",
    "CL_INVALID_MEM_OBJECT",
    "CL_INVALID_SAMPLER",
    "CL_INVALID_KERNEL_ARGS",
];

/// The buffers and images that exist at one step of a Plan, by name.
type MemoryObjects<'a> = HashMap<&'a str, &'a Memory>;

/// Describes the first argument that does not fit its kernel, unless the Plan expects the error.
pub fn mismatched_argument(plan: &Plan, signatures: &Signatures) -> Option<String> {
    first_unexpected(violations(plan, signatures), plan)
}

/// Describes the first integer that is given for a float, or the reverse.
///
/// That is legal, and may be meant as the float's bits, so it only counts once the case has failed.
pub fn integer_float_mismatch(plan: &Plan, signatures: &Signatures) -> Option<String> {
    for launch in plan.launches() {
        let Some(parameters) = parameters_of(launch, signatures) else {
            continue;
        };
        for (index, (argument, parameter)) in launch.args.iter().zip(parameters).enumerate() {
            if let Arg::Value(data) = argument
                && let Layout(members) = &data.layout
                && let [ValueType(given, _)] = members[..]
                && let Some(Parameter::Value(Some(declared_type @ ValueType(declared, _)))) =
                    parameter
                && given.size() == declared.size()
                && given.is_float() != declared.is_float()
            {
                return Some(mismatch_message(launch, index, declared_type, given));
            }
        }
    }
    None
}

pub fn violations(plan: &Plan, signatures: &Signatures) -> Vec<Violation> {
    let mut objects = MemoryObjects::new();
    let mut messages = Vec::new();
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { name, memory } => {
                objects.insert(name, memory);
            }
            Step::Launch(launch) => {
                messages.extend(first_undefined_sampler(launch));
                messages.extend(first_mismatch(launch, signatures, &objects));
            }
            _ => {}
        }
    }

    let violations = messages.into_iter().map(|message| Violation {
        message,
        errors: ARGUMENT_ERRORS,
        phase: Phase::Launch,
    });
    violations.collect()
}

fn first_undefined_sampler(launch: &Launch) -> Option<String> {
    let index = launch.args.iter().position(is_undefined_sampler)?;
    Some(format!(
        "argument {index} of `{}` is a sampler that repeats, which needs `normalized = true`",
        launch.kernel
    ))
}

fn is_undefined_sampler(argument: &Arg) -> bool {
    let Arg::Sampler(sampler) = argument else {
        return false;
    };
    let repeats = matches!(
        sampler.addressing,
        Addressing::Repeat | Addressing::MirroredRepeat
    );
    repeats && !sampler.normalized
}

fn first_mismatch(
    launch: &Launch,
    signatures: &Signatures,
    objects: &MemoryObjects,
) -> Option<String> {
    let parameters = parameters_of(launch, signatures)?;
    // A macro can stand for several parameters, so it is the driver that counts them.
    if parameters.len() != launch.args.len() {
        return None;
    }

    for (index, (argument, parameter)) in launch.args.iter().zip(parameters).enumerate() {
        if let Some(parameter) = *parameter
            && let Some(given) = describe_if_mismatched(argument, parameter, objects)
        {
            return Some(mismatch_message(launch, index, parameter, given));
        }
    }
    None
}

/// A parameter is `None` where a macro or a typedef hides its kind.
fn parameters_of<'a>(
    launch: &Launch,
    Signatures(by_kernel): &'a Signatures,
) -> Option<&'a [Option<Parameter>]> {
    by_kernel.get(&launch.kernel).map(Vec::as_slice)
}

fn mismatch_message(
    launch: &Launch,
    index: usize,
    declared: impl Display,
    given: impl Display,
) -> String {
    let kernel = &launch.kernel;
    format!("`{kernel}` takes {declared} as argument {index}, and the case gives {given}")
}

/// Says what the argument is, such as "a null pointer", if the parameter does not take it.
fn describe_if_mismatched(
    argument: &Arg,
    parameter: Parameter,
    objects: &MemoryObjects,
) -> Option<String> {
    let given_kind = match argument {
        Arg::Value(data) if takes_value(parameter, data) => return None,
        Arg::Value(data) => return Some(format!("a value of {} bytes", data.size())),
        Arg::Null if is_pointer(parameter) => return None,
        Arg::Null => return Some("a null pointer".to_owned()),
        Arg::Local(_) => Parameter::LocalPointer,
        Arg::Sampler(_) => Parameter::Sampler,
        Arg::Memory(name) => match objects.get(name.as_str())? {
            Memory::Image(image) => Parameter::Image(image.kind, image.access),
            Memory::Buffer { .. } | Memory::SubBuffer { .. } => Parameter::GlobalPointer,
        },
    };

    if takes_kind(parameter, given_kind) {
        return None;
    }
    Some(given_kind.to_string())
}

/// Returns whether the parameter takes an argument that is made for a parameter of `given_kind`.
fn takes_kind(parameter: Parameter, given_kind: Parameter) -> bool {
    match (parameter, given_kind) {
        (Parameter::ConstantPointer, Parameter::GlobalPointer) => true,
        (Parameter::Image(declared, _), Parameter::Image(given, Access::ReadWrite)) => {
            declared == given
        }
        _ => parameter == given_kind,
    }
}

fn takes_value(parameter: Parameter, value: &Data) -> bool {
    match parameter {
        // The type is not one of OpenCL C's own, so its size is unknown here.
        Parameter::Value(None) => true,
        Parameter::Value(Some(declared_type)) => {
            let declared_size = Layout(vec![declared_type]).size();
            value.size() == declared_size || value.size_as_3_vector() == Some(declared_size)
        }
        _ => false,
    }
}

fn is_pointer(parameter: Parameter) -> bool {
    matches!(
        parameter,
        Parameter::GlobalPointer | Parameter::ConstantPointer | Parameter::LocalPointer
    )
}
