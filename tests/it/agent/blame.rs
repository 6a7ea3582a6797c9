//! Trouble that is ours, the machine's or the case's, and must not be recorded against a driver.

use std::{
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::*;

/// `run --json` of the sandbox's cases, started by a shell command that ends in `exec` and its like.
fn run_under(sandbox: &Sandbox, shell: &str, driver: &str) -> Vec<serde_json::Value> {
    let run = sandbox.running(driver, &["--jobs", "1"]);
    let mut wrapped = Command::new("bash");
    wrapped.args(["-c", &format!("{shell} \"$@\""), "bash"]);
    wrapped
        .arg(run.get_program())
        .args(run.get_args())
        .current_dir(sandbox.path(""));
    wrapped.envs(
        run.get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    json_lines(&wrapped.output().unwrap())
}

fn with_arguments(header: &str, args: &str, kernel: &str) -> String {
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
            with_arguments("", &image, kernel),
        );
    }
    let statuses = fields(&sandbox.run(OCLGRIND, &[]), &["/case", "/status"]);
    assert_eq!(statuses, ["right pass", "wrong fail"]);
}

#[test]
fn a_shortage_of_memory_is_blocked_and_a_wild_write_beside_it_still_shows() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("hoards", "hoard_and_crash"), ("wild", "crash_release")]);
    let named = (0..8).map(|it| format!("buffers.b{it} = {{ type = 'int', len = 60000000 }}\n"));
    sandbox.write("cases/large.cl", case(&named.collect::<String>(), ""));
    let results = run_under(
        &sandbox,
        "ulimit -v 1500000; MISBEHAVE=roomy exec",
        misbehaving(),
    );
    let expected = ["hoards blocked", "large blocked", "wild crash"];
    assert_eq!(fields(&results, &["/case", "/status"]), expected);
}

#[test]
fn the_time_that_we_take_to_compare_is_not_the_drivers() {
    let sandbox = Sandbox::new();
    let series = "{ start = 0, step = 2654435761 }";
    let args = format!(
        "{{ buffer = 'uint', len = 3000000, data = {series}, expect = {series}, any_order = true }}"
    );
    let kernel = "kernel void k(global uint *v) { add_nothing }";
    sandbox.write("cases/a.cl", with_arguments("timeout = 0.5", &args, kernel));
    let results = sandbox.run(misbehaving(), &["--env", "MISBEHAVE=roomy"]);
    assert_eq!(fields(&results, &["/status", "/attempts"]), ["pass 1"]);
}

struct Spinner(Child);

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_worker_that_gets_no_processor_does_not_hang() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/a.cl", case("timeout = 1", "lower_priority compute"));
    let spin = || {
        let mut spinner = Command::new("taskset");
        Spinner(
            spinner
                .args(["-c", "0", "sh", "-c", "while :; do :; done"])
                .spawn()
                .unwrap(),
        )
    };
    let _spinners = [spin(), spin()];
    let results = run_under(&sandbox, "exec taskset -c 0", misbehaving());
    let result = fields(&results, &["/status", "/attempts"]).remove(0);
    assert!(
        ["pass 1", "blocked 1"].contains(&result.as_str()),
        "{results:?}"
    );
}

#[test]
fn a_driver_that_keeps_itself_from_the_processor_still_hangs() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/a.cl", case("timeout = 1", "crowd_itself hang_build"));
    let results = run_under(&sandbox, "exec taskset -c 0", misbehaving());
    assert_eq!(fields(&results, &["/status"]), ["hang"]);
}

#[test]
fn a_worker_that_somebody_has_stopped_does_not_hang() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "note_start wait_for_release")]);
    let mut agent = sandbox.running(misbehaving(), &["--timeout", "2"]);
    let agent = agent.stdout(Stdio::piped()).spawn().unwrap();
    let worker = eventually("the build", || {
        std::fs::read_to_string(sandbox.path("started"))
            .ok()?
            .trim()
            .parse()
            .ok()
    });
    signal(worker, "STOP");
    thread::sleep(Duration::from_secs(3));
    sandbox.write("released", "");
    signal(worker, "CONT");
    let results = json_lines(&agent.wait_with_output().unwrap());
    assert_eq!(fields(&results, &["/status", "/attempts"]), ["pass 1"]);
}

#[test]
fn a_hang_among_other_workers_is_no_flake_if_the_case_passes_alone() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "hang_once"), ("b", "hang_build")]);
    let results = sandbox.run(misbehaving(), &["--jobs", "2", "--timeout", "1"]);
    let expected = ["a pass 2 false", "b hang 2 false"];
    assert_eq!(
        fields(&results, &["/case", "/status", "/attempts", "/flaky"]),
        expected
    );
}

