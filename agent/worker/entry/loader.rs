//! The system's OpenCL library, which the agent has told to see one driver only.

use std::{
    env,
    ffi::c_void,
    ptr::{NonNull, null_mut},
    sync::LazyLock,
};

use libloading::Library;

use super::{ListPlatforms, Slot};

const NAME: &str = if cfg!(target_os = "macos") {
    "/System/Library/Frameworks/OpenCL.framework/OpenCL"
} else {
    "libOpenCL.so.1"
};

static LOADER: LazyLock<Result<Library, libloading::Error>> = LazyLock::new(|| {
    // SAFETY: running its initialisers is what this process is for.
    let load = |name: &str| unsafe { Library::new(name) };
    let others = env::var("OPENCL_DYLIB_PATH").unwrap_or_default();
    let other = others
        .split(';')
        .filter(|name| !name.is_empty())
        .find_map(|name| load(name).ok());
    other.map_or_else(|| load(NAME), Ok)
});

/// # Safety
/// None is needed here; the signature is that of `dispatch`.
pub unsafe fn address(slot: &Slot, _object: *mut c_void) -> Option<NonNull<c_void>> {
    // SAFETY: only the symbol's address is taken, and the library is never unloaded.
    NonNull::new(*unsafe { LOADER.as_ref().ok()?.get::<*mut c_void>(slot.name) }.ok()?)
}

/// The function that lists the platforms, with its name.
pub fn lister() -> anyhow::Result<(&'static str, ListPlatforms)> {
    if let Err(error) = &*LOADER {
        let cause = std::error::Error::source(error).unwrap_or(error);
        anyhow::bail!("the OpenCL loader is not installed: {cause}");
    }
    Ok(("clGetPlatformIDs", function!(clGetPlatformIDs, null_mut())?))
}
