//! Loads the real driver, and finds the device under test in it.

use std::{
    env,
    ffi::{CStr, CString},
    os::unix::ffi::OsStringExt,
    slice,
};

use crate::{
    dispatch::{CL_SUCCESS, Functions, Word, address_of, call_address, slot, status_of, table_of},
    record::{
        DEVICE_INDEX_VARIABLE, DEVICE_NAME_VARIABLE, DRIVER_VARIABLE, PLATFORM_INDEX_VARIABLE,
        SLOT_COUNT,
    },
    system::Library,
};

const CL_PLATFORM_VERSION: Word = 0x0901;
const CL_DEVICE_NAME: Word = 0x102B;
const CL_DEVICE_TYPE_ALL: Word = 0xFFFF_FFFF;

pub struct Driver {
    /// These are the driver's own functions, without any hook.
    pub functions: Functions,
    pub extension_function_finder: Word,
    pub platform: Word,
    pub device: Word,
}

impl Driver {
    pub fn load() -> Result<Self, String> {
        let name = env::var_os(DRIVER_VARIABLE).unwrap_or_default();
        let name = CString::new(name.into_vec()).map_err(|error| error.to_string())?;
        let library = Library::open(&name)?;

        let extension_function_finder = library.address_of(c"clGetExtensionFunctionAddress");
        if extension_function_finder == 0 {
            return Err("the library is no OpenCL driver".to_owned());
        }

        let wanted_platform = index_from(PLATFORM_INDEX_VARIABLE)?;
        let mut candidates: Vec<_> = list_platforms(extension_function_finder)?
            .into_iter()
            .enumerate()
            .collect();
        // A loader may sort the platforms, so the index only settles between equal devices.
        candidates.sort_by_key(|&(index, _)| index != wanted_platform);
        for (_, platform) in candidates {
            // SAFETY: The driver has listed this platform.
            let functions = unsafe { copy_functions(platform) };
            if let Some(device) = find_device(&functions, platform)? {
                return Ok(Self {
                    functions,
                    extension_function_finder,
                    platform,
                    device,
                });
            }
        }
        Err("the driver does not list the device under test".to_owned())
    }

    /// Returns the devices of the platform that are of this type. It may have others than ours.
    pub fn devices_of_type(&self, device_type: Word) -> Result<Vec<Word>, i32> {
        list_devices(&self.functions, self.platform, device_type)
    }
}

/// Returns the address of an extension's function, or zero if the driver has none of that name.
pub fn find_extension_function(finder: Word, name: &CStr) -> Word {
    // SAFETY: The finder is `clGetExtensionFunctionAddress`, which takes one name.
    unsafe { call_address(finder, &[name.as_ptr() as Word]) }
}

fn index_from(variable: &str) -> Result<usize, String> {
    let text = env::var(variable).unwrap_or_default();
    text.parse().map_err(|_| format!("{variable} is no number"))
}

fn list_platforms(extension_function_finder: Word) -> Result<Vec<Word>, String> {
    let lister = find_extension_function(extension_function_finder, c"clIcdGetPlatformIDsKHR");
    if lister == 0 {
        return Err("the library is no OpenCL driver".to_owned());
    }
    // SAFETY: That function takes a count, a list and a place for a count.
    list(|arguments| unsafe { call_address(lister, &arguments) })
        .map_err(|status| format!("the driver lists no platform (error {status})"))
}

fn list_devices(
    functions: &Functions,
    platform: Word,
    device_type: Word,
) -> Result<Vec<Word>, i32> {
    list(|[capacity, objects, count]| {
        let arguments = [platform, device_type, capacity, objects, count];
        // SAFETY: Those are the arguments of `clGetDeviceIDs`, which every driver has.
        unsafe { functions.call(slot::GET_DEVICE_IDS, &arguments) }
    })
}

/// Calls a function that lists objects twice: for their number, and then for the objects.
fn list(call: impl Fn([Word; 3]) -> Word) -> Result<Vec<Word>, i32> {
    let check = |result: Word| match status_of(result) {
        CL_SUCCESS => Ok(()),
        status => Err(status),
    };
    let mut count: u32 = 0;
    check(call([0, 0, address_of(&mut count)]))?;

    let mut objects = vec![0; count as usize];
    if count > 0 {
        check(call([objects.len(), objects.as_mut_ptr() as Word, 0]))?;
    }
    Ok(objects)
}

fn find_device(functions: &Functions, platform: Word) -> Result<Option<Word>, String> {
    let devices = list_devices(functions, platform, CL_DEVICE_TYPE_ALL).unwrap_or_default();
    let Some(&device) = devices.get(index_from(DEVICE_INDEX_VARIABLE)?) else {
        return Ok(None);
    };

    // SAFETY: The driver has listed this device.
    let name = unsafe { functions.query_text(slot::GET_DEVICE_INFO, &[device, CL_DEVICE_NAME]) };
    let wanted_name = env::var(DEVICE_NAME_VARIABLE).unwrap_or_default();
    if String::from_utf8_lossy(&name).trim() == wanted_name.trim() {
        Ok(Some(device))
    } else {
        Ok(None)
    }
}

/// # Safety
///
/// The word must be a platform.
unsafe fn copy_functions(platform: Word) -> Functions {
    let copy_first = |count: usize| {
        let mut functions = Functions([0; SLOT_COUNT]);
        // SAFETY: The table has at least the functions of the platform's version.
        let table = unsafe { slice::from_raw_parts(table_of(platform), count) };
        functions.0[..count].copy_from_slice(table);
        functions
    };

    let question = [platform, CL_PLATFORM_VERSION];
    // SAFETY: Every version has `clGetPlatformInfo`.
    let version =
        unsafe { copy_first(table_length(b"")).query_text(slot::GET_PLATFORM_INFO, &question) };
    copy_first(table_length(&version))
}

/// Each version of OpenCL has added to the table. What follows an older table is other data.
fn table_length(platform_version: &[u8]) -> usize {
    match platform_version.strip_prefix(b"OpenCL ") {
        Some([b'3'..=b'9', ..]) => SLOT_COUNT,
        Some([b'2', b'.', b'2', ..]) => 146,
        Some([b'2', b'.', b'1', ..]) => 144,
        Some([b'2', ..]) => 136,
        Some([b'1', b'.', b'2', ..]) => 109,
        Some([b'1', b'.', b'1', ..]) => 89,
        _ => 66,
    }
}
