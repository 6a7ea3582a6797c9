//! The verdicts on attempts that a worker made.

use opencl_sys::*;

use super::scenario::*;
use crate::{
    agent::{
        judging::{Ending, TimeoutCause},
        protocol::stop::{CallError, CallPurpose, Stop},
    },
    model::{
        Phase,
        plan::{ChannelOrder, ChannelType},
    },
};

#[test]
fn a_crash_is_the_drivers_if_it_was_at_work_or_had_written_to_memory() {
    let crash = |phase| during(phase, died("SIGSEGV"));
    let damaged_memory = "crash SIGSEGV after the kernel had ended, which points to damaged memory";

    assert_verdict(crash(Phase::Build), "crash SIGSEGV during the build");
    assert_verdict(
        crash(Phase::Launch).after_a_kernel(),
        "crash SIGSEGV during the launch",
    );
    assert_verdict(
        crash(Phase::Launch).while_clmatrix_worked(),
        "blocked SIGSEGV while clmatrix, not the*",
    );
    assert_verdict(
        crash(Phase::Check).while_clmatrix_worked().after_a_kernel(),
        damaged_memory,
    );
    assert_verdict(crash(Phase::Check).after_a_kernel(), damaged_memory);
    assert_verdict(
        crash(Phase::Check).with_transcript(|transcript| transcript.panic = Some("x".into())),
        "blocked a fault of clm*",
    );
    assert_verdict(
        during(Phase::Build, died("SIGKILL")),
        "blocked SIGKILL from outside*",
    );
    assert_verdict(
        finished().ending_with(died("SIGSEGV")),
        "crash SIGSEGV during the release",
    );
    assert_verdict(wrong_values().ending_with(died("SIGSEGV")), "fail printed*");
}

#[test]
fn aborts_are_told_apart_by_the_drivers_last_words() {
    let abort = |text| during(Phase::Build, died("SIGABRT")).with_stderr(text);

    assert_verdict(
        abort("x: /src/a.h:1: f(): Assertion `n' failed.\n"),
        "crash SIGABRT during the build: Assertion `n' failed",
    );
    assert_verdict(
        abort("LLVM ERROR: Cannot select: t7: v8i32 = rotl t3, t4\n"),
        "crash SIGABRT during the build: LLVM ERROR: Cannot select: rotl",
    );
    assert_verdict(
        abort("Please report this.\n"),
        "crash SIGABRT during the build",
    );
}

#[test]
fn a_shortage_is_never_the_drivers_fault() {
    let abort = || during(Phase::Check, died("SIGABRT")).after_a_kernel();
    let machine_failed = "blocked the machine, not the driver, failed*";

    assert_verdict(
        abort().with_stderr("memory allocation of 200000000 bytes failed"),
        machine_failed,
    );
    assert_verdict(
        abort().with_stderr("LLVM ERROR: out of memory"),
        machine_failed,
    );
    assert_verdict(
        abort().with_stderr("  what():  std::bad_alloc"),
        machine_failed,
    );
    assert_verdict(refused_build("No space left on device"), machine_failed);
    assert_verdict(
        refused_build("Too many open files").with_header("build.expect = 'error'"),
        machine_failed,
    );
    assert_verdict(
        abort().short_of_memory(),
        "blocked memory was short: SIGABRT*",
    );
    assert_verdict(
        during(Phase::Build, late()).short_of_memory(),
        "blocked memory was short*",
    );
    assert_verdict(
        refused_build("").short_of_memory(),
        "blocked memory was short*",
    );
    assert_verdict(
        refused_build("a.cl:1:1: error: no").short_of_memory(),
        "fail*",
    );
    assert_verdict(
        failed_call(Phase::Read, CL_OUT_OF_HOST_MEMORY),
        "blocked clCall returned CL_OUT_OF_HOST*",
    );
    assert_verdict(
        failed_call(Phase::Read, CL_MEM_OBJECT_ALLOCATION_FAILURE),
        "blocked*",
    );
    assert_verdict(
        failed_call_for(
            Phase::Launch,
            CallPurpose::CreateMemory,
            CL_OUT_OF_RESOURCES,
        ),
        "blocked*",
    );
    assert_verdict(
        failed_call(Phase::Launch, CL_OUT_OF_RESOURCES),
        "fail clCall returned CL_OUT_OF_RESOURCES",
    );
    assert_verdict(finished().with_stderr("Cannot allocate memory"), "pass");
}

