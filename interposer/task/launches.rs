//! Captures a launch, or has the agent compute it.

use std::sync::{MutexGuard, atomic::Ordering::Relaxed};

use super::{
    call::{Answer, Call},
    counting::{UnpickedLaunch, note_omission},
    launch_call::Launch,
    sample::{self, Choice},
    tracker::{Capturable, Kernel, Tracker},
    waiting,
};
use crate::{
    dispatch::{CL_SUCCESS, Word, address_of, slot, status_of},
    shared::{
        messages::{LaunchEnd, NewContents, Picking, Reply, Request},
        tally::MAX_LAUNCHES,
    },
};

/// A case's data file holds this many MiB, and a Plan that is never written holds more.
const CAPTURED_MEMORY_MIB: usize = 16;
const SUBSTITUTED_MEMORY_MIB: usize = 256;

/// Waits for every launch, so that a crash or a hang comes within the launch that causes it.
pub fn capture(tracker: &Tracker, picking: &Picking, mut call: Call) -> Answer {
    let tally = tracker.tally;
    let number = tally.launches.fetch_add(1, Relaxed) + 1;
    let Some(kernel) = tracker.kernels.get(call.arguments[1]) else {
        note_omission(tally, "", "the application does not hold the kernel");
        return call.proceed();
    };
    let is_selected = sample::is_selected(picking, &kernel.name, number);
    let omit = |reason: &str| {
        if is_selected {
            note_omission(tally, &kernel.name, reason);
        }
    };

    let _turn = match wait_for_turn(tracker, &call) {
        Ok(turn) => turn,
        Err(reason) => {
            omit(&reason);
            return call.proceed();
        }
    };
    let launch = match describe(tracker, &call, &kernel, number, CAPTURED_MEMORY_MIB) {
        Ok(launch) => launch,
        Err(reason) => {
            omit(&reason);
            return launch_and_wait(&mut call).answer;
        }
    };

    let choice = if is_selected {
        sample::choose(tally, picking, &launch.call)
    } else {
        Choice::NotPicked
    };
    if let Choice::Picked = choice {
        let announcement = announce(tracker, &launch);
        let end = launch_and_wait(&mut call);
        match announcement {
            Ok(_) => report_end(tracker, &launch, end.status),
            Err(reason) => omit(&reason),
        }
        return end.answer;
    }

    if let Choice::OverLimit = choice {
        omit(&format!("the limit of {MAX_LAUNCHES} launches is reached"));
    }
    let in_progress = UnpickedLaunch::enter(tally, number);
    let answer = launch_and_wait(&mut call).answer;
    drop(in_progress);

    // A launch that was refused has left its memory as it was, so it can still be captured.
    let is_refused = is_selected && !answer.is_success();
    if is_refused && sample::picks_refusal(tally, &launch.call, answer.status) {
        match announce(tracker, &launch) {
            Ok(_) => report_end(tracker, &launch, answer.status),
            Err(reason) => omit(&reason),
        }
    }
    answer
}

/// Leaves the launch out if the agent has its results. Other kernels are not waited for.
pub fn substitute(tracker: &Tracker, kernel_names: &[String], mut call: Call) -> Answer {
    let tally = tracker.tally;
    let number = tally.launches.fetch_add(1, Relaxed) + 1;
    let kernel = tracker.kernels.get(call.arguments[1]);
    let Some(kernel) = kernel.filter(|kernel| kernel_names.contains(&kernel.name)) else {
        return call.proceed();
    };
    tally.launches_to_replace.fetch_add(1, Relaxed);

    let Ok(_turn) = wait_for_turn(tracker, &call) else {
        return call.proceed();
    };
    let Ok(launch) = describe(tracker, &call, &kernel, number, SUBSTITUTED_MEMORY_MIB) else {
        return call.proceed();
    };
    let Ok(Reply::Results(results)) = announce(tracker, &launch) else {
        return call.proceed();
    };

    let status = write_results(&call, &launch, &results);
    if status == CL_SUCCESS {
        tally.replaced_launches.fetch_add(1, Relaxed);
    }
    let result = status as Word;
    Answer { result, status }
}

