//! Follows kernels, and the arguments that they are given.

use super::{
    call::{Answer, Call},
    tracker::{Capturable, Kernel, SetArgument, Tracker},
};
use crate::{
    dispatch::{Word, address_of, slot},
    shared::{messages::SamplerSettings, wire::Blob},
};

const CL_KERNEL_FUNCTION_NAME: Word = 0x1190;
const CL_KERNEL_NUM_ARGS: Word = 0x1191;
const CL_KERNEL_EXEC_INFO_SVM_PTRS: usize = 0x11B6;
const CL_SAMPLER_NORMALIZED_COORDS: Word = 0x1152;
const CL_SAMPLER_ADDRESSING_MODE: Word = 0x1153;
const CL_SAMPLER_FILTER_MODE: Word = 0x1154;

const SHARED_VIRTUAL_MEMORY: &str = "it uses shared virtual memory";

pub fn create_kernel(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success() {
        add_kernel(tracker, &call, answer.result);
    }
    answer
}

pub fn create_all_kernels(tracker: &Tracker, mut call: Call) -> Answer {
    const COUNT_PLACE: usize = 3;
    let mut own_count: u32 = 0;
    if call.arguments[COUNT_PLACE] == 0 {
        call.arguments[COUNT_PLACE] = address_of(&mut own_count);
    }

    let answer = call.proceed();
    if answer.is_success() {
        // SAFETY: The driver has written the count, and that many kernels if it was given a list.
        let kernels: &[Word] =
            unsafe { call.list(2, call.list::<u32>(COUNT_PLACE, 1)[0] as usize) };
        for &kernel in kernels {
            add_kernel(tracker, &call, kernel);
        }
    }
    answer
}

fn add_kernel(tracker: &Tracker, call: &Call, handle: Word) {
    let functions = &call.driver.functions;
    // SAFETY: The driver has just made this kernel.
    let name =
        unsafe { functions.query_text(slot::GET_KERNEL_INFO, &[handle, CL_KERNEL_FUNCTION_NAME]) };
    let count: Option<u32> =
        unsafe { functions.query(slot::GET_KERNEL_INFO, &[handle, CL_KERNEL_NUM_ARGS]) };

    let unset = Err("an argument is not set, or was set by a function of an extension".to_owned());
    let kernel = Kernel {
        name: String::from_utf8_lossy(&name).into_owned(),
        build: tracker.build_of(call.arguments[0]),
        arguments: vec![unset; count.unwrap_or(0) as usize],
    };
    tracker.kernels.add(handle, kernel);
}

pub fn clone_kernel(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success()
        && let Some(kernel) = tracker.kernels.get(call.arguments[0])
    {
        tracker.kernels.add(answer.result, kernel);
    }
    answer
}

pub fn set_argument(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success() {
        let argument = argument_of(tracker, &call);
        tracker.kernels.change(call.arguments[0], |kernel| {
            if let Some(place) = kernel.arguments.get_mut(call.count(1)) {
                *place = argument;
            }
        });
    }
    answer
}

/// A driver need not tell a parameter's type, so an object is known by its handle.
fn argument_of(tracker: &Tracker, call: &Call) -> Capturable<SetArgument> {
    if call.slot == slot::SET_KERNEL_ARG_SVM_POINTER {
        return Err(SHARED_VIRTUAL_MEMORY.to_owned());
    }
    let size = call.arguments[2];
    if call.arguments[3] == 0 {
        return Ok(SetArgument::SizeOnly(size));
    }

    // SAFETY: The driver has accepted a value of this size.
    let bytes: &[u8] = unsafe { call.list(3, size) };
    if let Ok(handle) = bytes.try_into().map(Word::from_ne_bytes) {
        if let Some(memory) = tracker.memory.get(handle) {
            let serial = memory.serial;
            return Ok(SetArgument::Memory { handle, serial });
        }
        if let Some(settings) = tracker.samplers.get(handle) {
            return Ok(SetArgument::Sampler(settings));
        }
    }
    Ok(SetArgument::Value(Blob(bytes.to_vec())))
}

pub fn set_execution_info(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success() && call.count(1) == CL_KERNEL_EXEC_INFO_SVM_PTRS {
        tracker.kernels.change(call.arguments[0], |kernel| {
            kernel.build = Err(SHARED_VIRTUAL_MEMORY.to_owned());
        });
    }
    answer
}

pub fn create_sampler(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success() {
        let setting = |name: Word| -> u32 {
            let question = [answer.result, name];
            // SAFETY: The driver has just made this sampler.
            unsafe {
                call.driver
                    .functions
                    .query(slot::GET_SAMPLER_INFO, &question)
            }
            .unwrap_or(0)
        };
        let settings = SamplerSettings {
            normalized: setting(CL_SAMPLER_NORMALIZED_COORDS) != 0,
            addressing: setting(CL_SAMPLER_ADDRESSING_MODE),
            filter: setting(CL_SAMPLER_FILTER_MODE),
        };
        tracker.samplers.add(answer.result, settings);
    }
    answer
}
