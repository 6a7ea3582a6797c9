//! Holds an application back until it has its turn on a shared GPU. It may build before that.

use std::{path::Path, sync::Once};

use crate::{dispatch::slot, shared::turn};

static TURN: Once = Once::new();

/// The turn lasts until the application ends.
pub fn wait_before(slot: usize, folder: &Path) {
    // The commands of extensions have no hooks, but their kernels get arguments first.
    if is_enqueue(slot) || slot == slot::SET_KERNEL_ARG {
        TURN.call_once(|| {
            turn::ask(folder);
            turn::wait_until_granted(folder);
        });
    }
}

fn is_enqueue(slot: usize) -> bool {
    matches!(slot, 48..=64 | 86..=88 | 102..=106 | 128..=132 | 139)
}

#[test]
fn every_call_that_enqueues_needs_the_turn() {
    for hook in crate::calls::hooks() {
        let enqueues = hook.name.starts_with("clEnqueue");
        assert_eq!(is_enqueue(hook.slot), enqueues, "{}", hook.name);
    }
}
