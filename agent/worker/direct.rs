//! On Windows the loader lists every driver in the registry, whatever it is told. So the one driver
//! that a worker is for is asked for its platforms directly; all later calls go through the loader.

use std::{env, ffi::c_void, os::windows::ffi::OsStrExt, ptr::null_mut};

use windows_sys::Win32::System::LibraryLoader::{
    GetProcAddress, LOAD_WITH_ALTERED_SEARCH_PATH, LoadLibraryExW,
};

use crate::agent::protocol::LIBRARY_VARIABLE;

type FindFunction = unsafe extern "system" fn(*const u8) -> Option<ListPlatforms>;
type ListPlatforms = unsafe extern "system" fn(u32, *mut *mut c_void, *mut u32) -> i32;

/// None where the library cannot be loaded or is no ICD.
pub fn platforms() -> Vec<*mut c_void> {
    let name: Vec<_> =
        env::var_os(LIBRARY_VARIABLE).unwrap_or_default().encode_wide().chain([0]).collect();
    let (mut platforms, mut count) = (vec![null_mut(); 16], 0);
    // SAFETY: `cl_khr_icd` fixes both functions' types, and the list has the room that is stated.
    unsafe {
        let library = LoadLibraryExW(name.as_ptr(), null_mut(), LOAD_WITH_ALTERED_SEARCH_PATH);
        let find = GetProcAddress(library, c"clGetExtensionFunctionAddress".as_ptr().cast());
        let find = find.map(|it| {
            std::mem::transmute::<unsafe extern "system" fn() -> isize, FindFunction>(it)
        });
        if let Some(list) = find.and_then(|find| find(c"clIcdGetPlatformIDsKHR".as_ptr().cast())) {
            list(platforms.len() as u32, platforms.as_mut_ptr(), &raw mut count);
        }
    }
    platforms.truncate(count as usize);
    platforms
}
