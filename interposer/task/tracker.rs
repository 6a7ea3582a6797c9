//! What one process has done so far that a launch may depend on.

use std::sync::{Arc, Mutex};

use super::{agent::Agent, objects::Objects, waiting::UserEvents};
use crate::{
    dispatch::Word,
    shared::{
        messages::{MemoryObject, Origin, SamplerSettings},
        tally::Tally,
        wire::Blob,
    },
};

/// An error says why something cannot be captured.
pub type Capturable<T> = Result<T, String>;

pub struct Tracker {
    pub agent: Agent,
    pub tally: &'static Tally,
    pub programs: Objects<Program>,
    pub kernels: Objects<Kernel>,
    pub memory: Objects<Memory>,
    pub samplers: Objects<SamplerSettings>,
    pub user_events: UserEvents,
    /// No other thread's launch may come between a launch and the reading of its memory.
    pub launch_lock: Mutex<()>,
}

#[derive(Clone)]
pub struct Program {
    pub origin: Arc<Origin>,
    /// This is the agent's number for the program's last build.
    pub build: Capturable<usize>,
}

#[derive(Clone)]
pub struct Kernel {
    pub name: String,
    pub build: Capturable<usize>,
    pub arguments: Vec<Capturable<SetArgument>>,
}

#[derive(Clone)]
pub enum SetArgument {
    Value(Blob),
    SizeOnly(usize),
    Memory { handle: Word, serial: u64 },
    Sampler(SamplerSettings),
}

#[derive(Clone)]
pub struct Memory {
    /// Unlike a handle, this is never used again for another object.
    pub serial: u64,
    pub object: Capturable<MemoryObject>,
}

impl Tracker {
    pub fn new(agent: Agent, tally: &'static Tally) -> Self {
        Self {
            agent,
            tally,
            programs: Objects::default(),
            kernels: Objects::default(),
            memory: Objects::default(),
            samplers: Objects::default(),
            user_events: UserEvents::default(),
            launch_lock: Mutex::default(),
        }
    }

    pub fn build_of(&self, program: Word) -> Capturable<usize> {
        match self.programs.get(program) {
            Some(program) => program.build,
            None => Err(UNKNOWN_PROGRAM.to_owned()),
        }
    }
}

pub const UNKNOWN_PROGRAM: &str = "the program was made by a function of an extension";
