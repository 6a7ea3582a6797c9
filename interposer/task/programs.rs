//! Follows programs from their sources to their builds, and tells the agent of each build.

use std::{env, mem, sync::Arc};

use super::{
    call::{Answer, Call, list_at, text_at},
    counting::hash_of,
    tracker::{Capturable, Program, Tracker, UNKNOWN_PROGRAM},
};
use crate::{
    dispatch::{Word, call_address, slot},
    shared::{
        messages::{BuildCall, BuildEnd, HeaderProgram, Origin, Reply, Request, TakenBinary},
        wire::Blob,
    },
};

const CL_PROGRAM_BINARY_SIZES: Word = 0x1165;
const CL_PROGRAM_BINARIES: usize = 0x1166;
/// These statuses say that a build, a compile or a link was tried.
const BUILD_FAILURES: [i32; 3] = [-11, -15, -17];
/// All three functions take their options in this place.
const OPTIONS: usize = 3;

pub fn create(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    if answer.is_success() {
        let program = Program {
            // SAFETY: The driver has accepted the arguments.
            origin: Arc::new(unsafe { origin_of(&call) }),
            build: Err("a part of the program is a binary, or was never compiled".to_owned()),
        };
        tracker.programs.add(answer.result, program);
    }
    answer
}

unsafe fn origin_of(call: &Call) -> Origin {
    // SAFETY: Each arm reads the arguments of its own function.
    unsafe {
        match call.slot {
            slot::CREATE_PROGRAM_WITH_SOURCE => {
                let lengths: &[usize] = call.list(3, call.count(1));
                let mut source = Vec::new();
                for (index, &piece) in call.list::<Word>(2, call.count(1)).iter().enumerate() {
                    source.extend(match lengths.get(index) {
                        None | Some(0) => text_at(piece),
                        Some(&length) => list_at(piece, length),
                    });
                }
                // Many applications count the zero at the end of their text.
                while source.pop_if(|byte| *byte == 0).is_some() {}
                Origin::Source(Blob(source))
            }
            slot::CREATE_PROGRAM_WITH_IL => {
                Origin::Spirv(Blob(call.list(1, call.arguments[2]).to_vec()))
            }
            slot::CREATE_PROGRAM_WITH_BINARY => {
                let length = call.list::<usize>(3, 1)[0];
                let binary = call.list::<Word>(4, 1)[0];
                Origin::Binary(hash_of(list_at::<u8>(binary, length)))
            }
            _ => Origin::Unsupported("the program has the device's built-in kernels".to_owned()),
        }
    }
}

pub fn specialize(tracker: &Tracker, mut call: Call) -> Answer {
    let reason = "the program has specialization constants".to_owned();
    tracker.programs.change(call.arguments[0], |program| {
        program.origin = Arc::new(Origin::Unsupported(reason));
    });
    call.proceed()
}

/// Stands in for `clBuildProgram` and `clCompileProgram`.
pub fn build(tracker: &Tracker, mut call: Call) -> Answer {
    let handle = call.arguments[0];
    let origin = match tracker.programs.get(handle) {
        Some(program) => Origin::clone(&program.origin),
        None => Origin::Unsupported(UNKNOWN_PROGRAM.to_owned()),
    };
    let callback_index = call.arguments.len() - 2;
    let callback = Callback::take_from(&mut call, callback_index);

    let build = announce(tracker, &call, origin);
    let answer = call.proceed();
    report_end(tracker, &build, answer);
    tracker
        .programs
        .change(handle, |program| program.build = build);
    callback.call(handle, answer);
    answer
}

pub fn link(tracker: &Tracker, mut call: Call) -> Answer {
    // SAFETY: `clLinkProgram` takes its inputs there.
    let inputs: &[Word] = unsafe { call.list(5, call.count(4)) };
    let builds = inputs.iter().map(|&input| tracker.build_of(input));
    let origin = match builds.collect() {
        Ok(builds) => Origin::Linked(builds),
        Err(reason) => Origin::Unsupported(reason),
    };
    let callback = Callback::take_from(&mut call, 6);

    let build = announce(tracker, &call, origin.clone());
    let answer = call.proceed();
    report_end(tracker, &build, answer);
    if answer.result != 0 {
        let origin = Arc::new(origin);
        tracker
            .programs
            .add(answer.result, Program { origin, build });
    }
    callback.call(answer.result, answer);
    answer
}

