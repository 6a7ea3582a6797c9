//! Runs a kernel on the host.
//!
//! This gives the right answer, and proves that there is only one. Whatever the specification
//! leaves undefined, unspecified or to the implementation is an [`Undefined`]: overflow, a bad
//! index, a race, a divergent barrier, a float that needs rounding. So is a loop that runs long.

mod conversions;
mod floats;
mod form;
mod integers;
mod machine;
mod memory;
mod operations;
mod printf;
mod undefined;

pub use machine::Machine;
pub use undefined::Undefined;

use super::kernel::{Expr, Kernel, Value, VariableId};

/// What every correct driver makes of a kernel.
#[derive(Clone, Debug)]
pub struct Answer {
    /// Each of [`Kernel::outputs`] has an entry, with the members of all its items in order.
    pub outputs: Vec<Vec<Value>>,
    pub printed: String,
    /// For each variable, this many items reach up to the last one that was read or written.
    touched_items: Vec<usize>,
}

impl Answer {
    pub fn touched_items(&self, variable: VariableId) -> usize {
        self.touched_items[variable]
    }
}

pub fn evaluate(kernel: &Kernel) -> Result<Answer, Undefined> {
    let mut machine = Machine::new(kernel.range.clone());
    machine.run(&kernel.variables, &kernel.body)?;

    let memory = machine.memory();
    let contents = |id| memory.buffer_contents(&kernel.variables, id);
    Ok(Answer {
        outputs: kernel.outputs().into_iter().map(contents).collect(),
        printed: machine.printed().to_owned(),
        touched_items: (0..kernel.variables.len())
            .map(|id| memory.touched_items(id))
            .collect(),
    })
}

/// Returns the first value that each work-item computes for `watched`, which is a part of the
/// kernel. A work-item that never gets there has `None`.
pub fn trace(kernel: &Kernel, watched: &Expr) -> Result<Vec<Option<Value>>, Undefined> {
    Machine::new(kernel.range.clone()).trace(&kernel.variables, &kernel.body, watched)
}

#[cfg(test)]
mod tests;
