//! One launch of a kernel.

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
};
use crate::{
    agent::protocol::{
        OutputMarker,
        stop::{Stop, Task},
    },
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
            let (kernel, given) = (launch.kernel.clone(), launch.args.len());
            return Err(Stop::ArgumentCount {
                kernel,
                takes,
                given,
            });
        }
        let mut samplers = Vec::new();
        for (number, arg) in (0..).zip(&launch.args) {
            self.set(kernel, number, arg, &mut samplers)
                .map_err(|error| {
                    error.during(Task::SetArgument {
                        kernel: launch.kernel.clone(),
                        index: number,
                    })
                })?;
        }
        if !wants_error {
            self.require_room(kernel, launch)?;
        }

        if launch.stdout.is_some() {
            self.channel.mark(OutputMarker::Chatter);
        }
        let mut events = Vec::new();
        for _ in 0..=launch.repeats {
            let event = self.enqueue(kernel, launch).map_err(|error| {
                let required_group = self.required_group(kernel);
                error.during(Task::Enqueue {
                    step: index,
                    required_group,
                })
            })?;
            events.push(event);
        }
        self.note_driver_wrote();
        self.finish()?;
        for ClEvent(event) in &events {
            let code = query!(
                cl_int,
                clGetEventInfo(*event, CL_EVENT_COMMAND_EXECUTION_STATUS)
            )?;
            if code < 0 {
                return Err(ClError {
                    call: "the kernel's event",
                    code,
                }
                .into());
            }
            let time = |moment| query!(cl_ulong, clGetEventProfilingInfo(*event, moment));
            // A driver without a clock loses only its times.
            if let (Ok(start), Ok(end)) = (
                time(CL_PROFILING_COMMAND_START),
                time(CL_PROFILING_COMMAND_END),
            ) {
                let total = self.kernel_nanoseconds.get_or_insert(0);
                *total = total.saturating_add(end.saturating_sub(start));
            }
        }
        if launch.stdout.is_some() {
            self.channel.mark(OutputMarker::Printed(index));
        }
        Ok(())
    }

    pub fn kernel(&mut self, name: &str) -> Result<cl_kernel, Stop> {
        if !self.kernels.contains_key(name) {
            let program = self.programs.last().expect("a build leaves a program").0;
            let c_name = c_string(name)?;
            let kernel = create!(clCreateKernel(program, c_name.as_ptr())).map_err(|error| {
                error.during(Task::CreateKernel {
                    kernel: name.to_owned(),
                })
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
        let most = query!(
            usize,
            clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)
        )?;
        let group = launch.group_size();
        if group > most {
            return Err(Stop::GroupTooLarge {
                needs: group,
                allowed: most,
            });
        }
        let used = query!(
            cl_ulong,
            clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)
        );
        let has = query!(cl_ulong, clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE))?;
        match used {
            Ok(used) if used > has => Err(Stop::TooMuchLocalMemory { needs: used, has }),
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

    /// The kernel's `reqd_work_group_size`.
    fn required_group(&self, kernel: cl_kernel) -> Option<[usize; 3]> {
        let name = CL_KERNEL_COMPILE_WORK_GROUP_SIZE;
        let required = query!(
            [usize; 3],
            clGetKernelWorkGroupInfo(kernel, self.device, name)
        );
        required.ok().filter(|sizes| *sizes != [0; 3])
    }
}
