//! What an application was seen to do with a driver.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Activity {
    pub programs_built: usize,
    /// The application made this many programs from binaries, which the driver did not compile anew.
    pub programs_from_binaries: usize,
    pub failed_builds: usize,
    pub launches: usize,
    /// The kernel with the most launches comes first.
    pub kernels: Vec<KernelLaunches>,
    /// Errors of queries and of releases do not count.
    pub first_error: Option<FailedCall>,
    /// The application was in these OpenCL calls when it crashed, hung or failed.
    pub calls_in_progress: Vec<String>,
    /// It enqueued this kernel last. A driver may have been running an earlier one.
    pub last_kernel: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelLaunches {
    pub name: String,
    pub launches: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedCall {
    pub call: String,
    /// This is the error's name, such as `CL_BUILD_PROGRAM_FAILURE`.
    pub error: String,
}

impl Activity {
    /// Returns words such as `in clFinish, with row_filter as the last kernel`, if any are known.
    pub fn describe_place(&self) -> Option<String> {
        let calls = self.calls_in_progress.iter().join(" and ");
        match (calls.is_empty(), &self.last_kernel) {
            (false, Some(kernel)) => Some(format!("in {calls}, with {kernel} as the last kernel")),
            (false, None) => Some(format!("in {calls}")),
            (true, Some(kernel)) => Some(format!(
                "outside OpenCL's calls, with {kernel} as the last kernel"
            )),
            (true, None) => None,
        }
    }
}

/// Writes one line, as in `built 2 programs and made 2 launches of col_filter, row_filter`.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_NAMED_KERNELS: usize = 3;

        write!(f, "built {}", text::count(self.programs_built, "program"))?;
        let names = self.kernels.iter().map(|kernel| &kernel.name).collect_vec();
        let names = text::list_at_most(&names, MAX_NAMED_KERNELS);
        match self.launches {
            0 => write!(f, " and launched no kernel"),
            1 => write!(f, " and made 1 launch of {names}"),
            launches => write!(f, " and made {launches} launches of {names}"),
        }
    }
}

impl fmt::Display for FailedCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} gave {}", self.call, self.error)
    }
}
