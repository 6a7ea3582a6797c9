//! Makes variants of a launch, each of which pins down or disturbs one thing that a driver may
//! choose. Every source keeps its line numbers.

mod definitions;
mod floats;
mod insertions;
mod range;
mod unset_memory;

pub use definitions::{DriverMacros, with_driver_macros, with_each_definition_of_builtins};
pub use floats::{with_disturbed_floats, with_strict_floats};
pub use range::{with_at_most_items, with_chosen_local_size};
pub use unset_memory::with_unset_memory_filled;
