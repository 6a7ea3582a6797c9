//! Does more than watch, if the agent asks for it: captures builds and launches, has the agent
//! compute some kernels, or changes calls.

mod agent;
mod arguments;
mod call;
mod changes;
mod counting;
mod launch_call;
mod launches;
mod memory;
mod objects;
mod programs;
mod sample;
mod tracker;
mod waiting;

use std::{env, fs, path::PathBuf};

use agent::Agent;
pub use call::{Answer, Call};
use tracker::Tracker;

use crate::{
    dispatch::slot,
    record::SLOT_COUNT,
    shared::{
        messages::{TALLY_FILE, TASK_FILE, TASK_VARIABLE, Task},
        wire::Wire,
    },
    system,
};

pub struct ActiveTask {
    task: Task,
    tracker: Tracker,
    call_names: [&'static str; SLOT_COUNT],
}

impl ActiveTask {
    /// Returns `None` if the agent has given no task.
    pub fn load(call_names: [&'static str; SLOT_COUNT]) -> Result<Option<Self>, String> {
        let Some(folder) = env::var_os(TASK_VARIABLE).map(PathBuf::from) else {
            return Ok(None);
        };
        let unreadable = |error| format!("the interposer cannot read its task: {error}");
        let bytes = fs::read(folder.join(TASK_FILE)).map_err(unreadable)?;
        // SAFETY: Any bytes are a valid tally, and all its fields are atomic.
        let tally = unsafe { system::map_shared(&folder.join(TALLY_FILE)) }.map_err(unreadable)?;
        Ok(Some(Self {
            task: Task::from_bytes(&bytes).ok_or("the interposer's task is damaged")?,
            tracker: Tracker::new(Agent::new(folder), tally),
            call_names,
        }))
    }

    /// Makes the call, with all that the task adds to it.
    pub fn handle(&self, call: Call) -> Answer {
        let entry = counting::note_call(self.tracker.tally, self.call_names[call.slot]);
        let is_launch = matches!(
            call.slot,
            slot::ENQUEUE_ND_RANGE_KERNEL | slot::ENQUEUE_TASK
        );
        let answer = match &self.task {
            Task::Change(changes) => changes::apply(changes, call),
            Task::Capture(picking) if is_launch => launches::capture(&self.tracker, picking, call),
            Task::Substitute(kernels) if is_launch => {
                launches::substitute(&self.tracker, kernels, call)
            }
            Task::Capture(_) | Task::Substitute(_) => self.track(call),
        };
        counting::note_status(entry, answer.status);
        answer
    }

    /// Keeps up with the objects that a later launch may use.
    fn track(&self, mut call: Call) -> Answer {
        let tracker = &self.tracker;
        match call.slot {
            slot::CREATE_PROGRAM_WITH_SOURCE
            | slot::CREATE_PROGRAM_WITH_BINARY
            | slot::CREATE_PROGRAM_WITH_IL
            | slot::CREATE_PROGRAM_WITH_BUILT_IN_KERNELS => programs::create(tracker, call),
            slot::SET_PROGRAM_SPECIALIZATION_CONSTANT => programs::specialize(tracker, call),
            slot::BUILD_PROGRAM | slot::COMPILE_PROGRAM => programs::build(tracker, call),
            slot::LINK_PROGRAM => programs::link(tracker, call),
            slot::GET_PROGRAM_INFO => programs::get_info(tracker, call),
            slot::RETAIN_PROGRAM => tracker.programs.retain(call),
            slot::RELEASE_PROGRAM => tracker.programs.release(call),

            slot::CREATE_KERNEL => arguments::create_kernel(tracker, call),
            slot::CREATE_KERNELS_IN_PROGRAM => arguments::create_all_kernels(tracker, call),
            slot::CLONE_KERNEL => arguments::clone_kernel(tracker, call),
            slot::SET_KERNEL_ARG | slot::SET_KERNEL_ARG_SVM_POINTER => {
                arguments::set_argument(tracker, call)
            }
            slot::SET_KERNEL_EXEC_INFO => arguments::set_execution_info(tracker, call),
            slot::RETAIN_KERNEL => tracker.kernels.retain(call),
            slot::RELEASE_KERNEL => tracker.kernels.release(call),

            slot::CREATE_BUFFER
            | slot::CREATE_BUFFER_WITH_PROPERTIES
            | slot::CREATE_SUB_BUFFER
            | slot::CREATE_IMAGE
            | slot::CREATE_IMAGE_2D
            | slot::CREATE_IMAGE_3D
            | slot::CREATE_IMAGE_WITH_PROPERTIES
            | slot::CREATE_PIPE => memory::create(tracker, call),
            slot::RETAIN_MEM_OBJECT => tracker.memory.retain(call),
            slot::RELEASE_MEM_OBJECT => tracker.memory.release(call),

            slot::CREATE_SAMPLER | slot::CREATE_SAMPLER_WITH_PROPERTIES => {
                arguments::create_sampler(tracker, call)
            }
            slot::RETAIN_SAMPLER => tracker.samplers.retain(call),
            slot::RELEASE_SAMPLER => tracker.samplers.release(call),

            slot::CREATE_USER_EVENT => tracker.user_events.create(call),
            slot::SET_USER_EVENT_STATUS => tracker.user_events.set_status(call),
            slot::SET_EVENT_CALLBACK => waiting::set_event_callback(call),
            _ => call.proceed(),
        }
    }
}
