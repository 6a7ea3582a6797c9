//! Carries out a Plan, pass by pass and step by step, and owns the OpenCL objects meanwhile.

use std::{fs, path::Path, time::Instant};

use itertools::Itertools;
use opencl_sys::CL_DEVICE_MAX_MEM_ALLOC_SIZE;

use super::{
    api::Queue,
    channel::Channel,
    contexts::Contexts,
    device_info::DeviceInfo,
    devices, host_memory,
    kernels::Kernels,
    large_memory,
    launch::{KernelTime, Launcher},
    memory::MemoryObjects,
    parameters,
    program::{Builder, Programs},
    progress::Progress,
    transfer::{HostAccess, Location, Transfers},
};
use crate::{
    agent::protocol::{
        Event, PlanRequest, reading_file,
        stop::{PlanEnd, Stop},
    },
    model::{
        Phase, Plan,
        plan::{ExpectedValues, Launch, Memory, Step},
    },
    opencl_c::signatures::Signatures,
};

/// One attempt at a Plan.
pub struct Execution<'a> {
    pub progress: Progress<'a>,
    plan: &'a Plan,
    include_folder: Option<&'a Path>,
    reading_folder: Option<&'a Path>,
    turn_folder: Option<&'a Path>,
    kernel_time: KernelTime,

    // Rust drops fields in the order of their declaration, so the OpenCL objects are released in
    // this order.
    kernels: Kernels,
    memory: MemoryObjects,
    programs: Programs,
    queue: Option<Queue>,
    pub contexts: Contexts,
}

impl<'a> Execution<'a> {
    pub fn new(channel: &'a Channel, request: &'a PlanRequest) -> Result<Self, Stop> {
        let device = devices::find(request.device_index)
            .map_err(|error| Stop::NoDevice(format!("{error:#}")))?;
        Ok(Self {
            progress: Progress::new(channel),
            plan: &request.plan,
            include_folder: request.include_folder.as_deref(),
            reading_folder: request.reading_folder.as_deref(),
            turn_folder: request.turn_folder.as_deref(),
            kernel_time: KernelTime::default(),
            kernels: Kernels::default(),
            memory: MemoryObjects::default(),
            programs: Programs::default(),
            queue: None,
            contexts: Contexts::new(device),
        })
    }

    /// Makes a pass for each set of build options, until one does not go as planned. Returns how
    /// the last pass ended.
    pub fn run_passes(&mut self) -> PlanEnd {
        let mut last_end = None;
        for options in self.plan.build.options_of_each_pass() {
            let stop = self.run_pass(&options).err();
            let end = PlanEnd {
                options,
                phase: self.progress.phase(),
                stop,
                kernel_seconds: self.kernel_time.seconds(),
            };
            if !end.went_as_planned(self.plan) {
                return end;
            }

            let expected_log = &self.plan.build.expected_log;
            if let Some(mismatch) = expected_log.compare(&self.programs.found_log_texts) {
                return PlanEnd {
                    phase: Phase::Build,
                    stop: Some(Stop::WrongLog(mismatch)),
                    ..end
                };
            }
            last_end = Some(end);
        }
        last_end.expect("a build has at least one pass")
    }

    /// Builds the program, and asks the driver for the parameters of each kernel that the Plan
    /// launches.
    pub fn inspect_kernels(&mut self) -> Result<Signatures, Stop> {
        self.contexts.create()?;
        let first_options = &self.plan.build.options_of_each_pass()[0];
        self.build(format!("{first_options} -cl-kernel-arg-info").trim())?;

        let mut signatures = Signatures::default();
        for name in self.plan.launches().map(|launch| &launch.kernel).unique() {
            let kernel = self.kernels.get_or_create(self.programs.current(), name)?;
            let parameters = parameters::of_kernel(kernel)?;
            signatures.0.insert(name.clone(), parameters);
        }
        Ok(signatures)
    }

    fn run_pass(&mut self, options: &str) -> Result<(), Stop> {
        self.progress.enter(Phase::Setup);
        self.kernels.release_all();
        self.memory = MemoryObjects::default();
        if self.contexts.is_empty() {
            self.contexts.create()?;
        }

        let build_start = Instant::now();
        let build_result = self.build(options);
        let seconds = build_start.elapsed().as_secs_f64();
        self.progress.channel.send(&Event::BuildEnded { seconds });
        build_result?;

        if self.plan.has_steps_to_run() {
            self.run_steps()?;
        }
        Ok(())
    }

    fn build(&mut self, options: &str) -> Result<(), Stop> {
        let mut builder = Builder {
            build: &self.plan.build,
            progress: &self.progress,
            contexts: &mut self.contexts,
            programs: &mut self.programs,
        };
        builder.build(options, self.include_folder)
    }

