//! What a hunt on one device is asked to do, and what its lanes share.

use std::{
    collections::HashMap,
    num::NonZero,
    time::{Duration, Instant},
};

use anyhow::Result;
use parking_lot::Mutex;

use super::{backlog::Backlog, causes::KnownCases, finding::Finding, seeds::Seeds};
use crate::{
    agent::drivers::Device,
    model::{CaseId, Outcome, Plan},
};

pub struct HuntRequest<'a> {
    pub device: &'a Device,
    pub reference: Option<&'a Device>,
    pub oclgrind: Option<&'a Device>,
    pub known_cases: &'a KnownCases,
    pub seed: u64,
    pub deadline: Instant,
    pub max_kernels: Option<usize>,
    /// This is the value of `--jobs`.
    pub lane_count: Option<NonZero<usize>>,
    /// This is the value of `--timeout`, in seconds.
    pub timeout: Option<f64>,
    /// Without this, the hunt only searches, and the listener gets each wrong kernel as it is.
    pub reduces: bool,
    /// A kernel that hangs a GPU may be run again and again, to reduce it.
    pub allows_lockups: bool,
}

/// Follows a hunt. It is called on several threads, and an error ends the hunt.
pub trait HuntListener: Sync {
    fn progress(&self, tally: &Tally);

    /// The Plan is about to run on a GPU.
    fn before_launch(&self, plan: &Plan) -> Result<()>;

    /// The kernel has failed once, in a hunt that does not reduce.
    fn went_wrong(&self, seed: u64, plan: &Plan) -> Result<()>;

    fn found(&self, finding: &Finding) -> Result<()>;
}

#[derive(Clone, Default)]
pub struct Tally {
    /// This many kernels have had a verdict.
    pub tried: usize,
    pub wrong: usize,
    /// This many need something that the device lacks.
    pub skipped: usize,
    /// This many wrong kernels did not fail again in a fresh worker.
    pub unconfirmed: usize,
    /// The hunt ended before it knew why these kernels went wrong.
    pub unexamined_seeds: Vec<u64>,
    pub findings: usize,
    /// This many of the findings are like a case that exists.
    pub known: usize,
    /// If the driver has stopped giving verdicts, this says why.
    pub obstacle: Option<String>,
}

pub struct SharedState {
    pub backlog: Mutex<Backlog>,
    pub tally: Mutex<Tally>,
    pub seeds: Mutex<Seeds>,
    pub time_spent: Mutex<TimeSpent>,
    /// This has what each known case that has been run did on the device.
    pub known_outcomes: Mutex<HashMap<CaseId, Outcome>>,
}

#[derive(Default)]
pub struct TimeSpent {
    pub searching: Duration,
    pub reducing: Duration,
}

impl SharedState {
    pub fn new(request: &HuntRequest) -> Self {
        Self {
            backlog: Mutex::default(),
            tally: Mutex::default(),
            time_spent: Mutex::default(),
            known_outcomes: Mutex::default(),
            seeds: Mutex::new(Seeds::new(request.seed, request.max_kernels)),
        }
    }
}
