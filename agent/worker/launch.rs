//! Launches a kernel: sets its arguments, enqueues it, and waits for it.

use std::{
    ffi::c_void,
    ptr::{null, null_mut},
};

use opencl_sys::*;

use super::{
    api::{ClError, ClEvent, Queue, Sampler},
    contexts::Contexts,
    memory::MemoryObjects,
    progress::Progress,
};
use crate::{
    agent::protocol::{
        OutputMarker,
        stop::{CallPurpose, Stop},
    },
    model::{
        Plan,
        plan::{self, Arg, Data, Launch},
    },
};

/// One launch step of a Plan, with all that is needed to run it.
pub struct Launcher<'a> {
    pub plan: &'a Plan,
    pub launch: &'a Launch,
    pub step_index: usize,
    pub kernel: cl_kernel,
    pub progress: &'a Progress<'a>,
    pub contexts: &'a Contexts,
    pub queue: &'a Queue,
    pub memory: &'a MemoryObjects,
}

impl Launcher<'_> {
    /// Runs the launch with all its repeats, and adds the time that they took to `kernel_time`.
    pub fn run(&self, kernel_time: &mut KernelTime) -> Result<(), Stop> {
        // A case that demands an error may make a bad launch on purpose, for the driver to refuse.
        let must_be_valid = !self.plan.requires_error();

        let parameter_count = query!(cl_uint, clGetKernelInfo(self.kernel, CL_KERNEL_NUM_ARGS))?;
        if must_be_valid {
            self.check_argument_count(parameter_count as usize)?;
        }
        // The samplers must live until the kernel has ended.
        let _samplers = self.set_arguments()?;
        if must_be_valid {
            self.check_group_size()?;
            self.check_local_memory()?;
        }

        self.mark_output(OutputMarker::BeforeLaunch);
        let mut events = Vec::new();
        for _ in 0..=self.launch.repeats {
            events.push(self.enqueue()?);
        }
        self.progress.note_driver_wrote();
        self.queue.finish()?;

        for event in &events {
            check_execution_status(event)?;
            kernel_time.add(event);
        }
        self.mark_output(OutputMarker::AfterLaunch(self.step_index));
        Ok(())
    }

    /// Writes the marker only if the case says what the launch must print.
    fn mark_output(&self, marker: OutputMarker) {
        if self.launch.stdout.is_some() {
            self.progress.channel.write_marker(marker);
        }
    }

    fn check_argument_count(&self, expected: usize) -> Result<(), Stop> {
        let given = self.launch.args.len();
        if given != expected {
            return Err(Stop::WrongArgumentCount {
                kernel: self.launch.kernel.clone(),
                expected,
                given,
            });
        }
        Ok(())
    }

    /// Sets every argument, and returns the samplers that it created for them.
    fn set_arguments(&self) -> Result<Vec<Sampler>, Stop> {
        let mut samplers = Vec::new();
        for (index, arg) in (0..).zip(&self.launch.args) {
            if let Err(error) = self.set_argument(index, arg, &mut samplers) {
                let kernel = self.launch.kernel.clone();
                return Err(error.into_stop(CallPurpose::SetArgument { kernel, index }));
            }
        }
        Ok(samplers)
    }

    fn set_argument(
        &self,
        index: u32,
        arg: &Arg,
        samplers: &mut Vec<Sampler>,
    ) -> Result<(), ClError> {
        match arg {
            Arg::Value(data) => self.set_value(index, data),
            Arg::Local(size) => self.set_raw(index, *size, null()),
            Arg::Memory(name) => self.set_handle(index, self.memory.handle(name)),
            Arg::Null => self.set_raw(index, size_of::<cl_mem>(), null()),
            Arg::Sampler(settings) => {
                let sampler = samplers.push_mut(self.create_sampler(settings)?);
                self.set_handle(index, sampler.handle())
            }
        }
    }

    /// Sets a value at its own size. If the driver refuses that, tries again with its padding.
    fn set_value(&self, index: u32, data: &Data) -> Result<(), ClError> {
        let mut bytes = data.to_bytes();
        let size = bytes.len();
        // Some drivers copy the size that the kernel takes, whatever size they are given. So the
        // padding has to be there for the first try too.
        let padded_size = data.size_as_3_vector().unwrap_or(size);
        bytes.resize(padded_size, 0);

        let result = self.set_raw(index, size, bytes.as_ptr().cast());
        if result.is_err() && padded_size > size {
            return self.set_raw(index, padded_size, bytes.as_ptr().cast());
        }
        result
    }

    fn set_handle(&self, index: u32, handle: *mut c_void) -> Result<(), ClError> {
        self.set_raw(index, size_of_val(&handle), (&raw const handle).cast())
    }

    fn set_raw(&self, index: u32, size: usize, value: *const c_void) -> Result<(), ClError> {
        call!(clSetKernelArg(self.kernel, index, size, value))
    }

    fn create_sampler(&self, settings: &plan::Sampler) -> Result<Sampler, ClError> {
        let sampler = create!(clCreateSampler(
            self.contexts.current(),
            cl_bool::from(settings.normalized),
            settings.addressing as cl_addressing_mode,
            settings.filter as cl_filter_mode
        ))?;
        Ok(Sampler::own(sampler))
    }

    /// A driver may allow one kernel smaller work-groups than the device as a whole takes.
    fn check_group_size(&self) -> Result<(), Stop> {
        let needed = self.launch.group_size();
        let allowed = self.work_group_info::<usize>(CL_KERNEL_WORK_GROUP_SIZE)?;
        if needed > allowed {
            return Err(Stop::GroupTooLarge { needed, allowed });
        }
        Ok(())
    }

    /// Only the driver knows how much local memory a compiled kernel needs, and it may not say.
    fn check_local_memory(&self) -> Result<(), Stop> {
        let device = self.contexts.device();
        let needed = self.work_group_info::<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE);
        let available = query!(cl_ulong, clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE))?;
        if let Ok(needed) = needed
            && needed > available
        {
            return Err(Stop::TooMuchLocalMemory { needed, available });
        }
        Ok(())
    }

    fn enqueue(&self) -> Result<ClEvent, Stop> {
        let launch = self.launch;
        let mut event = null_mut();
        let result = call!(clEnqueueNDRangeKernel(
            self.queue.handle(),
            self.kernel,
            launch.global.len() as cl_uint,
            pointer_or_null(launch.offset.as_deref()),
            launch.global.as_ptr(),
            pointer_or_null(launch.local.as_deref()),
            0,
            null(),
            &raw mut event
        ));

        match result {
            Ok(()) => Ok(ClEvent::own(event)),
            Err(error) => Err(error.into_stop(CallPurpose::Enqueue {
                step_index: self.step_index,
                required_group_size: self.required_group_size(),
            })),
        }
    }

    /// Returns the kernel's `reqd_work_group_size`, if it has one.
    fn required_group_size(&self) -> Option<[usize; 3]> {
        match self.work_group_info::<[usize; 3]>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE) {
            Ok([0, 0, 0]) | Err(_) => None,
            Ok(sizes) => Some(sizes),
        }
    }

    /// `T` must be the type that the specification gives for `name`.
    fn work_group_info<T: Default>(&self, name: cl_kernel_work_group_info) -> Result<T, ClError> {
        let device = self.contexts.device();
        query!(T, clGetKernelWorkGroupInfo(self.kernel, device, name))
    }
}

