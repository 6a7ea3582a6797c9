//! Passes each call on to the driver, and notes what came of it.

use std::{
    path::PathBuf,
    sync::{OnceLock, atomic::Ordering::Relaxed},
};

use crate::{
    card_turn, device,
    dispatch::{CL_DEVICE_NOT_FOUND, CL_SUCCESS, Word, address_of, slot, status_of},
    driver::Driver,
    kernel_cache,
    notes::{self, CallGuard},
    record::Record,
    task::{ActiveTask, Answer, Call},
};

const CL_PROGRAM_BUILD_LOG: Word = 0x1183;
const CL_KERNEL_FUNCTION_NAME: Word = 0x1190;

/// This is set before any hook is installed.
pub static INTERPOSER: OnceLock<Interposer> = OnceLock::new();

pub struct Interposer {
    pub driver: Driver,
    pub record: &'static Record,
    pub task: Option<ActiveTask>,
    /// If this is set, other workers use the GPU too, and the application asks here for its turn.
    pub turn_folder: Option<PathBuf>,
}

/// How a function tells of an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errors {
    /// It returns a status.
    Returned,
    /// It writes a status to where its last argument points.
    InLastArgument,
    /// It has no status, or applications expect its errors: they probe with queries, and some
    /// release objects carelessly as they end.
    Ignored,
}

/// Every hook is this function.
///
/// # Safety
///
/// The arguments must be those with which an application has called the function in this slot.
pub unsafe fn intercept(slot: usize, errors: Errors, arguments: &mut [Word]) -> Word {
    let interposer = INTERPOSER.get().expect("the hooks are installed last");
    let record = interposer.record;
    if let Some(folder) = &interposer.turn_folder {
        card_turn::wait_before(slot, folder);
    }
    let _in_progress = CallGuard::enter(record, slot);

    let is_launch = matches!(slot, slot::ENQUEUE_ND_RANGE_KERNEL | slot::ENQUEUE_TASK);
    let mut kernel_index = None;
    // The loader has not looked at the kernel, so it may be null.
    if is_launch && arguments[1] != 0 {
        let kernel = arguments[1];
        kernel_index = kernel_cache::index_in_record(kernel, || interposer.add_kernel(kernel));
        notes::note_next_kernel(record, kernel_index);
    }

    // SAFETY: The caller promises that.
    let pass_to_driver =
        |arguments: &mut [Word]| unsafe { interposer.call_with_status(slot, errors, arguments) };
    let answer = match &interposer.task {
        None => pass_to_driver(arguments),
        Some(task) => task.handle(Call {
            driver: &interposer.driver,
            slot,
            arguments,
            pass_to_driver: &pass_to_driver,
        }),
    };
    if answer.status != CL_SUCCESS {
        interposer.note_failure(slot, arguments, &answer);
    } else if is_launch {
        notes::note_launch(record, kernel_index);
    } else {
        interposer.note_success(slot);
    }
    answer.result
}

impl Interposer {
    unsafe fn call_with_status(
        &self,
        slot: usize,
        errors: Errors,
        arguments: &mut [Word],
    ) -> Answer {
        let last = arguments.len() - 1;
        let mut own_status = CL_SUCCESS;
        if errors == Errors::InLastArgument && arguments[last] == 0 {
            arguments[last] = address_of(&mut own_status);
        }

        // SAFETY: The arguments are the application's, and a status pointer is to a live value.
        unsafe {
            let result = self.call(slot, arguments);
            let status = match errors {
                Errors::Returned => status_of(result),
                // A driver may leave the status alone when it succeeds.
                Errors::InLastArgument if result != 0 && slot != slot::LINK_PROGRAM => CL_SUCCESS,
                Errors::InLastArgument => *(arguments[last] as *const i32),
                Errors::Ignored => CL_SUCCESS,
            };
            Answer { result, status }
        }
    }

    unsafe fn call(&self, slot: usize, arguments: &[Word]) -> Word {
        let driver = &self.driver;
        // SAFETY: The arguments are the application's, and only a function that exists has a hook.
        unsafe {
            match slot {
                slot::GET_DEVICE_IDS => device::get_device_ids(driver, arguments) as Word,
                slot::CREATE_CONTEXT_FROM_TYPE => {
                    device::create_context_from_type(driver, arguments)
                }
                _ => driver.functions.call(slot, arguments),
            }
        }
    }

    fn note_success(&self, slot: usize) {
        let counter = match slot {
            slot::CREATE_CONTEXT | slot::CREATE_CONTEXT_FROM_TYPE => &self.record.contexts,
            slot::BUILD_PROGRAM | slot::LINK_PROGRAM => &self.record.programs_built,
            slot::CREATE_PROGRAM_WITH_BINARY => &self.record.programs_from_binaries,
            slot::CREATE_KERNEL | slot::CREATE_KERNELS_IN_PROGRAM | slot::CLONE_KERNEL => {
                return kernel_cache::forget_all();
            }
            _ => return,
        };
        counter.fetch_add(1, Relaxed);
    }

    fn note_failure(&self, slot: usize, arguments: &[Word], answer: &Answer) {
        // Applications ask for a GPU first, and then take what there is.
        if answer.status == CL_DEVICE_NOT_FOUND {
            return;
        }
        notes::note_error(self.record, slot, answer.status);

        let program = match slot {
            slot::BUILD_PROGRAM | slot::COMPILE_PROGRAM => arguments[0],
            slot::LINK_PROGRAM => answer.result,
            _ => return,
        };
        notes::note_failed_build(self.record, || self.build_log(program));
    }

    /// Returns the kernel's place in the record, where kernels go by their names.
    fn add_kernel(&self, kernel: Word) -> Option<usize> {
        let functions = &self.driver.functions;
        let question = [kernel, CL_KERNEL_FUNCTION_NAME];
        // SAFETY: The driver is about to be handed the same object.
        let name = unsafe { functions.query_text(slot::GET_KERNEL_INFO, &question) };
        notes::find_or_add_kernel(self.record, &name)
    }

    /// A failed link may leave no program.
    fn build_log(&self, program: Word) -> Vec<u8> {
        if program == 0 {
            return Vec::new();
        }
        let question = [program, self.driver.device, CL_PROGRAM_BUILD_LOG];
        // SAFETY: The driver has just been handed this program, or has made it.
        unsafe {
            self.driver
                .functions
                .query_text(slot::GET_PROGRAM_BUILD_INFO, &question)
        }
    }
}
