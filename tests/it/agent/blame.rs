//! Tests that no driver is blamed for trouble that comes from clmatrix, the machine or the case.

use std::{
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::*;

/// Runs the sandbox's cases from a shell. `shell` is what precedes the command, such as `exec`.
fn run_from_shell(sandbox: &Sandbox, shell: &str, driver: &str) -> Vec<serde_json::Value> {
    let run = sandbox.run_command(driver, &["--jobs", "1"]);
    let mut wrapped = Command::new("bash");
    wrapped.args(["-c", &format!("{shell} \"$@\""), "bash"]);
    wrapped
        .arg(run.get_program())
        .args(run.get_args())
        .current_dir(sandbox.path(""));
    for (name, value) in run.get_envs() {
        if let Some(value) = value {
            wrapped.env(name, value);
        }
    }
    json_lines(&wrapped.output().unwrap())
}

fn case_with_arguments(header: &str, args: &str, kernel: &str) -> String {
    let launch = format!("launch = [{{ kernel = 'k', global = [1], args = [{args}] }}]");
    format!("/*+++\n{header}\n{launch}\n+++*/\n{kernel}\n")
}

#[test]
fn only_the_first_pixels_of_an_image_may_be_expected() {
    let sandbox = Sandbox::new();
    let kernel = "kernel void k(write_only image2d_t out) { \
                  write_imagef(out, (int2)(0, 0), (float4)(1, 2, 3, 4)); }";
    for (id, last) in [("right", 4), ("wrong", 5)] {
        let image = format!("{{ image = 'float', size = [256, 256], expect = [1, 2, 3, {last}] }}");
        sandbox.write(
            &format!("cases/{id}.cl"),
            case_with_arguments("", &image, kernel),
        );
    }
    let statuses = sorted_fields(&sandbox.run_cases(OCLGRIND, &[]), &["/case", "/status"]);
    assert_eq!(statuses, ["right pass", "wrong fail"]);
}

#[test]
fn a_shortage_of_memory_is_blocked_and_a_wild_write_beside_it_still_shows() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("hoards", "hoard_and_crash"), ("wild", "crash_release")]);
    let large_buffers: String = (0..8)
        .map(|number| format!("buffers.b{number} = {{ type = 'int', len = 60000000 }}\n"))
        .collect();
    sandbox.write_case("large", &large_buffers, "");
    let results = run_from_shell(
        &sandbox,
        "ulimit -v 1500000; MISBEHAVE=roomy exec",
        misbehaving_driver(),
    );
    let expected = ["hoards blocked", "large blocked", "wild crash"];
    assert_eq!(sorted_fields(&results, &["/case", "/status"]), expected);
}

#[test]
fn the_time_that_we_take_to_compare_is_not_the_drivers() {
    let sandbox = Sandbox::new();
    let series = "{ start = 0, step = 2654435761 }";
    let args = format!(
        "{{ buffer = 'uint', len = 3000000, data = {series}, expect = {series}, any_order = true }}"
    );
    let kernel = "kernel void k(global uint *v) { add_nothing }";
    sandbox.write(
        "cases/a.cl",
        case_with_arguments("timeout = 0.5", &args, kernel),
    );
    let results = sandbox.run_cases(misbehaving_driver(), &["--env", "MISBEHAVE=roomy"]);
    assert_eq!(
        sorted_fields(&results, &["/status", "/attempts"]),
        ["pass 1"]
    );
}

/// A process that keeps processor 0 busy until this is dropped.
struct BusyLoop {
    process: Child,
}

impl BusyLoop {
    fn start() -> Self {
        let process = Command::new("taskset")
            .args(["-c", "0", "sh", "-c", "while :; do :; done"])
            .spawn()
            .unwrap();
        Self { process }
    }
}

