//! The steps that the host takes once the program is built.

use serde::{Deserialize, Serialize};

use super::{Arg, Data, ExpectedValues, Launch, Memory};

/// One action of the host. Each step has finished before the next one begins.
///
/// Steps refer to buffers and images by name. All offsets and sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Creates a memory object, and releases an earlier one of the same name.
    Create {
        /// The name is a C identifier. Memory that lasts for one launch is `arg0`, `arg1` and so
        /// on.
        name: String,
        memory: Memory,
    },
    /// Writes values from the host into a buffer.
    Write {
        name: String,
        offset: usize,
        data: Data,
        /// If this is set, the values are written through `clEnqueueMapBuffer`.
        map: bool,
    },
    /// Fills a part of a buffer with a repeated pattern.
    Fill {
        name: String,
        offset: usize,
        size: usize,
        pattern: Data,
    },
    /// Copies bytes from the buffer named `from` to the buffer named `to`.
    Copy {
        from: String,
        from_offset: usize,
        to: String,
        to_offset: usize,
        size: usize,
    },
    Launch(Launch),
    /// Reads a part of a buffer, or a whole image, and compares it with the expected values.
    Check {
        name: String,
        /// Messages call the memory by these words, such as `argument 1 of twice`.
        subject: String,
        offset: usize,
        expected: ExpectedValues,
        /// If this is set, the values are read through `clEnqueueMapBuffer`.
        map: bool,
    },
}

impl Step {
    /// Returns the values that the step gives the device, or expects from it.
    pub fn data(&self) -> Vec<&Data> {
        match self {
            Self::Create { memory, .. } => Vec::from_iter(memory.initial_data()),
            Self::Write { data, .. } => vec![data],
            Self::Fill { pattern, .. } => vec![pattern],
            Self::Copy { .. } => Vec::new(),
            Self::Launch(launch) => launch.args.iter().filter_map(Arg::as_value).collect(),
            Self::Check { expected, .. } => vec![&expected.data],
        }
    }
}
