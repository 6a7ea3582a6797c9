//! Carries out a Plan.

use std::{ffi::c_void, hint, path::Path, time::Instant};

use opencl_sys::CL_QUEUE_PROFILING_ENABLE;

use super::{
    Channel,
    api::{ClError, Context, DeviceId, Program, Queue},
    describe,
    launch::Kernels,
    memory::Memories,
};
use crate::{
    agent::protocol::{
        Event, PlanRequest,
        stop::{PassEnd, Stop},
    },
    model::{Phase, Plan, limits, plan::Step},
};

/// One attempt at a Plan. The objects are declared in the order in which they are released.
pub struct Execution<'a> {
    pub channel: &'a Channel,
    pub plan: &'a Plan,
    pub platform: *mut c_void,
    pub device: DeviceId,
    pub phase: Phase,
    pub log: Vec<u8>,
    pub kernel_nanoseconds: Option<u64>,
    has_driver_written: bool,
    pub kernels: Kernels,
    pub memories: Memories,
    pub programs: Vec<Program>,
    pub queue: Option<Queue>,
    pub contexts: Vec<Context>,
}

/// `spare` is the context that the last case left sound. Making one can take longer than most cases.
pub fn attempt(channel: &Channel, spare: &mut Option<Context>, order: &PlanRequest) {
    let mut execution = match Execution::new(channel, order) {
        Ok(execution) => execution,
        Err(stop) => {
            let (options, stop) = (String::new(), Some(stop));
            let end = PassEnd {
                options,
                phase: Phase::Setup,
                stop,
                kernel_seconds: None,
            };
            return channel.send(&Event::Ended(end.into()));
        }
    };
    execution.contexts.extend(spare.take());
    let end = execution.passes(order.include_folder.as_deref());
    if matches!(end.stop, Some(Stop::Error(_))) && is_memory_short() {
        channel.send(&Event::MemoryShort);
    }
    let is_sound = end.is_as_planned(&order.plan) || end.stop.as_ref().is_some_and(Stop::is_a_lack);
    channel.send(&Event::Ended(end.into()));
    execution.enter(Phase::Release);
    *spare = is_sound.then(|| execution.contexts.remove(0));
}

/// A driver that cannot say what the kernels take is passed over in silence.
pub fn inspect(channel: &Channel, order: &PlanRequest) {
    let signatures = Execution::new(channel, order).and_then(|mut execution| {
        execution.open_context()?;
        let options = format!("{} -cl-kernel-arg-info", order.plan.build.passes()[0]);
        execution.build(options.trim(), order.include_folder.as_deref())?;
        execution.signatures()
    });
    if let Ok(signatures) = signatures {
        channel.send(&Event::Inspected(signatures));
    }
}

fn is_memory_short() -> bool {
    let mut room = Vec::<u8>::new();
    let reserved = room.try_reserve_exact(limits::SPARE_MEMORY);
    // Otherwise the optimiser removes the allocation, and takes it to have worked.
    hint::black_box(&room);
    reserved.is_err()
}

impl<'a> Execution<'a> {
    fn new(channel: &'a Channel, order: &'a PlanRequest) -> Result<Self, Stop> {
        let found = describe::find(order.place).map_err(|it| Stop::NoDevice(format!("{it:#}")))?;
        let (platform, device) =
            found.ok_or_else(|| Stop::NoDevice("the driver no longer lists the device".into()))?;
        Ok(Self {
            channel,
            plan: &order.plan,
            platform,
            device,
            phase: Phase::Setup,
            log: Vec::new(),
            kernel_nanoseconds: None,
            has_driver_written: false,
            kernels: Kernels::new(),
            memories: Memories::default(),
            programs: Vec::new(),
            queue: None,
            contexts: Vec::new(),
        })
    }

    /// Makes a pass for each set of options, until one does not go as planned.
    fn passes(&mut self, include_folder: Option<&Path>) -> PassEnd {
        let mut last = None;
        for options in self.plan.build.passes() {
            let stop = self.pass(&options, include_folder).err();
            let kernel_seconds = self.kernel_nanoseconds.map(|time| time as f64 / 1e9);
            let end = last.insert(PassEnd {
                options,
                phase: self.phase,
                stop,
                kernel_seconds,
            });
            if !end.is_as_planned(self.plan) {
                break;
            }
        }
        last.expect("a build has at least one pass")
    }

    pub fn note_driver_wrote(&mut self) {
        if !self.has_driver_written {
            self.has_driver_written = true;
            self.channel.send(&Event::DriverWrote);
        }
    }

    pub fn enter(&mut self, phase: Phase) {
        if self.phase != phase {
            self.phase = phase;
            self.channel.send(&Event::Entered(phase));
        }
    }

    pub fn open_context(&mut self) -> Result<(), ClError> {
        self.contexts
            .push(Context::new(self.platform, self.device)?);
        Ok(())
    }

    pub fn context(&self) -> *mut c_void {
        self.contexts
            .last()
            .expect("a pass begins with a context")
            .0
    }

    pub fn queue(&self) -> *mut c_void {
        self.queue.as_ref().expect("steps begin with a queue").0
    }

    fn pass(&mut self, options: &str, include_folder: Option<&Path>) -> Result<(), Stop> {
        let plan = self.plan;
        self.enter(Phase::Setup);
        self.kernels.clear();
        self.memories = Memories::default();
        if self.contexts.is_empty() {
            self.open_context()?;
        }

        let began = Instant::now();
        let built = self.build(options, include_folder);
        self.channel.send(&Event::Built {
            seconds: began.elapsed().as_secs_f64(),
        });
        built?;
        if !plan.takes_steps() {
            return Ok(());
        }

        self.enter(Phase::Setup);
        let (context, device) = (self.context(), self.device);
        let queue = create!(clCreateCommandQueue(
            context,
            device,
            CL_QUEUE_PROFILING_ENABLE
        ))?;
        self.queue = Some(Queue(queue));
        let rounds = (0..=plan.repeats).flat_map(|_| plan.steps.iter().enumerate());
        for (index, step) in plan.setup.iter().enumerate().chain(rounds) {
            self.step(index, step)?;
        }
        Ok(())
    }

    fn step(&mut self, index: usize, step: &Step) -> Result<(), Stop> {
        self.enter(if matches!(step, Step::Check { .. }) {
            Phase::Read
        } else {
            Phase::Launch
        });
        match step {
            Step::Create { name, memory } => self.create(name, memory),
            Step::Write {
                name,
                offset,
                data,
                map,
            } => self.write(name, *offset, data, *map),
            Step::Fill {
                name,
                offset,
                size,
                pattern,
            } => self.fill(name, *offset, *size, pattern),
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => self.copy((from, *from_offset), (to, *to_offset), *size),
            Step::Launch(launch) => self.launch(index, launch),
            Step::Check {
                name,
                subject,
                offset,
                expected,
                map,
            } => {
                let actual = self.read(name, *offset, expected.data.size(), *map)?;
                self.note_driver_wrote();
                self.enter(Phase::Check);
                match self
                    .channel
                    .own_work(|| expected.compare(subject, *offset, &actual))
                {
                    Some(mismatch) => Err(Stop::WrongValues(mismatch)),
                    None => Ok(()),
                }
            }
        }
    }
}
