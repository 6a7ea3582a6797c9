//! Answers the two calls that could show an application another device than the one under test.

use crate::{
    dispatch::{CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE, CL_SUCCESS, Word, address_of, slot},
    driver::Driver,
};

const CL_DEVICE_TYPE_DEFAULT: Word = 1;

/// Stands in for `clGetDeviceIDs`.
///
/// # Safety
///
/// The arguments must be valid for that function.
pub unsafe fn get_device_ids(driver: &Driver, arguments: &[Word]) -> i32 {
    let &[_platform, device_type, capacity, devices, count] = arguments else {
        return CL_INVALID_VALUE;
    };
    if let Err(status) = check_type(driver, device_type) {
        // SAFETY: The application has given a place for the count, or none.
        if let Some(count) = unsafe { (count as *mut u32).as_mut() } {
            *count = 0;
        }
        return status;
    }
    // SAFETY: The caller promises that.
    unsafe {
        list_only(
            driver.device,
            capacity as u32,
            devices as *mut Word,
            count as *mut u32,
        )
    }
}

/// Stands in for `clCreateContextFromType`.
///
/// # Safety
///
/// The arguments must be valid for that function, and the last must point to a status.
pub unsafe fn create_context_from_type(driver: &Driver, arguments: &[Word]) -> Word {
    let &[
        properties,
        device_type,
        callback,
        callback_data,
        status_place,
    ] = arguments
    else {
        return 0;
    };
    if let Err(status) = check_type(driver, device_type) {
        // SAFETY: The caller promises that.
        unsafe { *(status_place as *mut i32) = status };
        return 0;
    }

    let mut device = driver.device;
    let devices = address_of(&mut device);
    let arguments = [
        properties,
        1,
        devices,
        callback,
        callback_data,
        status_place,
    ];
    // SAFETY: Those are the arguments of `clCreateContext`.
    unsafe { driver.functions.call(slot::CREATE_CONTEXT, &arguments) }
}

/// Fails with the status for the application, unless the device under test is of this type.
fn check_type(driver: &Driver, device_type: Word) -> Result<(), i32> {
    // The only device is the default one, whichever the driver would choose.
    if device_type & CL_DEVICE_TYPE_DEFAULT != 0 {
        return Ok(());
    }
    if driver
        .devices_of_type(device_type)?
        .contains(&driver.device)
    {
        Ok(())
    } else {
        Err(CL_DEVICE_NOT_FOUND)
    }
}

/// Answers a call that lists objects with this one object.
///
/// # Safety
///
/// Each pointer must be null or valid.
pub unsafe fn list_only(object: Word, capacity: u32, objects: *mut Word, count: *mut u32) -> i32 {
    // SAFETY: The caller promises that.
    let (first_object, count) = unsafe { (objects.as_mut(), count.as_mut()) };
    let has_no_room = first_object.is_some() && capacity == 0;
    let asks_for_nothing = first_object.is_none() && count.is_none();
    if has_no_room || asks_for_nothing {
        return CL_INVALID_VALUE;
    }

    if let Some(first_object) = first_object {
        *first_object = object;
    }
    if let Some(count) = count {
        *count = 1;
    }
    CL_SUCCESS
}
