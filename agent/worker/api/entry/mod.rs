//! Finds the entry points of OpenCL: in the system's `loader` on Unix, and in the driver's own
//! `dispatch` table on Windows.

#[cfg(windows)]
mod dispatch;
#[cfg(unix)]
mod loader;
mod types;

use std::{ffi::c_void, mem, ptr::null_mut};

#[cfg(windows)]
use dispatch::{function_address, platform_lister};
#[cfg(unix)]
use loader::{function_address, platform_lister};
use opencl_sys::{CL_PLATFORM_NOT_FOUND_KHR, cl_icd::cl_icd_dispatch, cl_platform_id};
pub use types::{DispatchField, Slot};

use super::{error::ClError, values::query_list};

/// Returns the function in this slot for the driver that owns `object`, if there is one.
/// `_field` is never called. It is there to give the function its type.
///
/// # Safety
/// `slot` and `_field` must name the same field of the dispatch table, and `object` must be null or
/// a live OpenCL object.
pub unsafe fn find<Field: DispatchField>(
    slot: &Slot,
    _field: fn(&cl_icd_dispatch) -> Field,
    object: *mut c_void,
) -> Option<Field::Function> {
    // SAFETY: The caller promises that the object is null or live.
    let address = unsafe { function_address(slot, object) }?;
    // SAFETY: The caller promises that the function in the slot has the type of the field.
    Some(unsafe { mem::transmute_copy(&address) })
}

/// Loads the driver if that has not happened yet, and lists its platforms.
pub fn platforms() -> anyhow::Result<Vec<cl_platform_id>> {
    let lister = platform_lister()?;
    let result = query_list(null_mut(), |capacity, platforms, count| {
        // SAFETY: `query_list` passes a buffer with room for `capacity` platforms.
        let code = unsafe { (lister.function)(capacity, platforms, count) };
        ClError::check(lister.name, code)
    });

    match result {
        Ok(platforms) => Ok(platforms),
        Err(error) if error.code == CL_PLATFORM_NOT_FOUND_KHR => Ok(Vec::new()),
        Err(error) => Err(error.into()),
    }
}
