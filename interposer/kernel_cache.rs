//! Remembers where the record has a kernel, so that a launch need not ask the driver for its name.

use std::{
    cell::Cell,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
};

use crate::dispatch::Word;

const ENTRY_COUNT: usize = 61;

/// A new kernel may have the handle of one that is gone, so each new kernel starts a generation.
static GENERATION: AtomicUsize = AtomicUsize::new(1);

#[derive(Clone, Copy, Default)]
struct Entry {
    kernel: Word,
    generation: usize,
    index_in_record: Option<usize>,
}

thread_local! {
    static ENTRIES: [Cell<Entry>; ENTRY_COUNT] = std::array::from_fn(|_| Cell::default());
}

/// Call this after the driver has made a kernel, and before the application has it.
pub fn forget_all() {
    GENERATION.fetch_add(1, SeqCst);
}

pub fn index_in_record(kernel: Word, look_up: impl FnOnce() -> Option<usize>) -> Option<usize> {
    let generation = GENERATION.load(SeqCst);
    ENTRIES.with(|entries| {
        let place = &entries[kernel % ENTRY_COUNT];
        let entry = place.get();
        if entry.kernel == kernel && entry.generation == generation {
            return entry.index_in_record;
        }

        let index_in_record = look_up();
        place.set(Entry {
            kernel,
            generation,
            index_in_record,
        });
        index_in_record
    })
}

#[test]
fn a_handle_is_looked_up_again_once_another_kernel_may_have_it() {
    assert_eq!(index_in_record(0x1000, || Some(1)), Some(1));
    assert_eq!(index_in_record(0x1000, || Some(2)), Some(1));
    forget_all();
    assert_eq!(index_in_record(0x1000, || Some(2)), Some(2));
}
