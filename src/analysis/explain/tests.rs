//! The logs here are invented, in the shapes that drivers and debuggers print.

use proptest::prelude::*;

use super::{
    clues::{Clue, PastedText},
    next_step,
};
use crate::{
    fuzz,
    model::{Outcome, Status},
};

const ASSERTION: &str = "app: /build/ir/Type.h:384: Type* Type::inner() const: \
                         Assertion `NumInner && \"the pointer has no element type\"' failed.";
const NAN_ERROR: &str = "input.cl:3:24: error: initializer element is not a compile-time constant\n\
                         /usr/include/opencl-c-base.h:244:13: note: expanded from macro 'NAN'";
const BACKTRACE: &str = "/lib/libc.so.6(+0x3c050)[0x7f2750e8e050]\n\
                         /opt/libdriver.so.2(_ZN4acme7Barrier5splitEv+0x18)[0x7f2749ec74f8]\n\
                         /opt/libdriver.so.2(+0x26757e7)[0x7f27494757e7]\n\
                         /opt/libdriver.so.2(+0x28c345d) [0x7f27496c345d]";

fn points_to(failure: &Outcome, pasted: &str) -> bool {
    let text = PastedText::new(pasted);
    Clue::all_of(failure).iter().any(|clue| clue.is_in(&text))
}

fn with_log(log: &str) -> Outcome {
    Outcome {
        log: Some(log.into()),
        ..Outcome::from_status(Status::Fail)
    }
}

#[test]
fn a_message_is_found_whatever_its_paths_numbers_and_wrapping() {
    for (log, pasted) in [
        (
            "error: <folder>/a.cl:7:3 <Spelling=<folder>/base.h:6:2>: initializer element is not constant",
            "error: /tmp/b.cl:9:1 <Spelling=/usr/share/base.h:8:1>: initializer element is not constant",
        ),
        (
            ASSERTION,
            "Hi!\r\n> gimp: C:\\src\\Type.h:9: Assertion `NumInner &amp;&amp; &quot;the pointer\r\n\
             > has no element type&quot;' failed.\r\nAny idea?",
        ),
        (
            "Internal compilation error: nir_shader not fully linked",
            r"Error { log: \x1b[1m'failed\nnir_shader not fully linked\n' }",
        ),
        (
            "**Internal compiler error** Cannot select: 0x55d0: v4f32 = X86ISD::VRNDSCALE 0x55e8",
            "LLVM ERROR: Cannot select: t12: v8f64 = X86ISD::VRNDSCALE t4, t9",
        ),
        (
            NAN_ERROR,
            "<kernel>:90:1: error: initializer element is not a compile-time constant\n note: expanded from macro 'NAN'",
        ),
        (
            "<kernel>:4:9: error: passing '__generic uchar *' (aka '__generic unsigned char *') to \
             parameter of type 'const uchar *' (aka 'const unsigned char *') changes address space of pointer",
            "md5.cl:77:3: error: passing '__generic u32 *' to parameter of type 'u32 *' changes address space of pointer",
        ),
        (
            "ptxas fatal   : Unresolved extern function '_Z11atomic_swapPU3AS1f'",
            "ptxas fatal : Unresolved extern function '_Z11atomic_swapPU3AS3d'",
        ),
        (
            "thread 'a' panicked at 'called `Option::unwrap()` on a `None` value', ../rusticl/core/kernel.rs:12:9",
            "panicked at src/rusticl/core/kernel.rs:800:1:\ncalled `Option::unwrap()` on a `None` value",
        ),
    ] {
        assert!(points_to(&with_log(log), pasted), "{log}");
    }
}

#[test]
fn what_a_mistake_prints_too_is_no_clue() {
    for log in [
        "1:3:5: error: use of undeclared identifier 'count'",
        "1:3:5: error: no matching function for call to 'sqrt'",
        "error: /tmp/a.cl:3:5: expected ';' after expression",
        "a.cl:1:10: fatal error: 'table.h' file not found",
        "a.cl:1:10: error: initializer element is not a compile-time constant",
        "Compilation started\n2 errors generated.\nCompilation failed\nFailed to build device program",
        "ptxas fatal   : Ptx assembly aborted due to errors",
        "Error executing LLVM compilation action.",
        "clBuildProgram failed: CL_BUILD_PROGRAM_FAILURE",
        "Error: clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES",
        "error: unknown argument: '-O9'\nCouldn't create Clang invocation.",
        "a.cl:2:9: error: incompatible integer to pointer conversion initializing 'void *' with 'int'",
        "Error(s) while linking: ",
        "CompilerException Failed to parse IR",
        "double free or corruption (out)",
    ] {
        assert!(!points_to(&with_log(log), log), "{log}");
    }
}

