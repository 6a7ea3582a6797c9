//! Tests `check`, `reduce` and `workaround`.

use std::{fs, ops::Range, process::Stdio};

use crate::{server::Server, support::*};

/// `ONE` is 1 everywhere but on PoCL, the only driver that defines this macro.
const ONE_EXCEPT_ON_POCL: &str =
    "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define ONE 5\n#else\n#define ONE 1\n#endif\n";

fn check(sandbox: &Sandbox, case: &str) -> String {
    sandbox.stdout(&["check", case, "--icd", POCL, "--icd", RUSTICL])
}

#[test]
fn the_invalid_radix_sort_is_the_kernels_fault_with_its_line() {
    let conclusion = check(&Sandbox::new(), "invalid/radix-sort-local-in-helper");
    assert_has(&conclusion, "Your kernel is invalid");
    assert_has(conclusion.lines().nth(2).unwrap(), "local ");
}

#[test]
fn undefined_behaviour_an_odd_driver_and_a_wrong_expectation_are_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[
        ("outside", "*v += 1;\nv[*v] = 1;"),
        ("odd", &format!("{ONE_EXCEPT_ON_POCL}*v += ONE;")),
        ("wrong", "*v = 9;"),
        ("fine", "*v += 1;"),
    ]);
    let conclusion = check(&sandbox, "cases/outside.cl");
    assert_has(conclusion, "outside.cl:7: Invalid write");

    let conclusion = check(&sandbox, "cases/odd.cl");
    assert_has(conclusion, "This driver is the odd one out: PoCL");

    let conclusion = check(&sandbox, "cases/wrong.cl");
    assert_has(conclusion, "Undecided: it fails on every driver");
    assert_has(check(&sandbox, "cases/fine.cl"), "No fault");
}

/// Returns a case of forty lines, of which only `needle` matters.
fn haystack(needle: &str) -> String {
    let filler = |numbers: Range<u32>| -> String {
        numbers
            .map(|number| format!("    int a{number} = helper({number}) + *v;\n"))
            .collect()
    };
    let before = filler(0..16);
    let after = filler(16..32);
    let body = format!("{before}    for (int i = 0; i < 1; i++) {{\n{needle}\n    }}\n{after}");

    case_text("", &body).replace(
        "kernel void",
        "int helper(int x) {\n    return 3 * x;\n}\nkernel void",
    )
}

/// Reduces `big.cl`, and returns the text of the reduced case.
fn reduce(sandbox: &Sandbox, bad_driver: &str, reference: &str, flags: &[&str]) -> String {
    let mut args = vec!["reduce", "big.cl", "--icd", bad_driver];
    args.extend(["--reference-icd", reference, "--out", "cases/small.cl"]);
    args.extend(flags);
    sandbox.stdout(&args);
    sandbox.read("cases/small.cl")
}

#[test]
fn each_kind_of_failure_is_reduced_to_a_case_that_still_tells_the_drivers_apart() {
    for (word, flags) in [
        ("wrong_from_2", &["--no-oclgrind"][..]),
        ("crash_release", &[]),
        ("hang_build", &["--timeout", "1.5"]),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "big.cl",
            haystack(&format!("int {word} = 1; *v += {word};")),
        );
        let env = ["--env", "MISBEHAVE_VERSION=2"];
        let small = reduce(
            &sandbox,
            misbehaving_driver(),
            OCLGRIND,
            &[flags, &env, &["--no-cvise"]].concat(),
        );
        assert!(
            small.lines().count() < 14 && small.contains(word) && !small.contains("helper"),
            "{small}"
        );
        assert_eq!(sandbox.run_cases(OCLGRIND, &[])[0]["status"], "pass");
        let run_flags = [&env[..], &["--timeout", "1.5"]].concat();
        let results = sandbox.run_cases(misbehaving_driver(), &run_flags);
        assert_ne!(results[0]["status"], "pass");
    }
}

#[test]
fn a_refused_build_keeps_its_error_and_loses_its_launch() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.cl",
        haystack("*v += 1;\n#ifdef POCL_DEVICE_ADDRESS_BITS\n#error only here\n#endif"),
    );
    let small = reduce(&sandbox, POCL, OCLGRIND, &["--no-cvise"]);
    assert!(
        small.contains("#error only here")
            && !small.contains("launch")
            && small.lines().count() < 10,
        "{small}"
    );
}

#[test]
fn the_reducer_leaves_no_variable_unset_in_a_kernel_that_is_only_built() {
    let sandbox = Sandbox::new();
    let body = "int start;\nstart = 1;\n#ifdef POCL_DEVICE_ADDRESS_BITS\n#define STEP 1 +\n#else\n#define STEP 1\n#endif\n*v = start + STEP;";
    sandbox.write("big.cl", case_text("", body));
    let small = reduce(&sandbox, POCL, OCLGRIND, &["--no-cvise"]);
    assert!(
        small.contains("start = 1") || !small.contains("start +"),
        "{small}"
    );
}