impl Drop for BusyLoop {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn a_worker_that_gets_no_processor_does_not_hang() {
    let sandbox = Sandbox::new();
    sandbox.write_case("a", "timeout = 1", "lower_priority compute");
    let _busy_loops = [BusyLoop::start(), BusyLoop::start()];
    let results = run_from_shell(&sandbox, "exec taskset -c 0", misbehaving_driver());
    let result = sorted_fields(&results, &["/status", "/attempts"]).remove(0);
    assert!(
        ["pass 1", "blocked 1"].contains(&result.as_str()),
        "{results:?}"
    );
}

#[test]
fn a_driver_that_keeps_itself_from_the_processor_still_hangs() {
    let sandbox = Sandbox::new();
    sandbox.write_case("a", "timeout = 1", "crowd_itself hang_build");
    let results = run_from_shell(&sandbox, "exec taskset -c 0", misbehaving_driver());
    assert_eq!(sorted_fields(&results, &["/status"]), ["hang"]);
}

#[test]
fn a_worker_that_somebody_has_stopped_does_not_hang() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "note_start wait_for_release")]);
    let mut agent = sandbox.run_command(misbehaving_driver(), &["--timeout", "2"]);
    let agent = agent.stdout(Stdio::piped()).spawn().unwrap();
    let worker = wait_for("the build", || {
        let pid = std::fs::read_to_string(sandbox.path("started")).ok()?;
        pid.trim().parse().ok()
    });
    send_signal(worker, "STOP");
    thread::sleep(Duration::from_secs(3));
    sandbox.write("released", "");
    send_signal(worker, "CONT");
    let results = json_lines(&agent.wait_with_output().unwrap());
    assert_eq!(
        sorted_fields(&results, &["/status", "/attempts"]),
        ["pass 1"]
    );
}

#[test]
fn a_hang_among_other_workers_is_no_flake_if_the_case_passes_alone() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "hang_once"), ("b", "hang_build")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--jobs", "2", "--timeout", "1"]);
    let expected = ["a pass 2 false", "b hang 2 false"];
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/attempts", "/flaky"]),
        expected
    );
}

#[test]
fn what_a_driver_must_refuse_or_may_lack_never_reaches_it() {
    let sandbox = Sandbox::new();
    let overlap = "buffers.b = { type = 'int', len = 8 }\n\
                   copy = [{ from = 'b', to = 'b', to_offset = 2, len = 4 }]";
    sandbox.write_case("overlap", overlap, "*v += 1;");
    sandbox.write_case("option", "build.options = '-create-library'", "*v += 1;");
    sandbox.write_cases(&[("double", "double one = *v; *v += one;")]);
    sandbox.write_case(
        "macro",
        "build.options = '-DT=double'",
        "T one = *v; *v += one;",
    );
    sandbox.write_cases(&[("half", "half one = *v; *v += one;")]);
    let results = sandbox.run_cases(RUSTICL, &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/message"]),
        [
            "double skip needs cl_khr_fp64",
            "half skip needs cl_khr_fp16",
            "macro skip needs cl_khr_fp64",
            "option blocked a mistake in the case: \
             `-create-library` is an option of the linker; put it in `link_options`",
            "overlap blocked a mistake in the case: the copy from `b` to `b` overlaps itself",
        ]
    );

    let alone = sandbox
        .command(&["run", "cases/double.cl", "--icd", RUSTICL])
        .output()
        .unwrap();
    assert_has(stderr_text(&alone), "skip    double: needs cl_khr_fp64");
}

#[test]
fn an_argument_of_the_wrong_kind_is_found_behind_a_typedef_too() {
    let sandbox = Sandbox::new();
    let kernel = "typedef long Count;\nkernel void k(global long *out, Count n) { *out = n; }";
    for (id, second) in [("buffer", "buffer = 'long'"), ("value", "value = 'long'")] {
        let args = format!("{{ buffer = 'long', expect = [16] }}, {{ {second}, data = [15] }}");
        sandbox.write(
            &format!("cases/{id}.cl"),
            case_with_arguments("", &args, kernel),
        );
    }
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["buffer blocked", "value fail"]
    );
    assert_has(
        sorted_fields(&results, &["/message"]).concat(),
        "as argument 1, and the case gives a buffer",
    );
}

