//! OpenCLOn12, Microsoft's OpenCL on Direct3D 12. It comes as an app package, with no registry key.

use std::{env, path::PathBuf, ptr::null_mut};

use libloading::Library;
use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, ERROR_SUCCESS};

use super::{from_wide, to_wide};

const FAMILY: &str = "Microsoft.D3DMappingLayers_8wekyb3d8bbwe";

type PackagesOfFamily = unsafe extern "system" fn(
    family: *const u16,
    count: *mut u32,
    names: *mut *mut u16,
    length: *mut u32,
    buffer: *mut u16,
) -> u32;
type PathOfPackage =
    unsafe extern "system" fn(name: *const u16, length: *mut u32, path: *mut u16) -> u32;

/// The package's library for this kind of process, if this user has the package.
pub fn opencl_on_12() -> Option<PathBuf> {
    let architecture = match env::consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    Some(package_folder()?.join(architecture).join("OpenCLOn12.dll"))
}

/// The functions are looked up, since a system without app packages may lack them.
fn package_folder() -> Option<PathBuf> {
    let family = to_wide(FAMILY);
    // SAFETY: The types are those of `appmodel.h`. Each function is called first without buffers,
    // and then with buffers of the sizes that it has asked for.
    unsafe {
        let kernel = Library::new("kernel32.dll").ok()?;
        let packages: PackagesOfFamily = *kernel.get("GetPackagesByPackageFamily").ok()?;
        let path_of: PathOfPackage = *kernel.get("GetPackagePathByFullName").ok()?;

        let mut count = 0;
        let mut length = 0;
        let status = packages(
            family.as_ptr(),
            &mut count,
            null_mut(),
            &mut length,
            null_mut(),
        );
        if status != ERROR_INSUFFICIENT_BUFFER {
            return None;
        }
        let mut names = vec![null_mut(); count as usize];
        let mut buffer = vec![0; length as usize];
        let status = packages(
            family.as_ptr(),
            &mut count,
            names.as_mut_ptr(),
            &mut length,
            buffer.as_mut_ptr(),
        );
        if status != ERROR_SUCCESS || count == 0 {
            return None;
        }

        let name = *names.first()?;
        let mut length = 0;
        if path_of(name, &mut length, null_mut()) != ERROR_INSUFFICIENT_BUFFER {
            return None;
        }
        let mut path = vec![0; length as usize];
        let status = path_of(name, &mut length, path.as_mut_ptr());
        (status == ERROR_SUCCESS).then(|| from_wide(&path).into())
    }
}
