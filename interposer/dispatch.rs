//! Calls the functions of a driver's dispatch table, as `cl_khr_icd` lays it out.
//!
//! Every argument and result of OpenCL is an integer or a pointer. On 64-bit Linux each such value
//! takes one register or one word of the stack, so one type can carry them all.

use std::{mem, ptr};

use crate::record::SLOT_COUNT;

pub type Word = usize;

pub const CL_SUCCESS: i32 = 0;
pub const CL_DEVICE_NOT_FOUND: i32 = -1;
pub const CL_INVALID_VALUE: i32 = -30;

/// These are the places in the table of the functions that the interposer knows by name.
pub mod slot {
    pub const GET_PLATFORM_IDS: usize = 0;
    pub const GET_PLATFORM_INFO: usize = 1;
    pub const GET_DEVICE_IDS: usize = 2;
    pub const GET_DEVICE_INFO: usize = 3;
    pub const CREATE_CONTEXT: usize = 4;
    pub const CREATE_CONTEXT_FROM_TYPE: usize = 5;
    pub const CREATE_BUFFER: usize = 14;
    pub const CREATE_IMAGE_2D: usize = 15;
    pub const CREATE_IMAGE_3D: usize = 16;
    pub const RETAIN_MEM_OBJECT: usize = 17;
    pub const RELEASE_MEM_OBJECT: usize = 18;
    pub const GET_MEM_OBJECT_INFO: usize = 20;
    pub const GET_IMAGE_INFO: usize = 21;
    pub const CREATE_SAMPLER: usize = 22;
    pub const RETAIN_SAMPLER: usize = 23;
    pub const RELEASE_SAMPLER: usize = 24;
    pub const GET_SAMPLER_INFO: usize = 25;
    pub const CREATE_PROGRAM_WITH_SOURCE: usize = 26;
    pub const CREATE_PROGRAM_WITH_BINARY: usize = 27;
    pub const RETAIN_PROGRAM: usize = 28;
    pub const RELEASE_PROGRAM: usize = 29;
    pub const BUILD_PROGRAM: usize = 30;
    pub const UNLOAD_COMPILER: usize = 31;
    pub const GET_PROGRAM_INFO: usize = 32;
    pub const GET_PROGRAM_BUILD_INFO: usize = 33;
    pub const CREATE_KERNEL: usize = 34;
    pub const CREATE_KERNELS_IN_PROGRAM: usize = 35;
    pub const RETAIN_KERNEL: usize = 36;
    pub const RELEASE_KERNEL: usize = 37;
    pub const SET_KERNEL_ARG: usize = 38;
    pub const GET_KERNEL_INFO: usize = 39;
    pub const WAIT_FOR_EVENTS: usize = 41;
    pub const GET_EVENT_INFO: usize = 42;
    pub const RELEASE_EVENT: usize = 44;
    pub const FLUSH: usize = 46;
    pub const FINISH: usize = 47;
    pub const ENQUEUE_READ_BUFFER: usize = 48;
    pub const ENQUEUE_WRITE_BUFFER: usize = 49;
    pub const ENQUEUE_READ_IMAGE: usize = 51;
    pub const ENQUEUE_WRITE_IMAGE: usize = 52;
    pub const ENQUEUE_ND_RANGE_KERNEL: usize = 59;
    pub const ENQUEUE_TASK: usize = 60;
    pub const ENQUEUE_MARKER: usize = 62;
    pub const SET_EVENT_CALLBACK: usize = 81;
    pub const CREATE_SUB_BUFFER: usize = 82;
    pub const CREATE_USER_EVENT: usize = 84;
    pub const SET_USER_EVENT_STATUS: usize = 85;
    pub const CREATE_IMAGE: usize = 96;
    pub const CREATE_PROGRAM_WITH_BUILT_IN_KERNELS: usize = 97;
    pub const COMPILE_PROGRAM: usize = 98;
    pub const LINK_PROGRAM: usize = 99;
    pub const GET_KERNEL_ARG_INFO: usize = 101;
    pub const ENQUEUE_MARKER_WITH_WAIT_LIST: usize = 105;
    pub const CREATE_PIPE: usize = 124;
    pub const CREATE_SAMPLER_WITH_PROPERTIES: usize = 133;
    pub const SET_KERNEL_ARG_SVM_POINTER: usize = 134;
    pub const SET_KERNEL_EXEC_INFO: usize = 135;
    pub const CLONE_KERNEL: usize = 137;
    pub const CREATE_PROGRAM_WITH_IL: usize = 138;
    pub const SET_PROGRAM_SPECIALIZATION_CONSTANT: usize = 145;
    pub const CREATE_BUFFER_WITH_PROPERTIES: usize = 146;
    pub const CREATE_IMAGE_WITH_PROPERTIES: usize = 147;
}

