//! `check`, `reduce` and `workaround`.

use std::{fs, process::Stdio};

use crate::support::*;

/// Right everywhere but on PoCL, which has this macro.
const ODD: &str = "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define ONE 5\n#else\n#define ONE 1\n#endif\n";

fn check(sandbox: &Sandbox, case: &str) -> String {
    sandbox.stdout(&["check", case, "--icd", POCL, "--icd", RUSTICL])
}

#[test]
fn the_invalid_radix_sort_is_the_kernels_fault_with_its_line() {
    let said = check(&Sandbox::new(), "invalid/radix-sort-local-in-helper");
    assert_has(&said, "Your kernel is invalid");
    assert_has(said.lines().nth(2).unwrap(), "local ");
}

#[test]
fn undefined_behaviour_an_odd_driver_and_a_wrong_expectation_are_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[
        ("outside", "*v += 1;\nv[*v] = 1;"),
        ("odd", &format!("{ODD}*v += ONE;")),
        ("wrong", "*v = 9;"),
        ("fine", "*v += 1;"),
    ]);
    assert_has(
        check(&sandbox, "cases/outside.cl"),
        "outside.cl:7: Invalid write",
    );
    assert_has(
        check(&sandbox, "cases/odd.cl"),
        "This driver is the odd one out: PoCL",
    );
    assert_has(
        check(&sandbox, "cases/wrong.cl"),
        "Undecided: it fails on every driver",
    );
    assert_has(check(&sandbox, "cases/fine.cl"), "No fault");
}

/// Among forty lines, the one that is given.
fn haystack(needle: &str) -> String {
    let hay = |range: std::ops::Range<u32>| {
        range
            .map(|it| format!("    int a{it} = helper({it}) + *v;\n"))
            .collect::<String>()
    };
    let body = format!(
        "{}    for (int i = 0; i < 1; i++) {{\n{needle}\n    }}\n{}",
        hay(0..16),
        hay(16..32)
    );
    case("", &body).replace(
        "kernel void",
        "int helper(int x) {\n    return 3 * x;\n}\nkernel void",
    )
}

fn reduce(sandbox: &Sandbox, bad: &str, reference: &str, flags: &[&str]) -> String {
    sandbox.stdout(
        &[
            &[
                "reduce",
                "big.cl",
                "--icd",
                bad,
                "--reference-icd",
                reference,
                "--out",
                "cases/small.cl",
            ],
            flags,
        ]
        .concat(),
    );
    fs::read_to_string(sandbox.path("cases/small.cl")).unwrap()
}

#[test]
fn each_kind_of_failure_is_reduced_to_a_case_that_still_tells_the_drivers_apart() {
    for (word, flags) in [
        ("wrong_from_2", &[][..]),
        ("crash_release", &["--no-oclgrind"]),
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
            misbehaving(),
            OCLGRIND,
            &[flags, &env, &["--no-cvise"]].concat(),
        );
        assert!(
            small.lines().count() < 14 && small.contains(word) && !small.contains("helper"),
            "{small}"
        );
        assert_eq!(sandbox.run(OCLGRIND, &[])[0]["status"], "pass");
        assert_ne!(
            sandbox.run(misbehaving(), &[&env[..], &["--timeout", "1.5"]].concat())[0]["status"],
            "pass"
        );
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
    sandbox.write("big.cl", case("", body));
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
    sandbox.write("big.cl", case("", body));
    reduce(
        &sandbox,
        misbehaving(),
        OCLGRIND,
        &["--env", "MISBEHAVE_VERSION=2", "--no-cvise"],
    );
    assert_has(
        sandbox.stdout(&["check", "cases/small.cl", "--icd", POCL]),
        "No fault",
    );
}

#[test]
fn a_case_that_tells_no_drivers_apart_is_not_reduced() {
    let sandbox = Sandbox::new();
    let refusal = |body| {
        sandbox.write("big.cl", case("", body));
        sandbox.refusal(&[
            "reduce",
            "big.cl",
            "--icd",
            misbehaving(),
            "--reference-icd",
            OCLGRIND,
            "--out",
            "small.cl",
        ])
    };
    assert_has(refusal("*v += 1;"), "must fail on the driver");
    assert_has(refusal("*v = 9;"), "must pass on the reference");
    assert_has(refusal("v[9] = 9;"), "undefined behaviour at line 6");
}

