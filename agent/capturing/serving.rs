//! Runs an application while a thread answers the requests of its interposer.

use std::{
    mem,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

use anyhow::{Result, ensure};

use crate::{
    agent::{
        interposer::{
            TaskFolder,
            shared::{
                messages::{Reply, Request, Task},
                tally::Tally,
            },
        },
        running::{application::InterposerUse, session::Session},
    },
    model::{Outcome, Plan, Status},
};

pub struct TaskEnd {
    pub outcome: Outcome,
    pub tally: Box<Tally>,
}

pub fn run_task(
    session: &mut Session,
    application: &Plan,
    task: &Task,
    answer: impl FnMut(Request) -> Result<Reply> + Send,
) -> Result<TaskEnd> {
    let folder = TaskFolder::create(task)?;
    let has_ended = AtomicBool::new(false);

    let usual_interposer = mem::replace(&mut session.interposer, InterposerUse::On);
    session.task_folder = Some(folder.path().to_owned());
    let outcome = thread::scope(|scope| -> Result<Outcome> {
        let server = scope.spawn(|| folder.serve(&has_ended, answer));
        let end = session.attempt(application);
        has_ended.store(true, Relaxed);
        server.join().expect("the thread does not panic")?;
        Ok(end?.attempt.outcome)
    });
    session.task_folder = None;
    session.interposer = usual_interposer;

    let outcome = outcome?;
    // A pass without the interposer would be taken for the result of the task.
    ensure!(
        outcome.status != Status::Pass || outcome.activity.is_some(),
        "the application's calls cannot be followed here: {}",
        outcome.message.as_deref().unwrap_or_default()
    );
    Ok(TaskEnd {
        outcome,
        tally: folder.tally()?,
    })
}
