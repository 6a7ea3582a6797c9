//! OpenCL calls that name themselves when they fail, and objects that release themselves.
//!
//! The calls go straight to the loader: the bindings' helpers make calls of their own, lose build
//! logs and panic on a driver's error, which would all look like the driver's doing.

use std::{ffi::c_void, fmt};

use cl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};

use crate::model::cl_error;

#[derive(Clone, Copy, Debug)]
pub struct ClError {
    pub call: &'static str,
    pub code: i32,
}

impl ClError {
    pub fn of(call: &'static str) -> impl Fn(i32) -> Self {
        move |code| Self { call, code }
    }

    pub fn name(self) -> String {
        cl_error::name(self.code)
    }

    /// The call never reached a driver.
    pub fn is_the_loaders(self) -> bool {
        matches!(self.code, DLOPEN_RUNTIME_LOAD_FAILED | DLOPEN_FUNCTION_NOT_AVAILABLE)
    }
}

impl fmt::Display for ClError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code {
            DLOPEN_RUNTIME_LOAD_FAILED => write!(f, "the OpenCL loader is not installed"),
            DLOPEN_FUNCTION_NOT_AVAILABLE => write!(f, "the OpenCL loader lacks {}", self.call),
            _ => write!(f, "{} returned {}", self.call, self.name()),
        }
    }
}

/// What the function returns, if the loader has it.
macro_rules! raw {
    ($function:ident($($argument:expr),* $(,)?)) => {
        match cl3::load_library() {
            Ok(loader) => loader
                .$function($($argument),*)
                .ok_or(cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE),
            Err(_) => Err(cl3::error_codes::DLOPEN_RUNTIME_LOAD_FAILED),
        }
        .map_err($crate::agent::worker::api::ClError::of(stringify!($function)))
    };
}

/// Calls a function that returns an error code.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        raw!($function($($argument),*)).and_then(|code| match code {
            0 => Ok(()),
            code => Err($crate::agent::worker::api::ClError { call: stringify!($function), code }),
        })
    };
}

/// Calls a function that returns a handle, and takes a pointer to an error code last.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut code = 0;
        let handle = raw!($function($($argument,)* &raw mut code));
        handle.and_then(|handle| match code {
            0 => Ok(handle),
            code => Err($crate::agent::worker::api::ClError { call: stringify!($function), code }),
        })
    }};
}

/// Calls a `clGet...Info` function for a value of a fixed size.
macro_rules! query {
    ($kind:ty, $function:ident($($argument:expr),* $(,)?)) => {{
        let mut value = <$kind>::default();
        let (size, place) = (size_of::<$kind>(), (&raw mut value).cast());
        call!($function($($argument,)* size, place, std::ptr::null_mut())).map(|()| value)
    }};
}

macro_rules! objects {
    ($($name:ident: $release:ident),*) => {$(
        pub struct $name(pub *mut c_void);

        impl Drop for $name {
            fn drop(&mut self) {
                // The verdict is out by now, and an error code here takes nothing from it.
                call!($release(self.0)).ok();
            }
        }
    )*};
}

objects! {
    Context: clReleaseContext,
    Queue: clReleaseCommandQueue,
    Program: clReleaseProgram,
    Kernel: clReleaseKernel,
    Mem: clReleaseMemObject,
    Sampler: clReleaseSampler,
    ClEvent: clReleaseEvent
}

pub type DeviceId = *mut c_void;

impl Context {
    pub fn new(platform: *mut c_void, device: DeviceId) -> Result<Self, ClError> {
        let properties = [cl3::ext::CL_CONTEXT_PLATFORM, platform as isize, 0];
        let (devices, nothing) = (&raw const device, std::ptr::null_mut());
        create!(clCreateContext(properties.as_ptr(), 1, devices, None, nothing)).map(Self)
    }
}

/// A driver's string, which may not be UTF-8.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}