fn pointer_or_null(sizes: Option<&[usize]>) -> *const usize {
    match sizes {
        Some(sizes) => sizes.as_ptr(),
        None => null(),
    }
}

/// A kernel that failed on the device leaves a negative error code as the status of its event.
fn check_execution_status(event: &ClEvent) -> Result<(), ClError> {
    let status = query!(
        cl_int,
        clGetEventInfo(event.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS)
    )?;
    if status < 0 {
        return Err(ClError {
            function: "the kernel's event",
            code: status,
        });
    }
    Ok(())
}

/// The time that all kernels of an attempt have run, by the driver's own clock.
#[derive(Default)]
pub struct KernelTime {
    /// This is `None` until the driver has timed a kernel.
    nanoseconds: Option<u64>,
}

impl KernelTime {
    pub fn seconds(&self) -> Option<f64> {
        self.nanoseconds.map(|nanoseconds| nanoseconds as f64 / 1e9)
    }

    /// Adds the time of a kernel that has ended. A driver without a clock does not fail the case,
    /// and only goes without times.
    fn add(&mut self, event: &ClEvent) {
        let time_of = |moment| query!(cl_ulong, clGetEventProfilingInfo(event.handle(), moment));
        let start = time_of(CL_PROFILING_COMMAND_START);
        let end = time_of(CL_PROFILING_COMMAND_END);

        if let (Ok(start), Ok(end)) = (start, end) {
            let total = self.nanoseconds.get_or_insert(0);
            *total = total.saturating_add(end.saturating_sub(start));
        }
    }
}
