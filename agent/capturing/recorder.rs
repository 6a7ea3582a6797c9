//! Answers the interposer during a capture, and keeps each step that it tells of.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{
    builds::Builds,
    declarations::declarations,
    launch_plan::LaunchRecord,
    omission::Capturable,
    step::{CapturedStep, StepEnd, StoredLaunch},
    storage::Storage,
};
use crate::{
    agent::interposer::shared::messages::{LaunchCall, LaunchEnd, LaunchStart, Reply, Request},
    model::{
        Plan, limits,
        plan::{RawBytes, Step, Values},
    },
};

/// This is called before each step happens, and again once a launch has ended.
pub type Listener<'a> = &'a mut (dyn FnMut(&CapturedStep) -> Result<()> + Send);

pub struct Recorder<'a> {
    storage: Arc<Storage>,
    pub builds: Builds,
    pub launches: BTreeMap<u64, CapturedStep>,
    listener: Listener<'a>,
    /// The launches are a sample, and were not asked for by their numbers.
    is_sample: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(listener: Listener<'a>, is_sample: bool) -> Result<Self> {
        let storage = Arc::new(Storage::create()?);
        Ok(Self {
            builds: Builds::new(Arc::clone(&storage)),
            storage,
            launches: BTreeMap::new(),
            listener,
            is_sample,
        })
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::BuildStarting(call) => {
                let next_index = self.builds.count();
                let reply = self.builds.start(call)?;
                if self.builds.count() > next_index {
                    (self.listener)(&self.builds.step(next_index))?;
                }
                Ok(reply)
            }
            Request::BuildEnded(end) => Ok(self.builds.end(end)),
            Request::BinaryTaken(binary) => Ok(self.builds.note_binary(binary)),
            Request::LaunchStarting(start) => self.start_launch(start),
            Request::LaunchEnded(end) => self.end_launch(end),
        }
    }

    fn start_launch(&mut self, LaunchStart { call, contents }: LaunchStart) -> Result<Reply> {
        let build = self.builds.load(call.build)?;
        let declarations = declarations(&build, &call);
        let contents = contents.into_iter().map(|bytes| RawBytes::from(bytes.0));
        let contents = contents.collect_vec();
        let record = LaunchRecord {
            call: &call,
            declarations: &declarations,
            before: &contents,
            after: &contents,
        };
        let within_limits = record.to_plan(build).and_then(|launch_plan| {
            check_case_limits(&launch_plan.plan)?;
            self.check_room(&call)
        });
        if let Err(reason) = within_limits {
            return Ok(Reply::Omitted(reason));
        }

        let keys: Vec<_> = contents
            .iter()
            .map(|bytes| self.storage.store(bytes))
            .try_collect()?;
        let step = CapturedStep {
            name: format!("launch-{:04}-{}", call.number, file_name_part(&call.kernel)),
            kernel: Some(call.kernel.clone()),
            end: StepEnd::Unfinished,
            number: call.number,
            storage: Arc::clone(&self.storage),
            build: self.builds.key(call.build).clone(),
            launch: Some(StoredLaunch {
                call,
                declarations,
                before: keys.clone(),
                after: keys,
            }),
        };
        (self.listener)(&step)?;
        self.launches.insert(step.number, step);
        Ok(Reply::Noted)
    }

    fn check_room(&self, call: &LaunchCall) -> Capturable<()> {
        let is_same_kernel = |step: &CapturedStep| step.kernel.as_ref() == Some(&call.kernel);
        let has_case = self.launches.values().any(is_same_kernel);
        if self.is_sample && has_case && self.storage.is_half_full() {
            return Err("the rest of the room on disk is kept for other kernels".to_owned());
        }
        let size: usize = call.memory.iter().map(|object| object.size).sum();
        self.storage.check_room_for(2 * size)
    }

    fn end_launch(&mut self, end: LaunchEnd) -> Result<Reply> {
        let step = self.launches.get_mut(&end.number);
        let step = step.context("a launch has ended that never started")?;
        step.end = StepEnd::of_status(end.status);
        ensure!(
            step.end != StepEnd::Succeeded || end.contents.is_some(),
            "the temporary folder has no room for the results of a launch"
        );

        if let (Some(launch), Some(contents)) = (&mut step.launch, end.contents) {
            launch.after = contents
                .iter()
                .map(|bytes| self.storage.store(&bytes.0))
                .try_collect()?;
        }
        (self.listener)(step)?;
        Ok(Reply::Noted)
    }
}

/// The results are not known yet, so each is taken to need a file of its own.
fn check_case_limits(plan: &Plan) -> Capturable<()> {
    let mut file_sizes = plan
        .build
        .includes
        .values()
        .map(|text| text.len())
        .collect_vec();
    for step in plan.setup.iter().chain(&plan.steps) {
        let is_check = matches!(step, Step::Check { .. });
        for data in step.data() {
            if is_check || matches!(data.values, Values::Raw(_)) {
                file_sizes.push(data.size());
            }
        }
    }

    if file_sizes.iter().any(|&size| size > limits::CASE_FILE) {
        let limit = limits::describe_size(limits::CASE_FILE);
        return Err(format!("its sub-buffers overlap across more than {limit}"));
    }
    if file_sizes.iter().sum::<usize>() > limits::CASE_SOURCES {
        let limit = limits::describe_size(limits::CASE_SOURCES);
        return Err(format!("its inputs and results are larger than {limit}"));
    }
    Ok(())
}

/// A kernel of a SPIR-V module may have any name.
fn file_name_part(kernel: &str) -> String {
    const MAX_LENGTH: usize = 80;
    let replace = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    kernel.chars().take(MAX_LENGTH).map(replace).collect()
}
