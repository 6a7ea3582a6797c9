//! The macros through which the worker calls OpenCL. Each returns a `Result` whose error names the
//! function.
//!
//! | macro | for a function that | example |
//! |---|---|---|
//! | `call!` | returns an error code | `call!(clFinish(queue))` |
//! | `create!` | returns a handle | `create!(clCreateKernel(program, name))` |
//! | `query!` | gives a value of a fixed size | `query!(cl_uint, clGetKernelInfo(kernel, name))` |
//! | `query_bytes!` | gives a value of any size | `query_bytes!(clGetDeviceInfo(device, name))` |
//!
//! The macros hide an `unsafe` call. So the first argument must be a live OpenCL object, and the
//! others must be what the specification asks for.

/// Finds the function of this name in the driver that owns `$object`.
macro_rules! find_function {
    ($function:ident, $object:expr) => {{
        use $crate::agent::worker::api::{ClError, entry};

        let slot = entry::Slot {
            name: stringify!($function),
            offset: std::mem::offset_of!(opencl_sys::cl_icd::cl_icd_dispatch, $function),
        };
        let object = $object;
        // SAFETY: The same name gives the slot and the type, and the worker holds only live
        // objects.
        let function = unsafe { entry::find(&slot, |table| table.$function, object) };
        function.ok_or(ClError::function_missing(slot.name))
    }};
}

/// Calls a function, and gives back whatever it returns. This fails only if the function is
/// missing.
macro_rules! call_raw {
    ($function:ident($object:expr $(, $argument:expr)* $(,)?)) => {
        find_function!($function, $object).map(|function| {
            // SAFETY: Each caller passes what the specification asks for. If the driver crashes all
            // the same, that ends this process only.
            unsafe { function($object $(, $argument)*) }
        })
    };
}

/// Calls a function that returns an error code.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        call_raw!($function($($argument),*)).and_then(|code| {
            $crate::agent::worker::api::ClError::check(stringify!($function), code)
        })
    };
}

/// Calls a function that returns a handle. The macro adds the last argument, for the error code.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut code = opencl_sys::CL_SUCCESS;
        call_raw!($function($($argument,)* &raw mut code)).and_then(|handle| {
            $crate::agent::worker::api::ClError::check(stringify!($function), code)?;
            Ok(handle)
        })
    }};
}

/// Calls a `clGet...Info` function for a value of this type. The macro adds the last three
/// arguments.
macro_rules! query {
    ($value_type:ty, $function:ident($($argument:expr),* $(,)?)) => {{
        let mut value = <$value_type>::default();
        let size = size_of::<$value_type>();
        let pointer = (&raw mut value).cast();
        call!($function($($argument,)* size, pointer, std::ptr::null_mut())).map(|()| value)
    }};
}

/// Calls a `clGet...Info` function for a value of any size. The macro adds the last three
/// arguments.
macro_rules! query_bytes {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::agent::worker::api::query_list(0_u8, |capacity, bytes: *mut u8, size| {
            call!($function($($argument,)* capacity, bytes.cast(), size))
        })
    };
}
