//! Has a worker hand back the memory that a Plan's checks read.
//!
//! The bytes pass through files in the worker's scratch folder, since the event pipe is for facts.

use std::{fs, io, path::Path};

use super::{
    execution::{Execution, ExecutionEnd},
    process::Worker,
};
use crate::{
    agent::{
        interrupt::Interrupted,
        judging::{self, Facts},
        protocol::{Request, reading_file},
    },
    model::{
        Outcome, Plan, Status,
        plan::{RawBytes, Step},
    },
};

pub struct MemoryReading {
    /// This is a pass if the Plan got to its end. Printed output is still compared.
    pub outcome: Outcome,
    /// After a pass, there is one entry for each check, in order, with what it read last. A check
    /// that is too large for the host to hold is compared as usual, and its entry is empty.
    pub contents: Vec<RawBytes>,
    /// After any other status, this has such entries for the checks that were reached.
    pub partial_contents: Vec<RawBytes>,
}

impl MemoryReading {
    pub(super) fn new(outcome: Outcome, read: Vec<RawBytes>) -> Self {
        let (contents, partial_contents) = match outcome.status {
            Status::Pass => (read, Vec::new()),
            _ => (Vec::new(), read),
        };
        Self {
            outcome,
            contents,
            partial_contents,
        }
    }
}

/// Carries out the Plan, and fills `contents` with what it has read.
pub(super) fn run(
    execution: &Execution,
    worker: &mut Worker,
    contents: &mut Vec<RawBytes>,
) -> Result<ExecutionEnd, Interrupted> {
    let folder = worker.scratch_folder().join("readings");
    let request = reading_request(execution, worker, &folder);
    let mut end = execution.run_request(worker, request)?;

    if execution.plan.has_steps_to_run()
        && let Err(error) = read_files(execution.plan, &folder, contents)
        && end.outcome.status == Status::Pass
    {
        let error = error.to_string();
        end.outcome = judging::judge(Facts::MemoryNotReturned { error });
    }
    Ok(end)
}

/// The folder is emptied, so that no file of an earlier Plan is taken for one of this.
fn reading_request(execution: &Execution, worker: &Worker, folder: &Path) -> io::Result<Request> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;

    let mut request = execution.plan_request(worker)?;
    request.reading_folder = Some(folder.to_owned());
    Ok(Request::Execute(request))
}

fn read_files(plan: &Plan, folder: &Path, contents: &mut Vec<RawBytes>) -> io::Result<()> {
    for (step_index, step) in plan.steps.iter().enumerate() {
        let Step::Check { expected, .. } = step else {
            continue;
        };
        if expected.data.is_large() {
            contents.push(Vec::new().into());
            continue;
        }

        let bytes = fs::read(reading_file(folder, step_index))?;
        if bytes.len() != expected.data.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        contents.push(bytes.into());
    }
    Ok(())
}