#[test]
fn what_a_driver_must_refuse_or_may_lack_never_reaches_it() {
    let sandbox = Sandbox::new();
    let overlap = "buffers.b = { type = 'int', len = 8 }\n\
                   copy = [{ from = 'b', to = 'b', to_offset = 2, len = 4 }]";
    sandbox.write("cases/overlap.cl", case(overlap, "*v += 1;"));
    sandbox.write(
        "cases/option.cl",
        case("build.options = '-create-library'", "*v += 1;"),
    );
    sandbox.cases(&[("double", "double one = *v; *v += one;")]);
    sandbox.write(
        "cases/macro.cl",
        case("build.options = '-DT=double'", "T one = *v; *v += one;"),
    );
    sandbox.cases(&[("half", "half one = *v; *v += one;")]);
    assert_eq!(
        fields(
            &sandbox.run(RUSTICL, &[]),
            &["/case", "/status", "/message"]
        ),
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
    assert_has(
        String::from_utf8(alone.stderr).unwrap(),
        "skip    double: needs cl_khr_fp64",
    );
}

#[test]
fn an_argument_of_the_wrong_kind_is_found_behind_a_typedef_too() {
    let sandbox = Sandbox::new();
    let kernel = "typedef long Count;\nkernel void k(global long *out, Count n) { *out = n; }";
    for (id, second) in [("buffer", "buffer = 'long'"), ("value", "value = 'long'")] {
        let args = format!("{{ buffer = 'long', expect = [16] }}, {{ {second}, data = [15] }}");
        sandbox.write(&format!("cases/{id}.cl"), with_arguments("", &args, kernel));
    }
    let results = sandbox.run(POCL, &[]);
    assert_eq!(
        fields(&results, &["/case", "/status"]),
        ["buffer blocked", "value fail"]
    );
    assert_has(
        fields(&results, &["/message"]).concat(),
        "as argument 1, and the case gives a buffer",
    );
}

#[test]
fn a_file_that_is_no_kernel_is_refused_with_what_it_looks_like() {
    let sandbox = Sandbox::new();
    sandbox.write("blur.py", "import numpy as np\nprint(np.zeros(3))\n");
    sandbox.write(
        "host.c",
        "#include <stdio.h>\nint main(void) { return 0; }\n",
    );
    sandbox.write(
        "build.log",
        "<kernel>:3:5: error: use of undeclared identifier 'a'\n",
    );
    for (file, kind) in [
        ("blur.py", "Python"),
        ("host.c", "C or C++"),
        ("build.log", "log"),
    ] {
        for command in ["run", "check"] {
            let said = sandbox.refusal(&[command, file, "--icd", OCLGRIND]);
            assert_has(&said, "this is no kernel: it looks like a");
            assert_has(said, kind);
        }
    }
}

#[test]
fn a_crash_keeps_what_the_driver_said_as_it_started_and_as_it_gave_up() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "abort_build")]);
    let results = sandbox.run(misbehaving(), &["--env", "MISBEHAVE=grumble"]);
    assert_eq!(
        results[0]["message"],
        "SIGABRT during the build: LLVM ERROR: no rule"
    );
    assert_eq!(
        sandbox.results()[0]["stderr"],
        "Unknown host CPU\nLLVM ERROR: no rule\n"
    );
}

#[test]
fn a_mistake_in_a_case_shows_without_a_driver_and_gets_no_reproducer() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case("build.options = '-cl-std=CL1.0'", ""));
    for command in [&["cases", "--check", "a.cl"][..], &["repro", "a.cl"]] {
        assert_has(
            sandbox.refusal(command),
            "a: `-cl-std=CL1.0` names no language",
        );
    }
}

#[test]
fn a_failure_that_an_earlier_release_recorded_wrongly_is_doubted_in_its_report() {
    for (header, body, doubt) in [
        ("", "double unused;", "a later run skipped the case"),
        (
            "build.options = '-cl-std=CL1.0'",
            "",
            "what a driver has to refuse",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("cases/a.cl", case(header, body));
        sandbox.run(misbehaving(), &[]);
        // The earlier failure is invented.
        let mut earlier = sandbox.exported().remove(0);
        earlier["id"] = "earlier".into();
        earlier["started"] = "2020-01-01T00:00:00Z".into();
        earlier["results"][0]["status"] = "fail".into();
        sandbox.import(&[earlier]);
        let done = sandbox
            .command(&["report", "a", "--out", "a.zip"])
            .assert()
            .success();
        assert_has(String::from_utf8_lossy(&done.get_output().stderr), doubt);
    }
}

#[test]
fn a_function_that_oclgrind_lacks_is_skipped_though_it_builds() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("a", "*v += 1 + sub_group_reduce_max(0);")]);
    sandbox.write(
        "cases/b.cl",
        case("build.options = '-cl-std=CL3.0'", "*v += 1;"),
    );
    let reasons = fields(&sandbox.run(OCLGRIND, &[]), &["/message"]);
    assert_eq!(reasons, ["needs OpenCL C 3.0", "needs cl_khr_subgroups"]);
}

#[test]
fn an_integer_for_a_float_is_a_mistake_unless_its_bits_give_the_right_result() {
    let sandbox = Sandbox::new();
    let kernel = "kernel void k(global float *out, float x) { *out = x; }";
    for (id, given) in [("bits", 0x4000_0000), ("number", 2)] {
        let args =
            format!("{{ buffer = 'float', expect = [2] }}, {{ value = 'int', data = [{given}] }}");
        sandbox.write(&format!("cases/{id}.cl"), with_arguments("", &args, kernel));
    }
    let mistake = "a mistake in the case: `k` takes float as argument 1, and the case gives int";
    let results = fields(&sandbox.run(OCLGRIND, &[]), &["/status", "/message"]);
    assert_eq!(results, [format!("blocked {mistake}"), "pass ".into()]);
}
