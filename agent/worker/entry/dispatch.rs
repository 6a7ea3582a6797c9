//! On Windows the loader loads every driver of the registry, whatever it is told, so one bad driver
//! would take down the workers of all. A worker loads its own, and calls it as `cl_khr_icd` says.

use std::{
    env,
    ffi::{c_char, c_void},
    path::PathBuf,
    ptr::NonNull,
    sync::LazyLock,
};

use anyhow::{Context, Result, anyhow};
use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};

use super::{ListPlatforms, Slot};
use crate::agent::protocol::LIBRARY_VARIABLE;

type FindFunction = unsafe extern "system" fn(*const c_char) -> Option<ListPlatforms>;

static DRIVER: LazyLock<Result<(Library, ListPlatforms)>> = LazyLock::new(|| {
    let path = PathBuf::from(env::var_os(LIBRARY_VARIABLE).context("no driver was named")?);
    // The flag finds the libraries beside a driver, and is defined only for an absolute path.
    let flags = if path.is_absolute() {
        LOAD_WITH_ALTERED_SEARCH_PATH
    } else {
        0
    };
    // SAFETY: running the driver is what this process is for, and `cl_khr_icd` fixes both types.
    unsafe {
        let library = Library::load_with_flags(&path, flags)
            .context("it does not load; is it for this many bits, and installed whole?")?;
        let find = library
            .get::<FindFunction>("clGetExtensionFunctionAddress")
            .ok();
        let list = find.and_then(|find| find(c"clIcdGetPlatformIDsKHR".as_ptr()));
        Ok((
            library,
            list.context("it is a library, but no OpenCL driver")?,
        ))
    }
});

/// # Safety
/// `object` is null or a live OpenCL object, of a driver that is new enough to have the slot.
pub unsafe fn address(slot: &Slot, object: *mut c_void) -> Option<NonNull<c_void>> {
    // SAFETY: every object begins with a pointer to its table.
    unsafe {
        let table = NonNull::new(object)?.cast::<*const *mut c_void>().read();
        NonNull::new(table.byte_add(slot.offset).read())
    }
}

/// The function that lists the platforms, with its name.
pub fn lister() -> Result<(&'static str, ListPlatforms)> {
    let (_, list) = DRIVER.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Ok(("clIcdGetPlatformIDsKHR", *list))
}
