//! Where the OpenCL functions are found, and how they are called.

#[cfg_attr(unix, path = "loader.rs")]
#[cfg_attr(windows, path = "dispatch.rs")]
mod source;

use std::{ffi::c_void, mem, ptr::null_mut};

use opencl_sys::{CL_PLATFORM_NOT_FOUND_KHR, cl_icd::cl_icd_dispatch};

use super::api::{ClError, listed};

type ListPlatforms = unsafe extern "system" fn(u32, *mut *mut c_void, *mut u32) -> i32;

/// A function by its name, and by its offset in an ICD's dispatch table.
pub struct Slot {
    pub name: &'static str,
    #[cfg_attr(unix, expect(dead_code))]
    pub offset: usize,
}

/// The type of a field of the dispatch table. The bindings give those the C calling convention,
/// where `CL_API_CALL` is the system's; on 32-bit Windows the two differ.
pub trait Field {
    type Function: Copy;
}

macro_rules! fields {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<R, $first, $($rest),*> Field for Option<unsafe extern "C" fn($first, $($rest),*) -> R> {
            type Function = unsafe extern "system" fn($first, $($rest),*) -> R;
        }
        fields!($($rest)*);
    };
}

fields!(A B C D E F G H I J K);

/// The function that serves `object`, if there is one. `_field` only lends its type.
///
/// # Safety
/// `slot` and `_field` name the same field, and `object` is null or a live OpenCL object.
pub unsafe fn find<F: Field>(
    slot: &Slot,
    _field: fn(&cl_icd_dispatch) -> F,
    object: *mut c_void,
) -> Option<F::Function> {
    // SAFETY: the caller's promise. The address is that of a function of this type.
    unsafe { source::address(slot, object).map(|address| mem::transmute_copy(&address)) }
}

pub fn platforms() -> anyhow::Result<Vec<*mut c_void>> {
    let (name, list) = source::lister()?;
    // SAFETY: `listed` states the room that the list has.
    match listed(null_mut(), |room, place, count| {
        ClError::unless_zero(name, unsafe { list(room, place, count) })
    }) {
        Err(ClError {
            code: CL_PLATFORM_NOT_FOUND_KHR,
            ..
        }) => Ok(Vec::new()),
        found => Ok(found?),
    }
}
