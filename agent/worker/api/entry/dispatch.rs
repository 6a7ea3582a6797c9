//! Finds OpenCL functions in the dispatch table of one driver, as `cl_khr_icd` describes.
//!
//! The loader of Windows loads every driver in the registry, whatever it is told. One bad driver
//! would then take down the workers of all, so a worker loads its own driver without the loader.

use std::{
    env,
    ffi::{c_char, c_void},
    path::PathBuf,
    ptr::NonNull,
    sync::LazyLock,
};

use anyhow::{Context, Result, anyhow};
use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};

use super::types::{GetPlatformIds, PlatformLister, Slot};
use crate::agent::protocol::LIBRARY_VARIABLE;

/// This is the type of `clGetExtensionFunctionAddress` when it is asked for the platform lister.
type GetExtensionFunction = unsafe extern "system" fn(*const c_char) -> Option<GetPlatformIds>;

struct LoadedDriver {
    /// This keeps the library loaded.
    _library: Library,
    get_platform_ids: GetPlatformIds,
}

/// The driver is loaded on first use, and is never unloaded.
static DRIVER: LazyLock<Result<LoadedDriver>> = LazyLock::new(load_driver);

fn load_driver() -> Result<LoadedDriver> {
    let path = PathBuf::from(env::var_os(LIBRARY_VARIABLE).context("no driver was named")?);
    // The flag finds the libraries beside a driver, but is defined only for an absolute path.
    let flags = if path.is_absolute() {
        LOAD_WITH_ALTERED_SEARCH_PATH
    } else {
        0
    };

    // SAFETY: Running the driver's initialisers is what this process is for.
    let library = unsafe { Library::load_with_flags(&path, flags) }
        .context("it does not load; is it for this many bits, and installed whole?")?;
    let get_platform_ids =
        find_get_platform_ids(&library).context("it is a library, but no OpenCL driver")?;
    Ok(LoadedDriver {
        _library: library,
        get_platform_ids,
    })
}

fn find_get_platform_ids(library: &Library) -> Option<GetPlatformIds> {
    // SAFETY: `cl_khr_icd` fixes the types of both functions, and the name ends in a NUL.
    unsafe {
        let get_extension_function = library
            .get::<GetExtensionFunction>("clGetExtensionFunctionAddress")
            .ok()?;
        get_extension_function(c"clIcdGetPlatformIDsKHR".as_ptr())
    }
}

/// # Safety
/// `object` must be null, or a live OpenCL object of a driver that is new enough to have the slot.
pub unsafe fn function_address(slot: &Slot, object: *mut c_void) -> Option<NonNull<c_void>> {
    let object = NonNull::new(object)?;
    // SAFETY: Every object begins with a pointer to its driver's dispatch table, and the caller
    // promises that the table has the slot.
    let address = unsafe {
        let table = object.cast::<*const *mut c_void>().read();
        table.byte_add(slot.offset).read()
    };
    NonNull::new(address)
}

pub fn platform_lister() -> Result<PlatformLister> {
    let driver = DRIVER.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Ok(PlatformLister {
        name: "clIcdGetPlatformIDsKHR",
        function: driver.get_platform_ids,
    })
}
