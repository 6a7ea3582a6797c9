//! The kernel objects of one pass.

use std::collections::HashMap;

use opencl_sys::{cl_kernel, cl_program};

use super::api::{Kernel, c_string};
use crate::agent::protocol::stop::{CallPurpose, Stop};

/// The kernels by their names. Each is created once and then given new arguments for every launch,
/// because applications do the same.
#[derive(Default)]
pub struct Kernels {
    by_name: HashMap<String, Kernel>,
}

impl Kernels {
    pub fn get_or_create(&mut self, program: cl_program, name: &str) -> Result<cl_kernel, Stop> {
        if let Some(kernel) = self.by_name.get(name) {
            return Ok(kernel.handle());
        }

        let c_name = c_string(name)?;
        let kernel = create!(clCreateKernel(program, c_name.as_ptr())).map_err(|error| {
            error.into_stop(CallPurpose::CreateKernel {
                kernel: name.to_owned(),
            })
        })?;
        self.by_name.insert(name.to_owned(), Kernel::own(kernel));
        Ok(kernel)
    }

    pub fn release_all(&mut self) {
        self.by_name.clear();
    }
}