#[test]
fn only_a_driver_that_had_its_time_and_the_machine_hangs() {
    let overran = |overrun| during(Phase::Check, Ending::TimedOut(overrun));
    let crowded = during(Phase::Launch, late()).among_others();

    assert_verdict(
        during(Phase::Launch, late()),
        "hang the launch had not ended after 2.5 s",
    );
    assert_verdict(
        crowded,
        "blocked the launch had not ended after 2.5 s, while other cases ran beside it",
    );
    assert_verdict(
        overran(TimeoutCause::Starved),
        "blocked the machine is too busy*",
    );
    assert_verdict(
        overran(TimeoutCause::OwnWork),
        "blocked clmatrix itself took too long*",
    );
    assert_verdict(
        failed_call(Phase::Read, CL_OUT_OF_RESOURCES).with_kernel_log(GPU_HANG),
        "hang the system reset*",
    );
    assert_verdict(
        wrong_values().with_kernel_log("NVRM: Xid (PCI:0000:01:00): 31, MMU"),
        "fail printed*",
    );
    assert_verdict(finished().with_kernel_log(GPU_HANG), "pass");
    assert_verdict(stopped(Stop::NoBinary).with_kernel_log(GPU_HANG), "skip*");
}

#[test]
fn an_error_passes_only_where_and_as_the_case_expects_it() {
    let in_launch = "expect = { errors = ['CL_INVALID_VALUE'], phase = 'launch' }";

    assert_verdict(finished(), "pass");
    assert_verdict(
        finished().with_transcript(|transcript| transcript.stdout_mismatch = Some(misprint())),
        "fail printed \"b\", expected*",
    );
    assert_verdict(
        failed_call(Phase::Launch, CL_INVALID_VALUE).with_header(in_launch),
        "pass",
    );
    assert_verdict(
        failed_call(Phase::Read, CL_INVALID_VALUE).with_header(in_launch),
        "fail expected CL_INVALID_V*",
    );
    assert_verdict(
        finished().with_header(in_launch),
        "fail expected CL_INVALID_VALUE in the launch phase, but t*",
    );
    assert_verdict(finished().with_header("build.expect = 'either'"), "pass");
    assert_verdict(
        failed_call(Phase::Read, CL_INVALID_VALUE).with_header("build.expect = 'either'"),
        "fail clCall*",
    );
    assert_verdict(
        failed_call(Phase::Setup, CL_INVALID_VALUE).with_header("expect = {}"),
        "blocked clCall returned*",
    );
    assert_verdict(
        failed_call(Phase::Launch, CallError::FUNCTION_MISSING).with_header("expect = {}"),
        "blocked this system's*",
    );
    assert_verdict(
        wrong_values().with_header("build.option_sets = ['-w']"),
        "fail with -w: printed*",
    );
    assert_verdict(
        wrong_values().with_header("build.option_sets = ['']"),
        "fail printed*",
    );
    assert_verdict(
        wrong_values().with_header("build.options = '-w'"),
        "fail printed*",
    );
    assert_verdict(
        during(Phase::Build, Ending::Answered),
        "blocked the worker gave no report",
    );
    assert_verdict(
        during(Phase::Setup, Ending::NotSent("full".into())),
        "blocked cannot prepare*",
    );
}

#[test]
fn an_error_that_the_case_may_have_caused_is_blocked() {
    let launching = |purpose, code| failed_call_for(Phase::Launch, purpose, code);
    let creating = |name: &str| {
        launching(
            CallPurpose::CreateKernel {
                kernel: name.into(),
            },
            CL_INVALID_KERNEL_NAME,
        )
    };
    let enqueueing = |required_group_size, code| {
        launching(
            CallPurpose::Enqueue {
                step_index: 0,
                required_group_size,
            },
            code,
        )
    };
    let group_size = |required| enqueueing(required, CL_INVALID_WORK_GROUP_SIZE);
    let uneven =
        "build.options = '-cl-std=CL2.0'\nlaunch = [{ kernel = 'k', global = [3], local = [2] }]";

    assert_verdict(
        creating("other"),
        "blocked clCall returned CL_INVALID_KERNEL_NAME: the source may*",
    );
    assert_verdict(creating("k"), "fail*");
    assert_verdict(
        launching(
            CallPurpose::SetArgument {
                kernel: "k".into(),
                index: 0,
            },
            CL_INVALID_ARG_SIZE,
        ),
        "blocked*",
    );
    assert_verdict(
        launching(CallPurpose::CreateMemory, CL_INVALID_IMAGE_SIZE),
        "blocked*",
    );
    assert_verdict(enqueueing(None, CL_INVALID_KERNEL_ARGS), "blocked*");
    assert_verdict(
        group_size(Some([4, 1, 1])),
        "blocked clCall returned CL_INVALID_WORK_GROUP_SIZE: `local` is*",
    );
    assert_verdict(group_size(Some([2, 1, 1])), "fail*");
    assert_verdict(group_size(None), "fail*");
    assert_verdict(group_size(None).with_case(uneven, KERNEL), "blocked*");
}

