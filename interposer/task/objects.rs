//! Remembers something of each object of one kind, for as long as the application holds it.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::call::{Answer, Call};
use crate::dispatch::Word;

pub struct Objects<T>(Mutex<HashMap<Word, Held<T>>>);

struct Held<T> {
    references: usize,
    value: T,
}

impl<T> Default for Objects<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Objects<T> {
    pub fn add(&self, handle: Word, value: T) {
        let held = Held {
            references: 1,
            value,
        };
        lock(&self.0).insert(handle, held);
    }

    pub fn get(&self, handle: Word) -> Option<T> {
        Some(lock(&self.0).get(&handle)?.value.clone())
    }

    pub fn change(&self, handle: Word, change: impl FnOnce(&mut T)) {
        if let Some(held) = lock(&self.0).get_mut(&handle) {
            change(&mut held.value);
        }
    }

    pub fn retain(&self, mut call: Call) -> Answer {
        if let Some(held) = lock(&self.0).get_mut(&call.arguments[0]) {
            held.references += 1;
        }
        call.proceed()
    }

    /// The object is forgotten before the driver frees it, since another thread may then get a new
    /// one with the same handle.
    pub fn release(&self, mut call: Call) -> Answer {
        let handle = call.arguments[0];
        let mut objects = lock(&self.0);
        if let Some(held) = objects.get_mut(&handle) {
            held.references -= 1;
            if held.references == 0 {
                objects.remove(&handle);
            }
        }
        drop(objects);
        call.proceed()
    }
}

/// A panic ends the process, so no lock is ever poisoned.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
