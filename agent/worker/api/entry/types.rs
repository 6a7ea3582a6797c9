//! The types with which an OpenCL function is looked up and called.

use opencl_sys::cl_platform_id;

/// Identifies a function: by its name for the loader, and by its offset in a dispatch table.
pub struct Slot {
    pub name: &'static str,
    #[cfg_attr(unix, expect(dead_code, reason = "the loader goes by the name"))]
    pub offset: usize,
}

/// This is the type of both `clGetPlatformIDs` and `clIcdGetPlatformIDsKHR`.
pub type GetPlatformIds = unsafe extern "system" fn(u32, *mut cl_platform_id, *mut u32) -> i32;

/// The function that lists the platforms, with its name for error messages.
pub struct PlatformLister {
    pub name: &'static str,
    pub function: GetPlatformIds,
}

/// Maps the type of a field of the dispatch table to the true type of its function.
///
/// The bindings give the fields the C calling convention, but `CL_API_CALL` is the system's. On
/// 32-bit Windows the two differ.
pub trait DispatchField {
    type Function: Copy;
}

/// Implements [`DispatchField`] for functions with as many parameters as there are names, or fewer.
macro_rules! implement_dispatch_field {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<Output, $first, $($rest),*> DispatchField
            for Option<unsafe extern "C" fn($first, $($rest),*) -> Output>
        {
            type Function = unsafe extern "system" fn($first, $($rest),*) -> Output;
        }
        implement_dispatch_field!($($rest)*);
    };
}

implement_dispatch_field!(A B C D E F G H I J K);
