//! OpenCL calls that name themselves when they fail, and objects that release themselves.
//!
//! No binding's helpers stand between: they make calls of their own, lose build logs and panic on a
//! driver's error, which would all look like the driver's doing.

use std::{ffi::c_void, fmt, ptr::null_mut};

use opencl_sys::CL_CONTEXT_PLATFORM;

use crate::agent::protocol::stop::{CallError, Stop, Task};

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub struct ClError {
    pub call: &'static str,
    pub code: i32,
}

impl ClError {
    pub fn unless_zero(call: &'static str, code: i32) -> Result<(), Self> {
        if code == 0 {
            Ok(())
        } else {
            Err(Self { call, code })
        }
    }

    pub fn during(self, task: Task) -> Stop {
        Stop::Error(self.reported(task))
    }

    fn reported(self, task: Task) -> CallError {
        CallError {
            call: self.call.to_owned(),
            code: self.code,
            task,
        }
    }
}

impl From<ClError> for Stop {
    fn from(error: ClError) -> Self {
        error.during(Task::Other)
    }
}

impl fmt::Display for ClError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reported(Task::Other).fmt(f)
    }
}

/// The function of that name that serves an object.
macro_rules! function {
    ($function:ident, $object:expr) => {{
        use $crate::agent::worker::{api::ClError, entry};
        let offset = std::mem::offset_of!(opencl_sys::cl_icd::cl_icd_dispatch, $function);
        let (slot, object) = (
            entry::Slot {
                name: stringify!($function),
                offset,
            },
            $object,
        );
        // SAFETY: one name gives the slot and the type, and the worker holds only live objects.
        let found = unsafe { entry::find(&slot, |table| table.$function, object) };
        found.ok_or(ClError {
            call: slot.name,
            code: $crate::agent::protocol::stop::CallError::MISSING,
        })
    }};
}

/// What a function returns whose first argument is an object.
macro_rules! raw {
    ($function:ident($object:expr $(, $argument:expr)* $(,)?)) => {
        // SAFETY: each caller passes what the specification asks for. A driver's crash ends this
        // process only.
        function!($function, $object).map(|function| unsafe { function($object $(, $argument)*) })
    };
}

/// Calls a function that returns an error code.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        raw!($function($($argument),*)).and_then(|code| {
            $crate::agent::worker::api::ClError::unless_zero(stringify!($function), code)
        })
    };
}

/// Calls a function that returns a handle, and takes a pointer to an error code last.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut code = 0;
        raw!($function($($argument,)* &raw mut code)).and_then(|handle| {
            $crate::agent::worker::api::ClError::unless_zero(stringify!($function), code)
                .map(|()| handle)
        })
    }};
}

/// Calls a `clGet...Info` function for a value of any size.
macro_rules! query_bytes {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::agent::worker::api::listed(0_u8, |room, place: *mut u8, size| {
            call!($function($($argument,)* room, place.cast(), size))
        })
    };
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
                // The report is out by now, and an error code here takes nothing from it.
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
        let (properties, mut code) = ([CL_CONTEXT_PLATFORM, platform as isize, 0], 0);
        let create = function!(clCreateContext, device)?;
        // SAFETY: the properties end in zero, and one device is passed.
        let context = unsafe {
            create(
                properties.as_ptr(),
                1,
                &raw const device,
                None,
                null_mut(),
                &raw mut code,
            )
        };
        ClError::unless_zero("clCreateContext", code).map(|()| Self(context))
    }
}

/// Asks for a list's length, and then for the list. `ask` takes the room, the list and the length.
pub fn listed<T: Clone, N: Copy + Default + TryInto<usize>>(
    blank: T,
    ask: impl Fn(N, *mut T, *mut N) -> Result<(), ClError>,
) -> Result<Vec<T>, ClError> {
    let mut length = N::default();
    ask(N::default(), null_mut(), &raw mut length)?;
    let mut list = vec![blank; length.try_into().unwrap_or(0)];
    if !list.is_empty() {
        ask(length, list.as_mut_ptr(), null_mut())?;
    }
    Ok(list)
}

/// A driver's string, which may not be UTF-8.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_end_matches('\0')
        .to_owned()
}
