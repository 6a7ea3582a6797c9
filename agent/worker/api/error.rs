//! The error of an OpenCL call.

use std::fmt;

use opencl_sys::CL_SUCCESS;

use crate::agent::protocol::stop::{CallError, CallPurpose, Stop};

/// An error code, with the function that returned it.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub struct ClError {
    pub function: &'static str,
    pub code: i32,
}

impl ClError {
    /// Turns the code that a function returned into a `Result`.
    pub fn check(function: &'static str, code: i32) -> Result<(), Self> {
        if code == CL_SUCCESS {
            Ok(())
        } else {
            Err(Self { function, code })
        }
    }

    pub fn function_missing(function: &'static str) -> Self {
        Self {
            function,
            code: CallError::FUNCTION_MISSING,
        }
    }

    /// Stops the pass, and tells the agent what the call was for. `?` gives `CallPurpose::Other`.
    pub fn into_stop(self, purpose: CallPurpose) -> Stop {
        Stop::Error(self.into_call_error(purpose))
    }

    fn into_call_error(self, purpose: CallPurpose) -> CallError {
        CallError {
            function: self.function.to_owned(),
            code: self.code,
            purpose,
        }
    }
}

impl From<ClError> for Stop {
    fn from(error: ClError) -> Self {
        error.into_stop(CallPurpose::Other)
    }
}

impl fmt::Display for ClError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.into_call_error(CallPurpose::Other).fmt(f)
    }
}