/// The application gets the event of the last write, which can be profiled as a launch's can.
fn write_results(call: &Call, launch: &Launch, results: &[NewContents]) -> i32 {
    let event_place = call.arguments[call.arguments.len() - 1];
    let Some((last, others)) = results.split_last() else {
        return match event_place {
            0 => CL_SUCCESS,
            _ => waiting::enqueue_marker(&call.driver.functions, call.arguments[0], event_place),
        };
    };
    for result in others {
        let status = launch.transfer(result.memory).write(&result.bytes, 0);
        if status != CL_SUCCESS {
            return status;
        }
    }
    let status = launch.transfer(last.memory).write(&last.bytes, event_place);
    // SAFETY: The queue is the application's. A blocking write need not have reached the device.
    unsafe {
        call.driver
            .functions
            .call(slot::FINISH, &[call.arguments[0]])
    };
    status
}

/// Returns once all that the launch comes after has ended, and holds back other threads' launches.
fn wait_for_turn<'a>(tracker: &'a Tracker, call: &Call) -> Capturable<MutexGuard<'a, ()>> {
    if waiting::is_in_callback() {
        return Err("it is enqueued by an event's callback".to_owned());
    }
    let count_index = call.arguments.len() - 3;
    // SAFETY: Both functions end with a wait list and a place for an event.
    let events: &[Word] = unsafe { call.list(count_index + 1, call.count(count_index)) };
    if events.contains(&0) {
        return Err("its wait list has a null event".to_owned());
    }

    let user_events = &tracker.user_events;
    let queue = call.arguments[0];
    match user_events.take_lock(&tracker.launch_lock) {
        Some(turn) if user_events.wait_for(&call.driver.functions, queue, events) => Ok(turn),
        _ => Err("it waits for a user event".to_owned()),
    }
}

fn describe<'a>(
    tracker: &Tracker,
    call: &Call<'a>,
    kernel: &Kernel,
    number: u64,
    memory_limit_in_mib: usize,
) -> Capturable<Launch<'a>> {
    let launch = Launch::describe(tracker, call, kernel, number)?;
    launch.check_sizes(memory_limit_in_mib)?;
    Ok(launch)
}

fn announce(tracker: &Tracker, launch: &Launch) -> Capturable<Reply> {
    match tracker.agent.ask(&Request::LaunchStarting(launch.start()?)) {
        Reply::Omitted(reason) => Err(reason),
        reply => Ok(reply),
    }
}

/// Some drivers tell of a failed launch only when its memory is read.
fn report_end(tracker: &Tracker, launch: &Launch, status: i32) {
    let results = match status {
        CL_SUCCESS => launch.read_memory(),
        error => Err(error),
    };
    let status = results.as_ref().err().copied().unwrap_or(CL_SUCCESS);
    let report = |contents| {
        tracker.agent.ask(&Request::LaunchEnded(LaunchEnd {
            number: launch.call.number,
            status,
            contents,
        }))
    };
    // Without any report, the launch would be taken for one that never ended.
    if let Reply::Omitted(_) = report(results.ok()) {
        report(None);
    }
}

struct FinishedLaunch {
    /// The application gets this, which tells only whether the kernel was enqueued.
    answer: Answer,
    /// This is also an error if the kernel has failed as it ran.
    status: i32,
}

fn launch_and_wait(call: &mut Call) -> FinishedLaunch {
    let functions = &call.driver.functions;
    let event_index = call.arguments.len() - 1;
    let wants_event = call.arguments[event_index] != 0;
    let mut own_event: Word = 0;
    if !wants_event {
        call.arguments[event_index] = address_of(&mut own_event);
    }

    let answer = call.proceed();
    let mut status = answer.status;
    if answer.is_success() {
        // SAFETY: The driver has accepted the queue, and has written an event.
        unsafe {
            let event = *(call.arguments[event_index] as *const Word);
            status = status_of(functions.call(slot::FINISH, &[call.arguments[0]]));
            if status == CL_SUCCESS && event != 0 {
                status = waiting::event_status(functions, event).min(CL_SUCCESS);
            }
            if !wants_event && event != 0 {
                functions.call(slot::RELEASE_EVENT, &[event]);
            }
        }
    }
    FinishedLaunch { answer, status }
}
