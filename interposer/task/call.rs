//! One call of the application, on its way to the driver.

use std::{ffi::CStr, slice};

use crate::{
    dispatch::{CL_SUCCESS, Word},
    driver::Driver,
};

#[derive(Clone, Copy)]
pub struct Answer {
    pub result: Word,
    pub status: i32,
}

impl Answer {
    pub fn is_success(self) -> bool {
        self.status == CL_SUCCESS
    }
}

/// The arguments are as the application has given them, so each pointer is null or valid.
pub struct Call<'a> {
    pub driver: &'a Driver,
    pub slot: usize,
    pub arguments: &'a mut [Word],
    pub pass_to_driver: &'a dyn Fn(&mut [Word]) -> Answer,
}

impl<'a> Call<'a> {
    /// Makes the call with its arguments as they are now. This may be done only once.
    pub fn proceed(&mut self) -> Answer {
        (self.pass_to_driver)(self.arguments)
    }

    /// Returns an argument of the type `cl_uint`, which fills only the lower half of its word.
    pub fn count(&self, index: usize) -> usize {
        self.arguments[index] as u32 as usize
    }

    /// Returns the list to which an argument points. It is empty if the pointer is null.
    ///
    /// # Safety
    ///
    /// The function must take a list of this type and length there.
    pub unsafe fn list<T>(&self, index: usize, length: usize) -> &'a [T] {
        // SAFETY: The caller promises that.
        unsafe { list_at(self.arguments[index], length) }
    }

    /// # Safety
    ///
    /// The function must take a text there.
    pub unsafe fn text(&self, index: usize) -> String {
        // SAFETY: The caller promises that.
        String::from_utf8_lossy(unsafe { text_at(self.arguments[index]) }).into_owned()
    }
}

/// # Safety
///
/// The address must be zero, or that of so many values.
pub unsafe fn list_at<'a, T>(address: Word, length: usize) -> &'a [T] {
    if address == 0 {
        return &[];
    }
    // SAFETY: The caller promises that.
    unsafe { slice::from_raw_parts(address as *const T, length) }
}

/// # Safety
///
/// The address must be zero, or that of a text which ends in a zero.
pub unsafe fn text_at<'a>(address: Word) -> &'a [u8] {
    if address == 0 {
        return &[];
    }
    // SAFETY: The caller promises that.
    unsafe { CStr::from_ptr(address as *const _) }.to_bytes()
}