    fn run_steps(&mut self) -> Result<(), Stop> {
        self.progress.enter(Phase::Setup);
        if let Some(folder) = self.turn_folder {
            self.progress.channel.wait_for_turn(folder);
        }
        let queue = Queue::create(self.contexts.current(), self.contexts.device())?;
        self.queue = Some(queue);

        let plan = self.plan;
        for (step_index, step) in plan.setup.iter().enumerate() {
            self.run_step(step_index, step)?;
        }
        for _ in 0..=plan.repeats {
            for (step_index, step) in plan.steps.iter().enumerate() {
                self.run_step(step_index, step)?;
            }
        }
        Ok(())
    }

    fn run_step(&mut self, step_index: usize, step: &Step) -> Result<(), Stop> {
        let phase = match step {
            Step::Check { .. } => Phase::Read,
            _ => Phase::Launch,
        };
        self.progress.enter(phase);

        match step {
            Step::Create { name, memory } => self.create(name, memory),
            Step::Write {
                name,
                offset,
                data,
                map,
            } => {
                let target = Location::new(name, *offset);
                self.transfers().write(target, data, host_access(*map))
            }
            Step::Fill {
                name,
                offset,
                size,
                pattern,
            } => {
                let target = Location::new(name, *offset);
                self.transfers().fill(target, *size, pattern)
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let source = Location::new(from, *from_offset);
                let target = Location::new(to, *to_offset);
                self.transfers().copy(source, target, *size)
            }
            Step::Launch(launch) => self.launch(step_index, launch),
            Step::Check {
                name,
                subject,
                offset,
                expected,
                map,
            } => {
                let source = Location::new(name, *offset);
                let access = host_access(*map);
                match self.reading_folder {
                    Some(folder) if !expected.data.is_large() => {
                        let file = reading_file(folder, step_index);
                        self.read_into_file(source, expected.data.size(), access, &file)
                    }
                    _ => self.check(source, subject, expected, access),
                }
            }
        }
    }

    fn create(&mut self, name: &str, memory: &Memory) -> Result<(), Stop> {
        let channel = self.progress.channel;
        let context = self.contexts.current();
        let Some(data) = memory.initial_data().filter(|data| data.is_large()) else {
            return self.memory.create(channel, context, name, memory);
        };

        // There may be no room for the new object beside the one that it replaces.
        self.memory.release(name);
        let device = DeviceInfo::new(self.contexts.device());
        let max_size = device.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        if max_size.is_some_and(|max_size| data.size() as u64 > max_size) {
            // Only a case that demands an error gets here, and the driver's refusal needs no room.
            self.memory.create(channel, context, name, memory)?;
            host_memory::require_room(&device, data.size())?;
        } else {
            host_memory::require_room(&device, data.size())?;
            self.memory.create(channel, context, name, memory)?;
        }
        large_memory::write_first_contents(&self.transfers(), name, data)
    }

    fn launch(&mut self, step_index: usize, launch: &Launch) -> Result<(), Stop> {
        let program = self.programs.current();
        let kernel = self.kernels.get_or_create(program, &launch.kernel)?;
        let launcher = Launcher {
            plan: self.plan,
            launch,
            step_index,
            kernel,
            progress: &self.progress,
            contexts: &self.contexts,
            queue: self.queue.as_ref().expect("steps begin with a queue"),
            memory: &self.memory,
        };
        launcher.run(&mut self.kernel_time)
    }

    /// Reads a memory object back, and compares it with what the case expects.
    fn check(
        &self,
        source: Location,
        subject: &str,
        expected: &ExpectedValues,
        access: HostAccess,
    ) -> Result<(), Stop> {
        if expected.data.is_large() {
            let transfers = self.transfers();
            return large_memory::check(
                &transfers,
                &self.progress,
                source,
                subject,
                expected,
                access,
            );
        }

        let size = expected.data.size();
        let actual = self.transfers().read(source, size, access)?;
        self.progress.note_driver_wrote();

        self.progress.enter(Phase::Check);
        let compare = || expected.compare(subject, source.offset, &actual);
        match self.progress.channel.own_work(compare) {
            Some(mismatch) => Err(Stop::WrongValues(mismatch)),
            None => Ok(()),
        }
    }

    fn read_into_file(
        &self,
        source: Location,
        size: usize,
        access: HostAccess,
        file: &Path,
    ) -> Result<(), Stop> {
        let actual = self.transfers().read(source, size, access)?;
        self.progress.note_driver_wrote();

        // The agent notices a file that is missing or short, and blames no driver for it.
        let write = || fs::write(file, &actual[..size.min(actual.len())]).ok();
        self.progress.channel.own_work(write);
        Ok(())
    }

    fn transfers(&self) -> Transfers<'_> {
        Transfers {
            channel: self.progress.channel,
            queue: self.queue.as_ref().expect("steps begin with a queue"),
            memory: &self.memory,
        }
    }
}

fn host_access(uses_map: bool) -> HostAccess {
    if uses_map {
        HostAccess::Map
    } else {
        HostAccess::ReadWrite
    }
}