#[test]
fn the_reducer_does_not_slide_into_undefined_behaviour_or_an_endless_loop() {
    let sandbox = Sandbox::new();
    let body = "int at = 9;\nat = 0;\nint left = 1;\nwhile (left)\n{\nleft -= 1;\nv[at] += 1; int wrong_from_2;\n}";
    sandbox.write("big.cl", case_text("", body));
    reduce(
        &sandbox,
        misbehaving_driver(),
        OCLGRIND,
        &["--env", "MISBEHAVE_VERSION=2", "--no-cvise"],
    );
    let stdout = sandbox.stdout(&["check", "cases/small.cl", "--icd", POCL]);
    assert_has(stdout, "No fault");
}

#[test]
fn a_case_that_tells_no_drivers_apart_is_not_reduced() {
    let sandbox = Sandbox::new();
    let error_with_body = |body| {
        sandbox.write("big.cl", case_text("", body));
        sandbox.error_message(&[
            "reduce",
            "big.cl",
            "--icd",
            misbehaving_driver(),
            "--reference-icd",
            OCLGRIND,
            "--out",
            "small.cl",
        ])
    };
    assert_has(error_with_body("*v += 1;"), "must fail on the driver");
    assert_has(error_with_body("*v = 9;"), "must pass on the reference");
    assert_has(
        error_with_body("v[9] = 9;"),
        "undefined behaviour at line 6",
    );
}

#[test]
fn ctrl_c_keeps_the_smallest_case_so_far() {
    let sandbox = Sandbox::new();
    sandbox.write("big.cl", haystack("int hang_build = 1; *v += hang_build;"));
    let flags = [
        "reduce",
        "big.cl",
        "--icd",
        misbehaving_driver(),
        "--reference-icd",
        OCLGRIND,
        "--out",
        "cases/small.cl",
        "--timeout",
        "2",
    ];
    let reducer = sandbox
        .std_command(&flags)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("a first cut", || {
        let small = fs::read_to_string(sandbox.path("cases/small.cl"));
        small.is_ok_and(|text| !text.contains("a31"))
    });
    send_signal(reducer.id(), "INT");
    let output = reducer.wait_with_output().unwrap();
    assert_has(stderr_text(&output), "Interrupted");
    assert_eq!(sandbox.run_cases(OCLGRIND, &[])[0]["status"], "pass");
}

#[test]
#[ignore = "downloads drivers"]
fn forty_lines_with_one_bad_printf_come_down_to_under_ten_on_intel() {
    let sandbox = Sandbox::new();
    fs::copy(
        project_file("tests/fixtures/one-bad-printf.cl"),
        sandbox.path("big.cl"),
    )
    .unwrap();
    let small = reduce(
        &sandbox,
        &lab_driver("intel-cpu@2026.2.0"),
        &lab_driver("pocl@7.1"),
        &[],
    );
    assert!(small.lines().count() < 10, "{small}");
    assert_eq!(
        sandbox.run_cases(&lab_driver("intel-cpu@2026.2.0"), &[])[0]["status"],
        "fail"
    );
}

#[test]
#[ignore = "needs C-Vise"]
fn slow_c_vise_takes_over_where_the_reducers_own_passes_end() {
    let sandbox = Sandbox::new();
    // The reducer itself takes no member out of a struct.
    let members: String = (0..48)
        .map(|number| format!("    int member_with_a_long_name_{number};\n"))
        .collect();
    sandbox.write(
        "big.cl",
        format!("struct s {{\n{members}    int crash_release;\n}};\n"),
    );
    let small = reduce(
        &sandbox,
        misbehaving_driver(),
        OCLGRIND,
        &["--budget", "40"],
    );
    assert!(
        small.contains("crash_release") && small.matches("member").count() < 10,
        "{small}"
    );
}

#[test]
fn a_workaround_is_found_stored_shown_and_reported() {
    let sandbox = Sandbox::new();
    let header = "workaround = [{ name = 'the flag', options = '-DSTEP=1' }, { name = 'no help', options = '-DOTHER' }]";
    sandbox.write_case(
        "mine/a",
        header,
        "#ifndef STEP\n#define STEP 2\n#endif\n*v += STEP;",
    );
    sandbox.run_cases(OCLGRIND, &[]);
    let found = sandbox.json(&["workaround", "mine/a", "--icd", OCLGRIND, "--json"]);
    assert_eq!(
        found[0]["workarounds"],
        serde_json::json!([{ "name": "the flag", "options": "-DSTEP=1" }])
    );

    let server = Server::start(&sandbox);
    assert_has(
        server.get("/cases/mine/a").body,
        "passes with <code>-DSTEP=1</code>",
    );
    assert_has(server.get("/runs/1/mine/a").body, "the flag: `-DSTEP=1`");
}

#[test]
fn a_skipped_case_is_tried_under_other_options_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case_text("build.options = '-cl-std=CL3.0'", ""));
    let found = sandbox.json(&[
        "workaround",
        "a.cl",
        "--icd",
        misbehaving_driver(),
        "--json",
    ]);
    assert_eq!(
        sorted_fields(&found, &["/status", "/workarounds/0/options"]),
        ["skip -cl-std=CL1.2"]
    );
}

#[test]
fn check_concludes_nothing_of_a_kernel_whose_header_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", "#include <lost.h>\nkernel void k() {}");
    assert_has(check(&sandbox, "a.cl"), "Undecided: ");
}
