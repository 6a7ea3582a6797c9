//! Carries out a Plan.

use std::{ffi::c_void, path::Path, time::Instant};

use opencl_sys::CL_QUEUE_PROFILING_ENABLE;

use super::{
    Channel,
    api::{ClError, Context, DeviceId, Program, Queue},
    describe,
    launch::Kernels,
    memory::Memories,
    stop::{Stop, judge},
};
use crate::{
    agent::protocol::{Event, Place},
    model::{Outcome, Phase, Plan, Status, plan::Step},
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
    pub kernels: Kernels,
    pub memories: Memories,
    pub programs: Vec<Program>,
    pub queue: Option<Queue>,
    pub contexts: Vec<Context>,
}

/// `spare` is the context that the last case left sound. Making one can take longer than most cases.
pub fn attempt(
    channel: &Channel,
    spare: &mut Option<Context>,
    place: Place,
    plan: &Plan,
    include_folder: Option<&Path>,
) {
    let blocked = |why: String| {
        channel.send(&Event::Ended(Outcome::new(Status::Blocked, Phase::Setup, why).into()));
    };
    let (platform, device) = match describe::find(place) {
        Ok(Some(found)) => found,
        Ok(None) => return blocked("the driver no longer lists the device".into()),
        Err(error) => return blocked(format!("{error:#}")),
    };
    let mut execution = Execution {
        channel,
        plan,
        platform,
        device,
        phase: Phase::Setup,
        log: Vec::new(),
        kernel_nanoseconds: None,
        kernels: Kernels::new(),
        memories: Memories::default(),
        programs: Vec::new(),
        queue: None,
        contexts: Vec::from_iter(spare.take()),
    };
    let mut outcome = Outcome::bare(Status::Pass);
    for options in plan.build.passes() {
        let ended = execution.pass(&options, include_folder);
        outcome = judge(ended, execution.phase, plan.refusal.as_ref());
        if outcome.status != Status::Pass {
            if !plan.build.option_sets.is_empty() && !options.is_empty() {
                outcome.message = outcome.message.map(|text| format!("with {options}: {text}"));
            }
            break;
        }
    }
    outcome.kernel_seconds = execution.kernel_nanoseconds.map(|time| time as f64 / 1e9);
    let is_sound = matches!(outcome.status, Status::Pass | Status::Skip);
    channel.send(&Event::Ended(outcome.into()));
    execution.enter(Phase::Release);
    *spare = is_sound.then(|| execution.contexts.remove(0));
}

impl Execution<'_> {
    pub fn enter(&mut self, phase: Phase) {
        if self.phase != phase {
            self.phase = phase;
            self.channel.send(&Event::Entered(phase));
        }
    }

    pub fn open_context(&mut self) -> Result<(), ClError> {
        self.contexts.push(Context::new(self.platform, self.device)?);
        Ok(())
    }

    pub fn context(&self) -> *mut c_void {
        self.contexts.last().expect("a pass begins with a context").0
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
        self.channel.send(&Event::Built { seconds: began.elapsed().as_secs_f64() });
        built?;
        if !plan.takes_steps() {
            return Ok(());
        }

        self.enter(Phase::Setup);
        let (context, device) = (self.context(), self.device);
        let queue = create!(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE))?;
        self.queue = Some(Queue(queue));
        let rounds = (0..=plan.repeats).flat_map(|_| plan.steps.iter().enumerate());
        for (index, step) in plan.setup.iter().enumerate().chain(rounds) {
            self.step(index, step)?;
        }
        Ok(())
    }

    fn step(&mut self, index: usize, step: &Step) -> Result<(), Stop> {
        self.enter(if matches!(step, Step::Check { .. }) { Phase::Read } else { Phase::Launch });
        match step {
            Step::Create { name, memory } => self.create(name, memory),
            Step::Write { name, offset, data, map } => self.write(name, *offset, data, *map),
            Step::Fill { name, offset, size, pattern } => self.fill(name, *offset, *size, pattern),
            Step::Copy { from, from_offset, to, to_offset, size } => {
                self.copy((from, *from_offset), (to, *to_offset), *size)
            }
            Step::Launch(launch) => self.launch(index, launch),
            Step::Check { name, subject, offset, expected, map } => {
                let actual = self.read(name, *offset, expected.data.size(), *map)?;
                self.enter(Phase::Check);
                expected
                    .compare(subject, *offset, &actual)
                    .map_or(Ok(()), |it| Err(Stop::Wrong(it)))
            }
        }
    }
}
