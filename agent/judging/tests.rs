//! A table of invented facts, each with its verdict.

use std::time::Duration;

use opencl_sys::*;

use super::{
    capabilities::tests::{device, plan},
    *,
};
use crate::{
    agent::{
        drivers::Device,
        protocol::{
            Actor,
            stop::{CallError, PassEnd, Stop, Task},
        },
    },
    model::{
        Mismatch, Plan,
        plan::{ChannelOrder, ChannelType},
    },
};

const LAUNCH: &str = "launch = [{ kernel = 'k', global = [4], local = [2] }]";
const KERNEL: &str = "kernel void k() {}";
const GPU_HANG: &str = "NVRM: Xid (PCI:0000:01:00): 8, pid=7";

/// The facts of one attempt, which each row of a table changes a little.
struct Row {
    plan: Plan,
    device: Device,
    ending: Ending,
    heard: Transcript,
    kernel_log: Option<String>,
    among_others: bool,
}

/// The driver is at work in this phase, and the worker has reported no end.
fn during(phase: Phase, ending: Ending) -> Row {
    Row {
        plan: plan(LAUNCH, KERNEL),
        device: device(),
        ending,
        heard: Transcript {
            phase: Some(phase),
            at_work: Actor::Driver,
            ..Transcript::default()
        },
        kernel_log: None,
        among_others: false,
    }
}

fn ended(phase: Phase, stop: Option<Stop>) -> Row {
    let end = PassEnd {
        options: String::new(),
        phase,
        stop,
        kernel_seconds: Some(0.5),
    };
    during(Phase::Release, Ending::Answered).heard(|heard| heard.end = Some(end))
}

fn finished() -> Row {
    ended(Phase::Check, None)
}

fn stopped(stop: Stop) -> Row {
    ended(Phase::Launch, Some(stop))
}

fn error_in(phase: Phase, task: Task, code: i32) -> Row {
    ended(
        phase,
        Some(Stop::Error(CallError {
            call: "clCall".into(),
            code,
            task,
        })),
    )
}

fn error(phase: Phase, code: i32) -> Row {
    error_in(phase, Task::Other, code)
}

fn refused_build(log: &str) -> Row {
    error(Phase::Build, CL_BUILD_PROGRAM_FAILURE).heard(|heard| heard.log = Some(log.into()))
}

fn died(cause: &str) -> Ending {
    Ending::Died(Death {
        cause: cause.into(),
        from_outside: cause == "SIGKILL",
    })
}

fn late() -> Ending {
    Ending::Overran(Overrun::Late {
        limit: Duration::from_millis(2540),
    })
}

fn misprint() -> Mismatch {
    Mismatch::Stdout {
        expected: "a".into(),
        actual: "b".into(),
    }
}

fn wrong_values() -> Row {
    ended(Phase::Check, Some(Stop::WrongValues(misprint())))
}

impl Row {
    fn heard(mut self, change: impl FnOnce(&mut Transcript)) -> Self {
        change(&mut self.heard);
        self
    }

    fn stderr(self, text: &str) -> Self {
        self.heard(|heard| heard.stderr = Some(text.into()))
    }

    fn while_we_worked(self) -> Self {
        self.heard(|heard| heard.at_work = Actor::Clmatrix)
    }

    fn after_a_kernel(self) -> Self {
        self.heard(|heard| heard.driver_wrote = true)
    }

    fn short_of_memory(self) -> Self {
        self.heard(|heard| heard.memory_short = true)
    }

