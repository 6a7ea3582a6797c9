//! One launch of a kernel: its range, its arguments and what it must print.

use serde::{Deserialize, Serialize};

use super::{Data, ExpectedStdout, Sampler};
use crate::model::is_default;

/// A call of `clEnqueueNDRangeKernel`. Its sizes and its offset have one entry for each dimension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The program has a kernel function of this name.
    pub kernel: String,
    /// The global size counts all work-items.
    pub global: Vec<usize>,
    /// The local size counts the work-items of one group. `None` leaves the choice to the driver.
    #[serde(skip_serializing_if = "is_default")]
    pub local: Option<Vec<usize>>,
    /// The global ids start at this offset.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    pub args: Vec<Arg>,
    /// After the first time, the kernel is enqueued this many more times before the queue is
    /// finished.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub stdout: Option<ExpectedStdout>,
}

impl Launch {
    /// Returns how many work-items the device must allow in one group.
    pub fn group_size(&self) -> usize {
        let mut work_items = 1_usize;
        for size in self.local.iter().flatten() {
            work_items = work_items.saturating_mul(*size);
        }
        work_items
    }

    /// Returns whether the last work-group of some dimension is smaller than the others.
    pub fn has_uneven_groups(&self) -> bool {
        let Some(local_sizes) = &self.local else {
            return false;
        };
        let mut dimensions = self.global.iter().zip(local_sizes);
        dimensions.any(|(global, local)| !global.is_multiple_of(*local))
    }
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arg {
    /// The data is passed by value. If the kernel refuses three scalars as a struct, they are
    /// passed as a 3-vector, with a fourth as padding.
    Value(Data),
    /// The kernel gets this many bytes of local memory.
    Local(usize),
    /// The kernel gets the buffer or image of this name.
    Memory(String),
    /// The kernel gets a null value of the size of a memory handle.
    Null,
    Sampler(Sampler),
}

impl Arg {
    pub(super) fn as_value(&self) -> Option<&Data> {
        match self {
            Self::Value(data) => Some(data),
            _ => None,
        }
    }
}
