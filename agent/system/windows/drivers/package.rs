//! Finds OpenCLOn12, Microsoft's OpenCL on Direct3D 12. It comes as an app package, and has no
//! registry key.

use std::{env, path::PathBuf, ptr::null_mut};

use libloading::Library;
use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, ERROR_SUCCESS};

use super::wide::{from_wide, to_wide};

const PACKAGE_FAMILY: &str = "Microsoft.D3DMappingLayers_8wekyb3d8bbwe";

// These functions are looked up at run time, since a system without app packages may lack them.
type GetPackagesByPackageFamily = unsafe extern "system" fn(
    family: *const u16,
    count: *mut u32,
    names: *mut *mut u16,
    length: *mut u32,
    buffer: *mut u16,
) -> u32;
type GetPackagePathByFullName =
    unsafe extern "system" fn(name: *const u16, length: *mut u32, path: *mut u16) -> u32;

/// Returns the package's library for this kind of process, if this user has the package.
pub fn opencl_on_12() -> Option<PathBuf> {
    // SAFETY: The library is the system's, and every process has loaded it already.
    let kernel32 = unsafe { Library::new("kernel32.dll") }.ok()?;
    let folder = first_package_folder(&kernel32)?;

    let architecture = match env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    Some(folder.join(architecture).join("OpenCLOn12.dll"))
}

/// Returns the folder of the first installed package of the family.
fn first_package_folder(kernel32: &Library) -> Option<PathBuf> {
    // SAFETY: The type is that of `appmodel.h`.
    let get_packages: GetPackagesByPackageFamily =
        *unsafe { kernel32.get("GetPackagesByPackageFamily") }.ok()?;
    let family = to_wide(PACKAGE_FAMILY);
    let mut count = 0;
    let mut length = 0;

    // SAFETY: `family` ends in a zero. Without buffers, the call only says what sizes it needs.
    let status = unsafe {
        get_packages(
            family.as_ptr(),
            &raw mut count,
            null_mut(),
            &raw mut length,
            null_mut(),
        )
    };
    if status != ERROR_INSUFFICIENT_BUFFER {
        return None;
    }

    let mut name_pointers = vec![null_mut(); count as usize];
    let mut buffer = vec![0; length as usize];
    // SAFETY: Both buffers have the sizes that the first call asked for.
    let status = unsafe {
        get_packages(
            family.as_ptr(),
            &raw mut count,
            name_pointers.as_mut_ptr(),
            &raw mut length,
            buffer.as_mut_ptr(),
        )
    };
    if status != ERROR_SUCCESS || count == 0 {
        return None;
    }

    let first_name = *name_pointers.first()?;
    // SAFETY: The name ends in a zero, and lies in `buffer`, which is still alive.
    unsafe { package_folder(kernel32, first_name) }
}

/// # Safety
/// `name` must point to a wide string that ends in a zero.
unsafe fn package_folder(kernel32: &Library, name: *const u16) -> Option<PathBuf> {
    // SAFETY: The type is that of `appmodel.h`.
    let get_path: GetPackagePathByFullName =
        *unsafe { kernel32.get("GetPackagePathByFullName") }.ok()?;
    let mut length = 0;

    // SAFETY: `name` ends in a zero. Without a buffer, the call only says what size it needs.
    let status = unsafe { get_path(name, &raw mut length, null_mut()) };
    if status != ERROR_INSUFFICIENT_BUFFER {
        return None;
    }

    let mut path = vec![0; length as usize];
    // SAFETY: `name` ends in a zero, and the buffer has the size that the first call asked for.
    let status = unsafe { get_path(name, &raw mut length, path.as_mut_ptr()) };
    if status != ERROR_SUCCESS {
        return None;
    }
    Some(from_wide(&path).into())
}