#[test]
fn a_refused_build_is_read_for_options_headers_and_features() {
    let vendor_option = "build.options = '-w -O9'";
    let not_found = "a.cl:1:1: error: 'a.h' file not found";
    let given_header =
        |name: &str| format!("build = {{ via = 'link', headers = {{ '{name}' = 'int a;' }} }}");
    let including = "#include <a.h>";
    let linking = "build = { via = 'link', link_options = '-O9' }";

    assert_verdict(
        refused_build("a.cl:1:1: error: no"),
        "fail clCall returned CL_BUILD_PROGRAM_FAILURE: no",
    );
    assert_verdict(
        refused_build("unknown argument: '-O9'").with_header(vendor_option),
        "blocked*",
    );
    assert_verdict(
        refused_build("built with -O9\nunknown type").with_header(vendor_option),
        "fail*",
    );
    assert_verdict(
        refused_build("Couldn't create Clang invocation").with_header(vendor_option),
        "blocked*",
    );
    assert_verdict(
        failed_call(Phase::Build, CL_INVALID_BUILD_OPTIONS).with_header(vendor_option),
        "blocked*",
    );
    assert_verdict(
        failed_call(Phase::Link, CL_INVALID_LINKER_OPTIONS).with_header(linking),
        "blocked*",
    );
    assert_verdict(
        failed_call(Phase::Launch, CL_INVALID_BUILD_OPTIONS).with_header(vendor_option),
        "fail*",
    );
    assert_verdict(
        failed_call(Phase::Build, CL_INVALID_BUILD_OPTIONS).with_header("build.options = '-w'"),
        "fail*",
    );
    assert_verdict(
        refused_build(not_found),
        "blocked the compiler does not find `a.h`*",
    );
    assert_verdict(
        refused_build(not_found).with_header("build.expect = 'error'"),
        "pass",
    );
    assert_verdict(
        refused_build(not_found).with_case(&given_header("a.h"), including),
        "fail*",
    );
    assert_verdict(
        refused_build(not_found).with_case(&given_header("b.h"), including),
        "blocked*",
    );
    assert_verdict(
        refused_build(not_found).with_case(&given_header("b.h"), KERNEL),
        "fail*",
    );
    assert_verdict(
        refused_build("a.cl:1:1: error: unknown type name 'double4'"),
        "skip needs cl_khr_fp64",
    );
}

#[test]
fn what_the_worker_declines_to_do_is_no_failure() {
    let format = Stop::NoImageFormat {
        order: ChannelOrder::R,
        channel: ChannelType::Float,
    };

    assert_verdict(
        stopped(Stop::GroupTooLarge {
            needed: 2,
            allowed: 1,
        }),
        "skip needs work-groups of 2*",
    );
    assert_verdict(
        stopped(Stop::TooMuchLocalMemory {
            needed: 2,
            available: 1,
        }),
        "skip needs 2 bytes*",
    );
    assert_verdict(stopped(format), "skip needs images of CL_R and CL_FLOAT");
    assert_verdict(
        stopped(Stop::WrongArgumentCount {
            kernel: "k".into(),
            expected: 1,
            given: 0,
        }),
        "blocked*",
    );
    assert_verdict(stopped(Stop::BinaryTooLarge(1 << 30)), "blocked*");
    assert_verdict(stopped(Stop::NoDevice("gone".into())), "blocked gone");
    assert_verdict(stopped(Stop::NoIncludeFolder("gone".into())), "blocked*");
    assert_verdict(stopped(Stop::NulInText("\0".into())), "blocked*");
    assert_verdict(
        stopped(Stop::NoProgram),
        "fail clLinkProgram returned no program",
    );
}

#[test]
fn a_context_is_reused_after_a_lack_but_not_after_a_failure() {
    assert!(Stop::NoBinary.is_missing_capability());
    assert!(!Stop::WrongValues(misprint()).is_missing_capability());
}

#[test]
fn a_verdict_keeps_its_evidence() {
    let outcome = refused_build("log")
        .with_kernel_log("line")
        .with_stderr("err")
        .with_transcript(|transcript| {
            transcript.stdout = Some("out".into());
            transcript.backtrace = Some("trace".into());
            transcript.build_seconds = Some(1.000_000_4);
        })
        .outcome();
    let logs = Vec::from_iter(outcome.logs().map(|(_, text)| text));
    assert_eq!(logs, ["log", "out", "err", "line", "trace"]);
    assert_eq!(
        (outcome.build_seconds, outcome.kernel_seconds),
        (Some(1.0), Some(0.5))
    );
    assert_eq!(outcome.error.as_deref(), Some("CL_BUILD_PROGRAM_FAILURE"));
    assert_eq!(outcome.phase, Some(Phase::Build));

    let expected = refused_build("")
        .with_header("build.expect = 'error'")
        .outcome();
    assert_eq!(
        (expected.phase, expected.error),
        (outcome.phase, outcome.error)
    );
    assert_eq!(
        during(Phase::Build, died("SIGILL"))
            .outcome()
            .signal
            .as_deref(),
        Some("SIGILL")
    );
}
