//! Changes the options of builds, and the first contents of buffers.

use super::call::{Answer, Call};
use crate::{
    dispatch::{Word, slot},
    shared::messages::CallChanges,
};

const CL_MEM_USE_HOST_PTR: Word = 1 << 3;
const CL_MEM_COPY_HOST_PTR: Word = 1 << 5;
const CL_DEVICE_MAX_MEM_ALLOC_SIZE: Word = 0x1010;
const LANGUAGE_OPTION: &str = "-cl-std=";

pub fn apply(changes: &CallChanges, mut call: Call) -> Answer {
    let extra_options = &changes.extra_build_options;
    match (call.slot, changes.fill_new_buffers) {
        (slot::BUILD_PROGRAM | slot::COMPILE_PROGRAM, _) if !extra_options.is_empty() => {
            const OPTIONS: usize = 3;
            // SAFETY: Both functions take their options there.
            let own_options = unsafe { call.text(OPTIONS) };
            let options = joined_options(&own_options, extra_options) + "\0";
            call.arguments[OPTIONS] = options.as_ptr() as Word;
            call.proceed()
        }
        (slot::CREATE_BUFFER, Some(byte)) => create_filled_buffer(call, 1, byte),
        (slot::CREATE_BUFFER_WITH_PROPERTIES, Some(byte)) => create_filled_buffer(call, 2, byte),
        _ => call.proceed(),
    }
}

/// Drivers do not agree on which of two languages counts, so the application's is taken out.
fn joined_options(own_options: &str, extra_options: &str) -> String {
    let replaces_language = extra_options.contains(LANGUAGE_OPTION);
    let kept: String = own_options
        .split_inclusive(char::is_whitespace)
        .filter(|word| !(replaces_language && word.starts_with(LANGUAGE_OPTION)))
        .collect();
    format!("{kept} {extra_options}")
}

/// The size and the host's pointer follow the flags.
fn create_filled_buffer(mut call: Call, flags_index: usize, byte: u8) -> Answer {
    let flags = call.arguments[flags_index];
    let size = call.arguments[flags_index + 1];
    let has_host_data = call.arguments[flags_index + 2] != 0
        || flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;

    let question = [call.driver.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE];
    // SAFETY: The driver has listed this device.
    let largest = unsafe {
        call.driver
            .functions
            .query(slot::GET_DEVICE_INFO, &question)
    };
    let mut contents = Vec::new();
    if has_host_data || Some(size) > largest || contents.try_reserve_exact(size).is_err() {
        return call.proceed();
    }

    contents.resize(size, byte);
    call.arguments[flags_index] |= CL_MEM_COPY_HOST_PTR;
    call.arguments[flags_index + 2] = contents.as_ptr() as Word;
    call.proceed()
}

#[test]
fn only_another_language_replaces_the_applications() {
    let own = "-DA=\"x  y\" -cl-std=CL1.2 -w";
    assert_eq!(joined_options(own, "-g"), format!("{own} -g"));
    assert_eq!(
        joined_options(own, "-cl-std=CL3.0"),
        "-DA=\"x  y\" -w -cl-std=CL3.0"
    );
}
