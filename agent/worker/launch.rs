//! One launch of a kernel. What a case asks wrongly is told apart from what a driver answers wrongly.

use std::{
    collections::HashMap,
    ffi::c_void,
    ptr::{null, null_mut},
};

use opencl_sys::*;

use super::{
    api::{ClError, ClEvent, Kernel, Sampler},
    execute::Execution,
    program::c_string,
    stop::Stop,
};
use crate::{
    agent::protocol::Mark,
    corpus::kernels,
    model::plan::{Arg, Launch},
};

/// By name, since an application too sets new arguments on the kernel that it has.
pub type Kernels = HashMap<String, Kernel>;

impl Execution<'_> {
    pub fn launch(&mut self, index: usize, launch: &Launch) -> Result<(), Stop> {
        let kernel = self.kernel(&launch.kernel)?;
        let wants_error = self.plan.demands_an_error();
        let takes = query!(cl_uint, clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS))? as usize;
        if takes != launch.args.len() && !wants_error {
            let (name, given) = (&launch.kernel, launch.args.len());
            let why = format!("`{name}` takes {takes} arguments, and the case gives {given}");
            return Err(Stop::Blocked(why));
        }
        let mut samplers = Vec::new();
        for (number, arg) in (0..).zip(&launch.args) {
            self.set(kernel, number, arg, &mut samplers).map_err(|error| {
                Stop::Doubt(error, format!("argument {number} does not fit `{}`", launch.kernel))
            })?;
        }
        if !wants_error {
            self.require_room(kernel, launch)?;
        }

        if launch.stdout.is_some() {
            self.channel.mark(Mark::Chatter);
        }
        let mut events = Vec::new();
        for _ in 0..=launch.repeats {
            events.push(self.enqueue(kernel, launch).map_err(|it| self.doubt(it, kernel, launch))?);
        }
        self.finish()?;
        for ClEvent(event) in &events {
            let code = query!(cl_int, clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS))?;
            if code < 0 {
                return Err(ClError { call: "the kernel's event", code }.into());
            }
            let time = |moment| query!(cl_ulong, clGetEventProfilingInfo(*event, moment));
            // A driver without a clock loses only its times.
            if let (Ok(start), Ok(end)) =
                (time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END))
            {
                let total = self.kernel_nanoseconds.get_or_insert(0);
                *total = total.saturating_add(end.saturating_sub(start));
            }
        }
        if launch.stdout.is_some() {
            self.channel.mark(Mark::Printed(index));
        }
        Ok(())
    }

    fn kernel(&mut self, name: &str) -> Result<cl_kernel, Stop> {
        if !self.kernels.contains_key(name) {
            let program = self.programs.last().expect("a build leaves a program").0;
            let c_name = c_string(name)?;
            let kernel = create!(clCreateKernel(program, c_name.as_ptr())).map_err(|error| {
                if kernels::surely_defined(&self.plan.build, name) {
                    return error.into();
                }
                Stop::Doubt(error, format!("the source may have no kernel `{name}`"))
            })?;
            self.kernels.insert(name.to_owned(), Kernel(kernel));
        }
        Ok(self.kernels[name].0)
    }

    fn set(
        &self,
        kernel: cl_kernel,
        number: u32,
        arg: &Arg,
        samplers: &mut Vec<Sampler>,
    ) -> Result<(), ClError> {
        let set = |size, value: *const c_void| call!(clSetKernelArg(kernel, number, size, value));
        let set_handle = |handle: *mut c_void| set(size_of::<cl_mem>(), (&raw const handle).cast());
        match arg {
            Arg::Value(data) => {
                let mut bytes = data.to_bytes();
                let size = bytes.len();
                // Some drivers copy the size that the kernel takes, whatever size they are given.
                bytes.resize(data.padded_size().unwrap_or(size), 0);
                match set(size, bytes.as_ptr().cast()) {
                    Err(_) if bytes.len() > size => set(bytes.len(), bytes.as_ptr().cast()),
                    result => result,
                }
            }
            Arg::Local(size) => set(*size, null()),
            Arg::Memory(name) => set_handle(self.memories.handle(name)),
            Arg::Null => set(size_of::<cl_mem>(), null()),
            Arg::Sampler(it) => {
                let (addressing, filter) = (it.addressing as u32, it.filter as u32);
                let sampler = create!(clCreateSampler(
                    self.context(),
                    it.normalized.into(),
                    addressing,
                    filter
                ))?;
                samplers.push(Sampler(sampler));
                set_handle(sampler)
            }
        }
    }

    /// A driver may allow a kernel smaller work-groups and less local memory than a case needs.
    fn require_room(&self, kernel: cl_kernel, launch: &Launch) -> Result<(), Stop> {
        let device = self.device;
        let most =
            query!(usize, clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE))?;
        let group = launch.group_size();
        if group > most {
            let why = format!("needs work-groups of {group}; the driver allows this kernel {most}");
            return Err(Stop::Skip(why));
        }
        let used =
            query!(cl_ulong, clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE));
        let has = query!(cl_ulong, clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE))?;
        match used {
            Ok(used) if used > has => {
                Err(Stop::Skip(format!("needs {used} bytes of local memory; the device has {has}")))
            }
            _ => Ok(()),
        }
    }

    fn enqueue(&self, kernel: cl_kernel, launch: &Launch) -> Result<ClEvent, ClError> {
        let optional = |sizes: &Option<Vec<usize>>| sizes.as_ref().map_or(null(), Vec::as_ptr);
        let mut event = null_mut();
        call!(clEnqueueNDRangeKernel(
            self.queue(),
            kernel,
            launch.global.len() as u32,
            optional(&launch.offset),
            launch.global.as_ptr(),
            optional(&launch.local),
            0,
            null(),
            &raw mut event
        ))?;
        Ok(ClEvent(event))
    }

    fn doubt(&self, error: ClError, kernel: cl_kernel, launch: &Launch) -> Stop {
        let name = CL_KERNEL_COMPILE_WORK_GROUP_SIZE;
        let required = query!([usize; 3], clGetKernelWorkGroupInfo(kernel, self.device, name));
        let required = required.ok().filter(|sizes| *sizes != [0; 3]);
        let local = launch.local.as_deref().unwrap_or_default();
        let given = [0, 1, 2].map(|axis| local.get(axis).copied().unwrap_or(1));
        let uneven =
            launch.global.iter().zip(local).any(|(all, group)| !all.is_multiple_of(*group));
        let why = match error.code {
            CL_INVALID_WORK_GROUP_SIZE if uneven => "`local` does not divide `global`",
            CL_INVALID_WORK_GROUP_SIZE
                if required.is_some_and(|it| local.is_empty() || it != given) =>
            {
                "`local` is not the kernel's reqd_work_group_size"
            }
            CL_INVALID_KERNEL_ARGS => "the case's arguments may not fit the kernel",
            CL_MEM_OBJECT_ALLOCATION_FAILURE => "other programs may hold the device's memory",
            _ => return error.into(),
        };
        Stop::Doubt(error, why.into())
    }
}