#[test]
fn ctrl_c_keeps_the_smallest_case_so_far() {
    let sandbox = Sandbox::new();
    sandbox.write("big.cl", haystack("int hang_build = 1; *v += hang_build;"));
    let flags = [
        "reduce",
        "big.cl",
        "--icd",
        misbehaving(),
        "--reference-icd",
        OCLGRIND,
        "--out",
        "cases/small.cl",
        "--timeout",
        "2",
    ];
    let reducer = sandbox
        .process(&flags)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("a first cut", || {
        fs::read_to_string(sandbox.path("cases/small.cl"))
            .ok()
            .filter(|it| !it.contains("a31"))
    });
    signal(reducer.id(), "INT");
    assert_has(
        String::from_utf8(reducer.wait_with_output().unwrap().stderr).unwrap(),
        "Interrupted",
    );
    assert_eq!(sandbox.run(OCLGRIND, &[])[0]["status"], "pass");
}

#[test]
#[ignore = "needs scripts/lab"]
fn forty_lines_with_one_bad_printf_come_down_to_under_ten_on_intel() {
    let sandbox = Sandbox::new();
    fs::copy(
        project_file("tests/fixtures/one-bad-printf.cl"),
        sandbox.path("big.cl"),
    )
    .unwrap();
    let small = reduce(
        &sandbox,
        &lab_driver("intel-2026.2"),
        &lab_driver("pocl-7.1"),
        &[],
    );
    assert!(small.lines().count() < 10, "{small}");
    assert_eq!(
        sandbox.run(&lab_driver("intel-2026.2"), &[])[0]["status"],
        "fail"
    );
}

#[test]
#[ignore = "needs C-Vise"]
fn c_vise_takes_over_where_whole_statements_cannot_go() {
    let sandbox = Sandbox::new();
    let terms: String = (0..10).map(|_| "    + 0\n").collect();
    sandbox.write(
        "big.cl",
        format!("constant int crash_release = 1\n{terms};\n"),
    );
    let small = reduce(&sandbox, misbehaving(), OCLGRIND, &["--budget", "40"]);
    assert!(
        small.contains("crash_release") && !small.contains("+ 0"),
        "{small}"
    );
}

#[test]
fn a_workaround_is_found_stored_shown_and_reported() {
    let sandbox = Sandbox::new();
    let header = "workaround = [{ name = 'the flag', options = '-DSTEP=1' }, { name = 'no help', options = '-DOTHER' }]";
    sandbox.write(
        "cases/mine/a.cl",
        case(header, "#ifndef STEP\n#define STEP 2\n#endif\n*v += STEP;"),
    );
    sandbox.run(OCLGRIND, &[]);
    let found = sandbox.json(&["workaround", "mine/a", "--icd", OCLGRIND, "--json"]);
    assert_eq!(
        found[0]["workarounds"],
        serde_json::json!([{ "name": "the flag", "options": "-DSTEP=1" }])
    );
    let server = crate::server::Server::start(&sandbox);
    assert_has(
        server.get("/cases/mine/a").body,
        "passes with <code>-DSTEP=1</code>",
    );
    assert_has(server.get("/runs/1/mine/a").body, "the flag: `-DSTEP=1`");
}

#[test]
fn a_skipped_case_is_tried_under_other_options_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case("build.options = '-cl-std=CL3.0'", ""));
    let found = sandbox.json(&["workaround", "a.cl", "--icd", misbehaving(), "--json"]);
    assert_eq!(
        fields(&found, &["/status", "/workarounds/0/options"]),
        ["skip -cl-std=CL1.2"]
    );
}

#[test]
fn check_concludes_nothing_of_a_kernel_whose_header_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", "#include <lost.h>\nkernel void k() {}");
    assert_has(check(&sandbox, "a.cl"), "Undecided: ");
}