#[test]
fn a_message_about_something_else_does_not_match() {
    for (log, pasted) in [
        (
            NAN_ERROR,
            "a.cl:2:9: error: initializer element is not a compile-time constant\n x = {sqrt(2.0f), NAN};",
        ),
        (
            "ptxas fatal : Unresolved extern function '_Z11atomic_swapf'",
            "ptxas fatal : Unresolved extern function 'my_helper'",
        ),
        (
            "Cannot select: 0x1: v4f32 = X86ISD::VRNDSCALE 0x2",
            "Cannot select: 0x1: v16i8 = X86ISD::PSHUFB 0x2",
        ),
        (
            "x: /a/Loops.cc:5: void f(): Assertion `exit != NULL' failed.",
            "y: main.c:9: main: Assertion `exit != NULL' failed.",
        ),
        (
            "panicked at 'called `Option::unwrap()` on a `None` value', ../rusticl/core/kernel.rs:12:9",
            "panicked at 'called `Option::unwrap()` on a `None` value', src/kernel.rs:12:9",
        ),
    ] {
        assert!(!points_to(&with_log(log), pasted), "{log}");
    }
}

#[test]
fn a_backtrace_is_found_in_a_debuggers_form_at_other_addresses() {
    let crash = Outcome {
        backtrace: Some(BACKTRACE.into()),
        ..Outcome::from_status(Status::Crash)
    };
    let of_debugger = "#0  0x00007a0000a01111 in acme::Barrier::split() () from /usr/lib/libdriver.so.2\n\
                       #1  0x00007a0000b027e7 in ?? () from /usr/lib/libdriver.so.2\n\
                       #2  0x00007a0000c0345d in ?? () from /usr/lib/libdriver.so.2";
    assert!(points_to(&crash, BACKTRACE));
    assert!(points_to(&crash, of_debugger));
    assert!(!points_to(&crash, &of_debugger.replace("split", "merge")));
    assert!(!points_to(&crash, &of_debugger.replace("345d", "345e")));
    assert!(!points_to(
        &crash,
        &of_debugger.replace("libdriver", "libother")
    ));
}

#[test]
fn a_line_of_the_kernels_log_is_found_for_another_card_and_process() {
    let line = |margin: &str, what: &str| {
        format!("{margin} Graphics SM Warp Exception on (GPC 1, TPC 4, SM 0): {what}")
    };
    let failure = Outcome {
        kernel_log: Some(line(
            "NVRM: Xid (PCI:0000:00:06): 13, pid=8071, name=clmatrix,",
            "Misaligned Address",
        )),
        ..Outcome::from_status(Status::Fail)
    };
    let margin =
        "Mar  2 10:00:01 box kernel: [ 9.1] NVRM: Xid (PCI:0000:af:00): 13, pid=7, name=blender,";
    assert!(points_to(&failure, &line(margin, "Misaligned Address")));
    assert!(!points_to(&failure, &line(margin, "Illegal Instruction")));
}

#[test]
fn the_next_step_suits_the_text() {
    for (text, advice) in [
        (
            "k.cl:3:5: error: unknown type name 'flaot'",
            "a mistake in the kernel",
        ),
        ("it says CL_BUILD_PROGRAM_FAILURE", "clGetProgramBuildInfo"),
        ("Segmentation fault (core dumped)", "may be a new fault"),
        ("my picture is green", "clmatrix diagnose"),
    ] {
        assert!(
            next_step::for_text(text, false)[0].contains(advice),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn no_damaged_log_gives_a_clue_that_any_text_has(log in fuzz::damaged(ASSERTION), frames in fuzz::damaged(BACKTRACE)) {
        let [log, frames] = [log, frames].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let crash = Outcome { backtrace: Some(frames.clone()), ..with_log(&log) };
        prop_assert!(!points_to(&crash, "error: my picture is green, and the build has failed"));
    }
}
