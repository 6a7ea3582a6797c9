//! Waits for the commands before a launch, unless that could wait forever.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    sync::{Mutex, MutexGuard},
    thread,
    time::{Duration, Instant},
};

use super::{
    call::{Answer, Call},
    objects::lock,
};
use crate::dispatch::{CL_SUCCESS, Functions, Word, address_of, call_address, slot, status_of};

const CL_EVENT_COMMAND_QUEUE: Word = 0x11D0;
const CL_EVENT_COMMAND_EXECUTION_STATUS: Word = 0x11D3;
/// While a user event is unset, commands that take longer than this are taken to wait for it.
const PATIENCE: Duration = Duration::from_millis(250);
/// Another thread's launch gets longer, since it may be building its kernel or storing its data.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_micros(100);

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

/// OpenCL does not let an event's callback wait for anything.
pub fn is_in_callback() -> bool {
    IS_IN_CALLBACK.get()
}

/// Wraps the callback, so that a launch from within it is known as one.
pub fn set_event_callback(mut call: Call) -> Answer {
    struct Callback {
        function: Word,
        data: Word,
    }

    unsafe extern "C" fn wrapper(event: Word, status: Word, callback: *mut Callback) {
        // SAFETY: The driver calls each callback once, with the data that it was given.
        let callback = unsafe { Box::from_raw(callback) };
        let was_in_callback = IS_IN_CALLBACK.replace(true);
        unsafe { call_address(callback.function, &[event, status, callback.data]) };
        IS_IN_CALLBACK.set(was_in_callback);
    }

    if call.arguments[2] != 0 {
        let callback = Box::new(Callback {
            function: call.arguments[2],
            data: call.arguments[3],
        });
        call.arguments[2] = wrapper as *const () as Word;
        call.arguments[3] = Box::into_raw(callback) as Word;
    }
    call.proceed()
}

#[derive(Default)]
pub struct UserEvents {
    unset: Mutex<HashSet<Word>>,
    /// Each of these queues was found waiting, and still is until this marker of ours has ended.
    markers_by_queue: Mutex<HashMap<Word, Word>>,
}

impl UserEvents {
    pub fn create(&self, mut call: Call) -> Answer {
        let answer = call.proceed();
        if answer.is_success() {
            lock(&self.unset).insert(answer.result);
        }
        answer
    }

    pub fn set_status(&self, mut call: Call) -> Answer {
        lock(&self.unset).remove(&call.arguments[0]);
        call.proceed()
    }

    fn is_any_unset(&self) -> bool {
        !lock(&self.unset).is_empty()
    }

    /// Returns `None` if the thread with the lock may be waiting for an event that this one sets.
    pub fn take_lock<'a>(&self, mutex: &'a Mutex<()>) -> Option<MutexGuard<'a, ()>> {
        let start = Instant::now();
        loop {
            if let Ok(guard) = mutex.try_lock() {
                return Some(guard);
            }
            if start.elapsed() > LOCK_PATIENCE && self.is_any_unset() {
                return None;
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Waits until the queue is empty and the events have ended. Returns false if they seem to
    /// wait for a user event, which the application may set only after this call.
    pub fn wait_for(&self, functions: &Functions, queue: Word, events: &[Word]) -> bool {
        if self.is_any_unset() && !self.end_soon(functions, queue, events) {
            return false;
        }
        // SAFETY: The application is handing the driver the same queue and events.
        unsafe {
            for event in events {
                functions.call(slot::WAIT_FOR_EVENTS, &[1, &raw const *event as Word]);
            }
            functions.call(slot::FINISH, &[queue]);
        }
        true
    }

    fn end_soon(&self, functions: &Functions, queue: Word, events: &[Word]) -> bool {
        let has_ended = |event: &Word| event_status(functions, *event) <= CL_SUCCESS;
        // SAFETY: Each marker is ours.
        let release = |marker: Word| unsafe { functions.call(slot::RELEASE_EVENT, &[marker]) };

        let mut markers = lock(&self.markers_by_queue);
        for (_, marker) in markers.extract_if(|_, marker| has_ended(marker)) {
            release(marker);
        }
        let is_unset = |event: &Word| lock(&self.unset).contains(event) && !has_ended(event);
        if markers.contains_key(&queue) || events.iter().any(is_unset) {
            return false;
        }

        let mut marker: Word = 0;
        if enqueue_marker(functions, queue, address_of(&mut marker)) != CL_SUCCESS {
            return false;
        }
        markers.insert(queue, marker);
        let events = [events, &[marker]].concat();
        for &event in &events {
            flush_queue_of(functions, event);
        }

        let start = Instant::now();
        while !events.iter().all(has_ended) {
            if start.elapsed() > PATIENCE {
                return false;
            }
            thread::sleep(POLL_INTERVAL);
        }
        markers.remove(&queue);
        release(marker);
        true
    }
}

/// A user event has no queue.
fn flush_queue_of(functions: &Functions, event: Word) {
    let question = [event, CL_EVENT_COMMAND_QUEUE];
    // SAFETY: The event is one of the driver, and a queue that it names is one too.
    unsafe {
        if let Some(queue @ 1..) = functions.query::<Word>(slot::GET_EVENT_INFO, &question) {
            functions.call(slot::FLUSH, &[queue]);
        }
    }
}

/// Enqueues a command that ends when all earlier ones of the queue have, and returns a status.
pub fn enqueue_marker(functions: &Functions, queue: Word, event_place: Word) -> i32 {
    // SAFETY: The queue is the application's. A driver has the older function if it lacks the newer.
    status_of(unsafe {
        match functions.0[slot::ENQUEUE_MARKER_WITH_WAIT_LIST] {
            0 => functions.call(slot::ENQUEUE_MARKER, &[queue, event_place]),
            function => call_address(function, &[queue, 0, 0, event_place]),
        }
    })
}

/// The status is positive while the command runs, and negative if it has failed.
pub fn event_status(functions: &Functions, event: Word) -> i32 {
    let question = [event, CL_EVENT_COMMAND_EXECUTION_STATUS];
    // SAFETY: The event is the application's or ours.
    unsafe { functions.query(slot::GET_EVENT_INFO, &question) }.unwrap_or(CL_SUCCESS)
}