    fn then(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    fn logged(self, line: &str) -> Self {
        Self {
            kernel_log: Some(line.into()),
            ..self
        }
    }

    fn of_source(mut self, header: &str, source: &str) -> Self {
        self.plan = plan(header, source);
        if let Some(end) = &mut self.heard.end {
            end.options = self.plan.build.passes().remove(0);
        }
        self
    }

    fn of_case(self, header: &str) -> Self {
        self.of_source(&format!("{header}\n{LAUNCH}"), KERNEL)
    }

    fn outcome(self) -> Outcome {
        let Self {
            plan,
            device,
            ending,
            heard,
            kernel_log,
            among_others,
        } = self;
        let attempted = Attempted {
            plan: &plan,
            device: &device,
            ending,
            heard,
            kernel_log,
            among_others,
        };
        verdict(Facts::Attempted(attempted.into()))
    }
}

/// `*` at the end of what is expected stands for any rest.
#[track_caller]
fn assert_reads(outcome: &Outcome, expected: &str) {
    let found = format!(
        "{} {}",
        outcome.status,
        outcome.message.as_deref().unwrap_or_default()
    );
    match expected.strip_suffix('*') {
        Some(start) => assert!(found.starts_with(start), "`{found}` is not `{expected}`"),
        None => assert_eq!(found.trim(), expected),
    }
}

#[track_caller]
fn assert_table<const N: usize>(rows: [(Row, &str); N]) {
    for (row, expected) in rows {
        assert_reads(&row.outcome(), expected);
    }
}

#[test]
fn a_crash_is_the_drivers_if_it_was_at_work_or_had_written_to_memory() {
    let crash = |phase| during(phase, died("SIGSEGV"));
    let damage = "crash SIGSEGV after the kernel had ended, which points to damaged memory";
    assert_table([
        (crash(Phase::Build), "crash SIGSEGV during the build"),
        (
            crash(Phase::Launch).after_a_kernel(),
            "crash SIGSEGV during the launch",
        ),
        (
            crash(Phase::Launch).while_we_worked(),
            "blocked SIGSEGV while clmatrix, not the*",
        ),
        (
            crash(Phase::Check).while_we_worked().after_a_kernel(),
            damage,
        ),
        (crash(Phase::Check).after_a_kernel(), damage),
        (
            crash(Phase::Check).heard(|it| it.panic = Some("x".into())),
            "blocked a fault of clm*",
        ),
        (
            during(Phase::Build, died("SIGKILL")),
            "blocked SIGKILL from outside*",
        ),
        (
            finished().then(died("SIGSEGV")),
            "crash SIGSEGV during the release",
        ),
        (wrong_values().then(died("SIGSEGV")), "fail printed*"),
    ]);
}

#[test]
fn aborts_are_told_apart_by_the_drivers_last_words() {
    let abort = |text| during(Phase::Build, died("SIGABRT")).stderr(text);
    assert_table([
        (
            abort("x: /src/a.h:1: f(): Assertion `n' failed.\n"),
            "crash SIGABRT during the build: Assertion `n' failed",
        ),
        (
            abort("LLVM ERROR: Cannot select: t7: v8i32 = rotl t3, t4\n"),
            "crash SIGABRT during the build: LLVM ERROR: Cannot select: rotl",
        ),
        (
            abort("Please report this.\n"),
            "crash SIGABRT during the build",
        ),
    ]);
}

#[test]
fn a_shortage_is_never_the_drivers_fault() {
    let abort = || during(Phase::Check, died("SIGABRT")).after_a_kernel();
    let machine = "blocked the machine, not the driver, failed*";
    assert_table([
        (
            abort().stderr("memory allocation of 200000000 bytes failed"),
            machine,
        ),
        (abort().stderr("LLVM ERROR: out of memory"), machine),
        (abort().stderr("  what():  std::bad_alloc"), machine),
        (refused_build("No space left on device"), machine),
        (
            refused_build("Too many open files").of_case("build.expect = 'error'"),
            machine,
        ),
        (
            abort().short_of_memory(),
            "blocked memory was short: SIGABRT*",
        ),
        (
            during(Phase::Build, late()).short_of_memory(),
            "blocked memory was short*",
        ),
        (
            refused_build("").short_of_memory(),
            "blocked memory was short*",
        ),
        (
            refused_build("a.cl:1:1: error: no").short_of_memory(),
            "fail*",
        ),
        (
            error(Phase::Read, CL_OUT_OF_HOST_MEMORY),
            "blocked clCall returned CL_OUT_OF_HOST*",
        ),
        (
            error(Phase::Read, CL_MEM_OBJECT_ALLOCATION_FAILURE),
            "blocked*",
        ),
        (
            error_in(Phase::Launch, Task::CreateMemory, CL_OUT_OF_RESOURCES),
            "blocked*",
        ),
        (
            error(Phase::Launch, CL_OUT_OF_RESOURCES),
            "fail clCall returned CL_OUT_OF_RESOURCES",
        ),
        (finished().stderr("Cannot allocate memory"), "pass"),
    ]);
}

#[test]
fn only_a_driver_that_had_its_time_and_the_machine_hangs() {
    let overran = |overrun| during(Phase::Check, Ending::Overran(overrun));
    let crowded = Row {
        among_others: true,
        ..during(Phase::Launch, late())
    };
    assert_table([
        (
            during(Phase::Launch, late()),
            "hang the launch had not ended after 2.5 s",
        ),
        (
            crowded,
            "blocked the launch had not ended after 2.5 s, while other cases ran beside it",
        ),
        (
            overran(Overrun::Starved),
            "blocked the machine is too busy*",
        ),
        (
            overran(Overrun::OwnWork),
            "blocked clmatrix itself took too long*",
        ),
        (
            error(Phase::Read, CL_OUT_OF_RESOURCES).logged(GPU_HANG),
            "hang the system reset*",
        ),
        (
            wrong_values().logged("NVRM: Xid (PCI:0000:01:00): 31, MMU"),
            "fail printed*",
        ),
        (finished().logged(GPU_HANG), "pass"),
        (stopped(Stop::NoBinary).logged(GPU_HANG), "skip*"),
    ]);
}

#[test]
fn an_error_passes_only_where_and_as_the_case_expects_it() {
    let in_launch = "expect = { errors = ['CL_INVALID_VALUE'], phase = 'launch' }";
    assert_table([
        (finished(), "pass"),
        (
            finished().heard(|it| it.misprint = Some(misprint())),
            "fail printed \"b\", expected*",
        ),
        (
            error(Phase::Launch, CL_INVALID_VALUE).of_case(in_launch),
            "pass",
        ),
        (
            error(Phase::Read, CL_INVALID_VALUE).of_case(in_launch),
            "fail expected CL_INVALID_V*",
        ),
        (
            finished().of_case(in_launch),
            "fail expected CL_INVALID_VALUE in the launch phase, but t*",
        ),
        (finished().of_case("build.expect = 'either'"), "pass"),
        (
            error(Phase::Read, CL_INVALID_VALUE).of_case("build.expect = 'either'"),
            "fail clCall*",
        ),
        (
            error(Phase::Setup, CL_INVALID_VALUE).of_case("expect = {}"),
            "blocked clCall returned*",
        ),
        (
            error(Phase::Launch, CallError::MISSING).of_case("expect = {}"),
            "blocked this system's*",
        ),
        (
            wrong_values().of_case("build.option_sets = ['-w']"),
            "fail with -w: printed*",
        ),
        (
            wrong_values().of_case("build.option_sets = ['']"),
            "fail printed*",
        ),
        (
            wrong_values().of_case("build.options = '-w'"),
            "fail printed*",
        ),
        (
            during(Phase::Build, Ending::Answered),
            "blocked the worker gave no report",
        ),
        (
            during(Phase::Setup, Ending::Unsent("full".into())),
            "blocked cannot prepare*",
        ),
    ]);
}

#[test]
fn an_error_that_the_case_may_have_caused_is_blocked() {
    let launching = |task, code| error_in(Phase::Launch, task, code);
    let creating = |name: &str| {
        launching(
            Task::CreateKernel {
                kernel: name.into(),
            },
            -46,
        )
    };
    let enqueueing = |required_group, code| {
        launching(
            Task::Enqueue {
                step: 0,
                required_group,
            },
            code,
        )
    };
    let group_size = |required| enqueueing(required, CL_INVALID_WORK_GROUP_SIZE);
    let uneven =
        "build.options = '-cl-std=CL2.0'\nlaunch = [{ kernel = 'k', global = [3], local = [2] }]";
    assert_table([
        (
            creating("other"),
            "blocked clCall returned CL_INVALID_KERNEL_NAME: the source may*",
        ),
        (creating("k"), "fail*"),
        (
            launching(
                Task::SetArgument {
                    kernel: "k".into(),
                    index: 0,
                },
                -51,
            ),
            "blocked*",
        ),
        (
            launching(Task::CreateMemory, CL_INVALID_IMAGE_SIZE),
            "blocked*",
        ),
        (enqueueing(None, CL_INVALID_KERNEL_ARGS), "blocked*"),
        (
            group_size(Some([4, 1, 1])),
            "blocked clCall returned CL_INVALID_WORK_GROUP_SIZE: `local` is*",
        ),
        (group_size(Some([2, 1, 1])), "fail*"),
        (group_size(None), "fail*"),
        (group_size(None).of_source(uneven, KERNEL), "blocked*"),
    ]);
}

#[test]
fn a_refused_build_is_read_for_options_headers_and_features() {
    let vendors = "build.options = '-w -O9'";
    let lost = "a.cl:1:1: error: 'a.h' file not found";
    let handed =
        |name: &str| format!("build = {{ via = 'link', headers = {{ '{name}' = 'int a;' }} }}");
    let including = "#include <a.h>";
    let linking = "build = { via = 'link', link_options = '-O9' }";
    assert_table([
        (
            refused_build("a.cl:1:1: error: no"),
            "fail clCall returned CL_BUILD_PROGRAM_FAILURE: no",
        ),
        (
            refused_build("unknown argument: '-O9'").of_case(vendors),
            "blocked*",
        ),
        (
            refused_build("built with -O9\nunknown type").of_case(vendors),
            "fail*",
        ),
        (
            refused_build("Couldn't create Clang invocation").of_case(vendors),
            "blocked*",
        ),
        (
            error(Phase::Build, CL_INVALID_BUILD_OPTIONS).of_case(vendors),
            "blocked*",
        ),
        (
            error(Phase::Link, CL_INVALID_LINKER_OPTIONS).of_case(linking),
            "blocked*",
        ),
        (
            error(Phase::Launch, CL_INVALID_BUILD_OPTIONS).of_case(vendors),
            "fail*",
        ),
        (
            error(Phase::Build, CL_INVALID_BUILD_OPTIONS).of_case("build.options = '-w'"),
            "fail*",
        ),
        (
            refused_build(lost),
            "blocked the compiler does not find `a.h`*",
        ),
        (
            refused_build(lost).of_case("build.expect = 'error'"),
            "pass",
        ),
        (
            refused_build(lost).of_source(&handed("a.h"), including),
            "fail*",
        ),
        (
            refused_build(lost).of_source(&handed("b.h"), including),
            "blocked*",
        ),
        (
            refused_build(lost).of_source(&handed("b.h"), KERNEL),
            "fail*",
        ),
        (
            refused_build("a.cl:1:1: error: unknown type name 'double4'"),
            "skip needs cl_khr_fp64",
        ),
    ]);
}

#[test]
fn what_the_worker_declines_to_do_is_no_failure() {
    let format = Stop::NoImageFormat {
        order: ChannelOrder::R,
        channel: ChannelType::Float,
    };
    assert_table([
        (
            stopped(Stop::GroupTooLarge {
                needs: 2,
                allowed: 1,
            }),
            "skip needs work-groups of 2*",
        ),
        (
            stopped(Stop::TooMuchLocalMemory { needs: 2, has: 1 }),
            "skip needs 2 bytes*",
        ),
        (stopped(format), "skip needs images of CL_R and CL_FLOAT"),
        (
            stopped(Stop::ArgumentCount {
                kernel: "k".into(),
                takes: 1,
                given: 0,
            }),
            "blocked*",
        ),
        (stopped(Stop::BinaryTooLarge(1 << 30)), "blocked*"),
        (stopped(Stop::NoDevice("gone".into())), "blocked gone"),
        (stopped(Stop::NoIncludeFolder("gone".into())), "blocked*"),
        (stopped(Stop::Nul("\0".into())), "blocked*"),
        (
            stopped(Stop::NoProgram),
            "fail clLinkProgram returned no program",
        ),
    ]);
}

#[test]
fn a_context_is_reused_after_a_lack_but_not_after_a_failure() {
    assert!(Stop::NoBinary.is_a_lack());
    assert!(!Stop::WrongValues(misprint()).is_a_lack());
}

#[test]
fn a_verdict_keeps_its_evidence() {
    let outcome = refused_build("log")
        .logged("line")
        .stderr("err")
        .heard(|heard| {
            heard.stdout = Some("out".into());
            heard.backtrace = Some("trace".into());
            heard.build_seconds = Some(1.000_000_4);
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
        .of_case("build.expect = 'error'")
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

#[test]
fn a_lock_up_is_proved_only_of_a_case_that_ran_alone_and_as_written() {
    for (ran_alone, was_retry, was_variant, log, expected) in [
        (true, false, false, None, "blocked suspected lock-up*"),
        (
            true,
            true,
            false,
            None,
            "hang it took the machine down: it did so again*",
        ),
        (
            true,
            false,
            false,
            Some(GPU_HANG),
            "hang it took the machine down: the kernel logged*",
        ),
        (
            false,
            true,
            false,
            Some(GPU_HANG),
            "blocked suspected lock-up*",
        ),
        (
            true,
            true,
            true,
            Some(GPU_HANG),
            "blocked suspected lock-up*",
        ),
    ] {
        let kernel_log = log.map(String::from);
        let witnessed = LockupEvidence {
            ran_alone,
            was_retry,
            was_variant,
            kernel_log,
        };
        let outcome = verdict(Facts::MachineWentDown(witnessed));
        assert_reads(&outcome, expected);
        assert_eq!(outcome.kernel_log.as_deref(), log);
    }
}

#[test]
fn a_case_that_never_reached_the_driver_blames_nobody() {
    let unusable = |worked_before| {
        let trivial = refused_build("log").stderr("err").outcome().into();
        Facts::TrivialKernelFailed {
            trivial,
            worked_before,
        }
    };
    for (facts, expected) in [
        (
            Facts::InvalidCase {
                mistake: "x".into(),
            },
            "blocked a mistake in the case: x",
        ),
        (
            Facts::DeviceLacks {
                reason: "needs x".into(),
            },
            "skip needs x",
        ),
        (Facts::TaggedAsRisky, "skip it can lock a machine*"),
        (Facts::UndefinedOnGpu, "skip undefined behaviour*"),
        (
            Facts::LockedUpBefore(Lockup::Confirmed),
            "blocked not run, since*",
        ),
        (
            Facts::NoWorker { error: "x".into() },
            "blocked cannot start a worker: x",
        ),
        (
            unusable(false),
            "blocked the driver cannot run a trivial kernel (clCall*",
        ),
        (unusable(true), "blocked the driver no longer runs*"),
    ] {
        assert_reads(&verdict(facts), expected);
    }
    let outcome = verdict(unusable(false));
    assert_eq!(
        Vec::from_iter(outcome.logs().map(|(_, text)| text)),
        ["log", "err"]
    );
    assert!(outcome.error.is_some());
}

#[test]
fn a_failure_takes_a_second_attempt_and_so_does_a_block_in_a_reused_worker() {
    let attempt = |status, fresh| Attempt {
        fresh,
        outcome: Outcome::bare(status),
    };
    for (status, fresh, is_first, expected) in [
        (Status::Pass, false, true, true),
        (Status::Skip, false, true, true),
        (Status::Blocked, true, true, true),
        (Status::Blocked, false, true, false),
        (Status::Fail, true, true, false),
        (Status::Hang, true, false, true),
    ] {
        let earlier = if is_first {
            Vec::new()
        } else {
            vec![attempt(Status::Fail, true)]
        };
        assert_eq!(
            settles(&attempt(status, fresh), &earlier),
            expected,
            "{status} {fresh}"
        );
    }
}
