//! The functions through which a loader finds a driver, and the start-up behind them.

use std::{
    env,
    ffi::{CStr, c_char},
    path::Path,
    sync::{Once, atomic::Ordering::Relaxed},
};

use crate::{
    calls, device,
    dispatch::{Word, slot, status_of, table_of},
    driver::{self, Driver},
    hooks::{INTERPOSER, Interposer},
    notes::CallGuard,
    record::{RECORD_VARIABLE, Record, SLOT_COUNT},
    shared::turn::TURN_FOLDER_VARIABLE,
    system,
    task::ActiveTask,
};

const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;
/// A driver of `cl_khr_icd` 2.0 has this value in two slots. A loader that sees it calls the
/// driver through a table of its own, which would pass the hooks by.
const CL_ICD2_TAG_KHR: Word = 0x4F50_454E_434C_3331;

/// # Safety
///
/// The name must end in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> Word {
    // SAFETY: The caller promises that.
    let name = unsafe { CStr::from_ptr(name) };
    match name.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => get_platform_ids as *const () as Word,
        b"clGetPlatformInfo" => get_platform_info as *const () as Word,
        b"clIcdGetFunctionAddressForPlatformKHR" | b"clIcdSetPlatformDispatchDataKHR" => 0,
        _ => match interposer() {
            Some(Interposer { driver, .. }) => {
                driver::find_extension_function(driver.extension_function_finder, name)
            }
            None => 0,
        },
    }
}

unsafe extern "C" fn get_platform_ids(capacity: u32, platforms: *mut Word, count: *mut u32) -> i32 {
    match interposer() {
        // SAFETY: The loader passes pointers that are null or valid.
        Some(interposer) => unsafe {
            device::list_only(interposer.driver.platform, capacity, platforms, count)
        },
        None => CL_PLATFORM_NOT_FOUND_KHR,
    }
}

unsafe extern "C" fn get_platform_info(
    platform: Word,
    name: Word,
    size: Word,
    value: Word,
    size_place: Word,
) -> i32 {
    let Some(Interposer { driver, .. }) = interposer() else {
        return CL_PLATFORM_NOT_FOUND_KHR;
    };
    let arguments = [platform, name, size, value, size_place];
    // SAFETY: The loader passes the arguments of `clGetPlatformInfo`.
    status_of(unsafe { driver.functions.call(slot::GET_PLATFORM_INFO, &arguments) })
}

/// Starts the interposer at the first call. If that fails, the application sees no platform.
fn interposer() -> Option<&'static Interposer> {
    static START: Once = Once::new();
    START.call_once(|| {
        let path = env::var_os(RECORD_VARIABLE).unwrap_or_default();
        // SAFETY: Any bytes are a valid record, and all its fields are atomic.
        let Ok(record) = (unsafe { system::map_shared(Path::new(&path)) }) else {
            return;
        };
        if let Err(error) = start(record) {
            record.load_error.set(error.as_bytes());
        }
    });
    INTERPOSER.get()
}

fn start(record: &'static Record) -> Result<(), String> {
    record.loads.fetch_add(1, Relaxed);
    let hooks = calls::hooks();
    let mut call_names = [""; SLOT_COUNT];
    for hook in &hooks {
        call_names[hook.slot] = hook.name;
        record.call_names[hook.slot].set(hook.name.as_bytes());
    }

    let task = ActiveTask::load(call_names)?;

    // A driver can crash or hang as it starts, which an application sees in this call.
    record.call_names[slot::GET_PLATFORM_IDS].set(b"clGetPlatformIDs");
    let _in_progress = CallGuard::enter(record, slot::GET_PLATFORM_IDS);
    let driver = Driver::load()?;

    // SAFETY: The platform is an object of the driver, and all its objects share one table.
    let table = unsafe { table_of(driver.platform) };
    let length = driver
        .functions
        .0
        .iter()
        .rposition(|&function| function != 0);
    // SAFETY: A table of addresses is relocated when its library loads, so it lies among data.
    unsafe { system::make_writable(table as Word, size_of::<Word>() * (length.unwrap_or(0) + 1)) }
        .map_err(|error| format!("the driver's dispatch table cannot be changed: {error}"))?;

    let functions = &INTERPOSER
        .get_or_init(|| Interposer {
            driver,
            record,
            task,
            turn_folder: env::var_os(TURN_FOLDER_VARIABLE).map(Into::into),
        })
        .driver
        .functions
        .0;
    let replace = |slot: usize, address: Word| {
        // SAFETY: The slot has a function, so it is inside the table. No other thread has the
        // platform yet.
        unsafe { table.add(slot).write(address) };
    };
    for hook in hooks.iter().filter(|hook| functions[hook.slot] != 0) {
        replace(hook.slot, hook.address);
    }
    for slot in [slot::GET_PLATFORM_IDS, slot::UNLOAD_COMPILER] {
        if functions[slot] == CL_ICD2_TAG_KHR {
            replace(slot, 0);
        }
    }
    Ok(())
}
