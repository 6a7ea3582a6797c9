//! Asks the compiler what a Plan's kernels take.

use itertools::Itertools;
use opencl_sys::*;

use super::{api::text, execute::Execution};
use crate::{
    agent::protocol::stop::Stop,
    model::plan::{Access, Parameter},
    opencl_c::signatures::Signatures,
};

impl Execution<'_> {
    /// The program must have been built with `-cl-kernel-arg-info`.
    pub fn signatures(&mut self) -> Result<Signatures, Stop> {
        let mut signatures = Signatures::default();
        for name in self.plan.launches().map(|launch| &launch.kernel).unique() {
            let kernel = self.kernel(name)?;
            let count = query!(cl_uint, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS))?;
            let parameters = (0..count).map(|index| parameter(kernel, index)).collect();
            signatures.0.insert(name.clone(), parameters);
        }
        Ok(signatures)
    }
}

fn parameter(kernel: cl_kernel, index: u32) -> Option<Parameter> {
    let number = |name| query!(cl_uint, clGetKernelArgInfo(kernel, index, name)).ok();
    let type_name = query_bytes!(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME));
    let type_name = text(&type_name.ok()?);
    let access = match number(CL_KERNEL_ARG_ACCESS_QUALIFIER)? {
        CL_KERNEL_ARG_ACCESS_READ_ONLY => Access::ReadOnly,
        CL_KERNEL_ARG_ACCESS_WRITE_ONLY => Access::WriteOnly,
        CL_KERNEL_ARG_ACCESS_READ_WRITE => Access::ReadWrite,
        _ => return parameter_without_access(&type_name, number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?),
    };
    Parameter::of_builtin_type(&type_name, access)
}

/// Only images and pipes have an access qualifier.
fn parameter_without_access(type_name: &str, address_space: cl_uint) -> Option<Parameter> {
    let builtin = Parameter::of_builtin_type(type_name, Access::ReadOnly);
    match address_space {
        _ if builtin == Some(Parameter::Sampler) => builtin,
        CL_KERNEL_ARG_ADDRESS_GLOBAL => Some(Parameter::GlobalPointer),
        CL_KERNEL_ARG_ADDRESS_CONSTANT => Some(Parameter::ConstantPointer),
        CL_KERNEL_ARG_ADDRESS_LOCAL => Some(Parameter::LocalPointer),
        _ => builtin.or(Some(Parameter::Value(None))),
    }
}
