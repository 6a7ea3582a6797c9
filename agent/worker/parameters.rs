//! Asks the driver what parameters a kernel takes.

use opencl_sys::*;

use super::api::{ClError, string_from_driver};
use crate::model::plan::{Access, Parameter};

/// Returns the kernel's parameters, with `None` for each that the driver does not describe.
/// The program must have been built with `-cl-kernel-arg-info`.
pub fn of_kernel(kernel: cl_kernel) -> Result<Vec<Option<Parameter>>, ClError> {
    let count = query!(cl_uint, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS))?;
    Ok((0..count).map(|index| parameter(kernel, index)).collect())
}

fn parameter(kernel: cl_kernel, index: u32) -> Option<Parameter> {
    let qualifier = |name| query!(cl_uint, clGetKernelArgInfo(kernel, index, name)).ok();
    let type_name = query_bytes!(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME));
    let type_name = string_from_driver(&type_name.ok()?);

    // Only images and pipes have an access qualifier.
    let access = match qualifier(CL_KERNEL_ARG_ACCESS_QUALIFIER)? {
        CL_KERNEL_ARG_ACCESS_READ_ONLY => Access::ReadOnly,
        CL_KERNEL_ARG_ACCESS_WRITE_ONLY => Access::WriteOnly,
        CL_KERNEL_ARG_ACCESS_READ_WRITE => Access::ReadWrite,
        _ => {
            let address_space = qualifier(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?;
            return Some(parameter_without_access(&type_name, address_space));
        }
    };
    Parameter::from_builtin_type(&type_name, access)
}

fn parameter_without_access(type_name: &str, address_space: cl_uint) -> Parameter {
    let builtin = Parameter::from_builtin_type(type_name, Access::ReadOnly);
    if builtin == Some(Parameter::Sampler) {
        return Parameter::Sampler;
    }

    match address_space {
        CL_KERNEL_ARG_ADDRESS_GLOBAL => Parameter::GlobalPointer,
        CL_KERNEL_ARG_ADDRESS_CONSTANT => Parameter::ConstantPointer,
        CL_KERNEL_ARG_ADDRESS_LOCAL => Parameter::LocalPointer,
        _ => builtin.unwrap_or(Parameter::Value(None)),
    }
}