/// A copy of a driver's table. A function that the driver does not have is zero.
pub struct Functions(pub [Word; SLOT_COUNT]);

impl Functions {
    /// # Safety
    ///
    /// The driver must have the function, and the arguments must be valid for it.
    pub unsafe fn call(&self, slot: usize, arguments: &[Word]) -> Word {
        // SAFETY: The caller promises that.
        unsafe { call_address(self.0[slot], arguments) }
    }

    /// Asks one of the `clGet...Info` functions for a number, or for an array of numbers.
    ///
    /// # Safety
    ///
    /// `question` must hold the function's arguments up to the name of the property.
    pub unsafe fn query<T: Default>(&self, slot: usize, question: &[Word]) -> Option<T> {
        let mut value = T::default();
        let arguments = [question, &[size_of::<T>(), address_of(&mut value), 0]].concat();
        // SAFETY: The caller promises the first arguments, and the value has the size that is told.
        let status = status_of(unsafe { self.call(slot, &arguments) });
        (status == CL_SUCCESS).then_some(value)
    }

    /// Asks one of the `clGet...Info` functions for a text, which is empty if that fails.
    ///
    /// # Safety
    ///
    /// `question` must hold the function's arguments up to the name of the property.
    pub unsafe fn query_text(&self, slot: usize, question: &[Word]) -> Vec<u8> {
        let mut size: usize = 0;
        let ask_for_size = [question, &[0, 0, address_of(&mut size)]].concat();
        // SAFETY: The caller promises the first arguments, and the last points to a live size.
        if status_of(unsafe { self.call(slot, &ask_for_size) }) != CL_SUCCESS {
            return Vec::new();
        }

        let mut text = vec![0_u8; size];
        let ask_for_text = [question, &[size, text.as_mut_ptr() as Word, 0]].concat();
        // SAFETY: The buffer has the size that the driver is told.
        unsafe { self.call(slot, &ask_for_text) };
        let length = text.iter().position(|&byte| byte == 0);
        text.truncate(length.unwrap_or(size));
        text
    }
}

/// Returns the address of the table through which the loader calls an object's functions.
///
/// # Safety
///
/// The word must be an OpenCL object. Each of those starts with that address.
pub unsafe fn table_of(object: Word) -> *mut Word {
    // SAFETY: The caller promises that.
    unsafe { *(object as *const *mut Word) }
}

pub fn address_of<T>(place: &mut T) -> Word {
    ptr::from_mut(place) as Word
}

/// A status fills only the lower half of its word.
pub fn status_of(result: Word) -> i32 {
    result as i32
}

/// # Safety
///
/// A C function with as many parameters must be at the address, and the arguments valid for it.
pub unsafe fn call_address(address: Word, arguments: &[Word]) -> Word {
    macro_rules! word {
        ($argument:ident) => {
            Word
        };
    }
    macro_rules! call_by_count {
        ($([$($argument:ident)*])*) => {
            match *arguments {
                $([$($argument),*] => {
                    type Function = unsafe extern "C" fn($(word!($argument)),*) -> Word;
                    // SAFETY: The caller promises that.
                    unsafe { mem::transmute::<Word, Function>(address)($($argument),*) }
                })*
                _ => unreachable!("no OpenCL function has that many parameters"),
            }
        };
    }
    call_by_count! {
        [a] [a b] [a b c] [a b c d] [a b c d e] [a b c d e f] [a b c d e f g] [a b c d e f g h]
        [a b c d e f g h i] [a b c d e f g h i j] [a b c d e f g h i j k] [a b c d e f g h i j k l]
        [a b c d e f g h i j k l m] [a b c d e f g h i j k l m n]
    }
}