#[test]
fn a_file_that_is_no_kernel_is_refused_with_what_it_looks_like() {
    let sandbox = Sandbox::new();
    sandbox.write("blur.py", "import numpy as np\nprint(np.zeros(3))\n");
    sandbox.write(
        "host.cpp",
        "#include <stdio.h>\nint main(void) { return 0; }\n",
    );
    sandbox.write(
        "build.log",
        "<kernel>:3:5: error: use of undeclared identifier 'a'\n",
    );
    for (file, kind) in [
        ("blur.py", "Python"),
        ("host.cpp", "C or C++"),
        ("build.log", "log"),
    ] {
        for command in ["run", "check"] {
            let error = sandbox.error_message(&[command, file, "--icd", OCLGRIND]);
            assert_has(&error, "this is no kernel: it looks like a");
            assert_has(error, kind);
        }
    }
}

#[test]
fn a_crash_keeps_what_the_driver_printed_as_it_started_and_as_it_gave_up() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "abort_build")]);
    let results = sandbox.run_cases(misbehaving_driver(), &["--env", "MISBEHAVE=grumble"]);
    assert_eq!(
        results[0]["message"],
        "SIGABRT during the build: LLVM ERROR: no rule"
    );
    assert_eq!(
        sandbox.stored_results()[0]["stderr"],
        "Unknown host CPU\nLLVM ERROR: no rule\n"
    );
}

#[test]
fn a_mistake_in_a_case_shows_without_a_driver_and_gets_no_reproducer() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case_text("build.options = '-cl-std=CL1.0'", ""));
    for command in [&["cases", "--check", "a.cl"][..], &["repro", "a.cl"]] {
        let error = sandbox.error_message(command);
        assert_has(error, "a: `-cl-std=CL1.0` names no language");
    }
}

#[test]
fn a_failure_that_an_earlier_release_recorded_wrongly_gets_a_caveat_in_its_report() {
    for (header, body, caveat) in [
        ("", "double unused;", "a later run skipped the case"),
        (
            "build.options = '-cl-std=CL1.0'",
            "",
            "what a driver has to refuse",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_case("a", header, body);
        sandbox.run_cases(misbehaving_driver(), &[]);
        // The earlier failure is invented.
        let mut earlier = sandbox.exported_runs().remove(0);
        earlier["id"] = "earlier".into();
        earlier["started"] = "2020-01-01T00:00:00Z".into();
        earlier["results"][0]["status"] = "fail".into();
        sandbox.import(&[earlier]);
        let finished = sandbox
            .command(&["report", "a", "--out", "a.zip"])
            .assert()
            .success();
        assert_has(
            String::from_utf8_lossy(&finished.get_output().stderr),
            caveat,
        );
    }
}

#[test]
fn a_function_that_oclgrind_lacks_is_skipped_though_it_builds() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "*v += 1 + sub_group_reduce_max(0);")]);
    sandbox.write_case("b", "build.options = '-cl-std=CL3.0'", "*v += 1;");
    let reasons = sorted_fields(&sandbox.run_cases(OCLGRIND, &[]), &["/message"]);
    assert_eq!(reasons, ["needs OpenCL C 3.0", "needs cl_khr_subgroups"]);
}

#[test]
fn an_integer_for_a_float_is_a_mistake_unless_its_bits_give_the_right_result() {
    let sandbox = Sandbox::new();
    let kernel = "kernel void k(global float *out, float x) { *out = x; }";
    for (id, given) in [("bits", 0x4000_0000), ("number", 2)] {
        let args =
            format!("{{ buffer = 'float', expect = [2] }}, {{ value = 'int', data = [{given}] }}");
        sandbox.write(
            &format!("cases/{id}.cl"),
            case_with_arguments("", &args, kernel),
        );
    }
    let mistake = "a mistake in the case: `k` takes float as argument 1, and the case gives int";
    let results = sorted_fields(&sandbox.run_cases(OCLGRIND, &[]), &["/status", "/message"]);
    assert_eq!(results, [format!("blocked {mistake}"), "pass ".into()]);
}
