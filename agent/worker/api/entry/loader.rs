//! Finds OpenCL functions in the system's loader, which the agent has told to see one driver only.

use std::{env, error::Error, ffi::c_void, ptr::NonNull, sync::LazyLock};

use anyhow::bail;
use libloading::Library;

use super::types::{GetPlatformIds, PlatformLister, Slot};
use crate::agent::worker::api::error::ClError;

const SYSTEM_LOADER: &str = if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

/// The loader is opened on first use, and is never unloaded.
static LOADER: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(open_loader);

/// Opens the first library in `OPENCL_DYLIB_PATH` that loads, or else the system's loader.
fn open_loader() -> Result<Library, libloading::Error> {
    // SAFETY: Running the library's initialisers is what this process is for.
    let open = |name: &str| unsafe { Library::new(name) };

    let preferred_loaders = env::var("OPENCL_DYLIB_PATH").unwrap_or_default();
    for name in preferred_loaders.split(';').filter(|name| !name.is_empty()) {
        if let Ok(loader) = open(name) {
            return Ok(loader);
        }
    }
    open(SYSTEM_LOADER)
}

/// # Safety
/// Any call is safe. The function is `unsafe` only to have the same signature as on Windows.
pub unsafe fn function_address(slot: &Slot, _object: *mut c_void) -> Option<NonNull<c_void>> {
    let loader = LOADER.as_ref().ok()?;
    // SAFETY: Only the symbol's address is taken, and the library is never unloaded.
    let symbol = unsafe { loader.get::<*mut c_void>(slot.name) }.ok()?;
    NonNull::new(*symbol)
}

pub fn platform_lister() -> anyhow::Result<PlatformLister> {
    let loader = match &*LOADER {
        Ok(loader) => loader,
        Err(error) => {
            let cause = error.source().unwrap_or(error);
            bail!("the OpenCL loader is not installed: {cause}");
        }
    };

    let name = "clGetPlatformIDs";
    // SAFETY: The specification gives the function this type, and the library is never unloaded.
    let symbol = unsafe { loader.get::<GetPlatformIds>(name) };
    let function = *symbol.map_err(|_| ClError::function_missing(name))?;
    Ok(PlatformLister { name, function })
}