/// The agent reads the headers before it replies, so the application cannot have removed them.
fn announce(tracker: &Tracker, call: &Call, mut origin: Origin) -> Capturable<usize> {
    let is_compile = call.slot == slot::COMPILE_PROGRAM;
    let mut headers = Vec::new();
    if is_compile {
        match header_programs(tracker, call) {
            Some(programs) => headers = programs,
            None => origin = Origin::Unsupported("a header program has no source".to_owned()),
        }
    }

    let working_folder = env::current_dir().unwrap_or_default();
    let request = Request::BuildStarting(BuildCall {
        origin,
        is_compile,
        // SAFETY: The function takes its options there.
        options: unsafe { call.text(OPTIONS) },
        headers,
        working_folder: working_folder.to_string_lossy().into_owned(),
    });
    match tracker.agent.ask(&request) {
        Reply::BuildNumber(number) => Ok(number),
        Reply::Omitted(reason) => Err(reason),
        Reply::Noted | Reply::Results(_) => unreachable!("a build gets a number or a reason"),
    }
}

fn header_programs(tracker: &Tracker, call: &Call) -> Option<Vec<HeaderProgram>> {
    // SAFETY: `clCompileProgram` takes its headers and their names there.
    let programs: &[Word] = unsafe { call.list(5, call.count(4)) };
    let names: &[Word] = unsafe { call.list(6, call.count(4)) };

    let mut headers = Vec::new();
    for (&program, &name) in programs.iter().zip(names) {
        let Origin::Source(source) = &*tracker.programs.get(program)?.origin else {
            return None;
        };
        headers.push(HeaderProgram {
            // SAFETY: Each name is a text.
            name: String::from_utf8_lossy(unsafe { text_at(name) }).into_owned(),
            source: source.clone(),
        });
    }
    Some(headers)
}

fn report_end(tracker: &Tracker, build: &Capturable<usize>, Answer { status, .. }: Answer) {
    if let Ok(build) = *build {
        let end = BuildEnd { build, status };
        tracker.agent.ask(&Request::BuildEnded(end));
    }
}

/// The callback of a build. Without it the driver finishes the build within the call, so that the
/// build's end is known before the application can go on.
struct Callback {
    function: Word,
    data: Word,
}

impl Callback {
    fn take_from(call: &mut Call, index: usize) -> Self {
        let function = mem::take(&mut call.arguments[index]);
        let data = match function {
            0 => 0,
            _ => mem::take(&mut call.arguments[index + 1]),
        };
        Self { function, data }
    }

    fn call(self, program: Word, answer: Answer) {
        let was_tried = answer.is_success() || BUILD_FAILURES.contains(&answer.status);
        if self.function != 0 && was_tried {
            // SAFETY: Such a callback takes the program and the application's data.
            unsafe { call_address(self.function, &[program, self.data]) };
        }
    }
}

/// Tells the agent of each binary that the application takes, so that it is known when it is loaded.
pub fn get_info(tracker: &Tracker, mut call: Call) -> Answer {
    let answer = call.proceed();
    let program = call.arguments[0];
    if call.count(1) != CL_PROGRAM_BINARIES || call.arguments[3] == 0 {
        return answer;
    }

    // SAFETY: The application has given a list of places, and the program has only one device.
    unsafe {
        let question = [program, CL_PROGRAM_BINARY_SIZES];
        if call.arguments[2] >= size_of::<Word>()
            && let Ok(build) = tracker.build_of(program)
            && let Some(&binary) = call.list::<Word>(3, 1).first()
            && let Some(size) = call.driver.functions.query(call.slot, &question)
        {
            let hash = hash_of(list_at::<u8>(binary, size));
            let binary = TakenBinary { build, hash };
            tracker.agent.ask(&Request::BinaryTaken(binary));
        }
    }
    answer
}
