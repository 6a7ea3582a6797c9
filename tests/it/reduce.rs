//! Tests what `reduce` does with wrong values, large programs and many launches.

use std::fs;

use crate::support::*;

/// Reduces `big.cl` with Oclgrind as the reference, and returns what the command has said.
fn reduce(sandbox: &Sandbox, bad_driver: &str, flags: &[&str]) -> String {
    let mut args = vec!["reduce", "big.cl", "--icd", bad_driver, "--no-cvise"];
    args.extend(["--reference-icd", OCLGRIND, "--out", "cases/small.cl"]);
    args.extend(flags);
    let output = sandbox.std_command(&args).output().unwrap();
    assert!(output.status.success(), "{}", stderr_text(&output));
    stderr_text(&output)
}

fn status(sandbox: &Sandbox, driver: &str, flags: &[&str]) -> String {
    let results = sandbox.run_cases(driver, flags);
    results[0]["status"].as_str().unwrap().to_owned()
}

const WRONG_DRIVER: &[&str] = &["--env", "MISBEHAVE_VERSION=2"];

#[test]
fn code_that_the_expected_values_depend_on_goes_too() {
    let sandbox = Sandbox::new();
    let body = "int wrong_from_2 = STEP;\nfor (int i = 0; i < 3; i++) wrong_from_2 += TWICE(i);\n\
                *v += wrong_from_2 - 9;";
    let case = case_text("build.options = '-DSTEP=4 -DTWICE(x)=(2*x)'", body);
    sandbox.write("big.cl", case);
    let said = reduce(&sandbox, misbehaving_driver(), WRONG_DRIVER);

    let small = sandbox.read("cases/small.cl");
    for gone in ["for", "options", "expect = [2]"] {
        assert!(!small.contains(gone), "{small}");
    }
    assert!(!said.contains("Read it before"), "{said}");
    assert_eq!(status(&sandbox, OCLGRIND, &[]), "pass");
    assert_eq!(status(&sandbox, misbehaving_driver(), WRONG_DRIVER), "fail");
}

#[test]
fn a_stray_access_is_the_same_fault_once_it_only_gives_wrong_values() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.cl",
        case_text("", "int stray;\nint unmapped;\n*v += 1;"),
    );
    reduce(&sandbox, misbehaving_driver(), &[]);

    let small = sandbox.read("cases/small.cl");
    assert!(!small.contains("unmapped"), "{small}");
    assert_eq!(status(&sandbox, OCLGRIND, &[]), "pass");
    assert_eq!(status(&sandbox, misbehaving_driver(), &[]), "fail");
}

/// A kernel with `victim` is wrong only in a worker that has run one with `poison`.
#[test]
fn a_fault_that_only_a_used_worker_shows_is_not_followed() {
    let sandbox = Sandbox::new();
    let body = "int victim, poison;\n*v += 1;\nint wrong_from_2 = 1000000, more = 1000000;";
    sandbox.write("big.cl", case_text("", body));
    reduce(&sandbox, misbehaving_driver(), WRONG_DRIVER);

    let small = sandbox.read("cases/small.cl");
    assert!(!small.contains("victim"), "{small}");
    assert_eq!(status(&sandbox, misbehaving_driver(), WRONG_DRIVER), "fail");
}

/// An optimiser folds the read away once nothing writes to `tile`, and Oclgrind then sees nothing.
#[test]
fn the_only_write_to_local_memory_stays_while_that_is_read() {
    let sandbox = Sandbox::new();
    let body = "local int tile[2];\ntile[0] = 1;\n*v = RESULT;";
    let case = case_text("", body).replace(
        "kernel void",
        "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define RESULT 50\n#else\n#define RESULT tile[0] + 1\n#endif\nkernel void",
    );
    sandbox.write("big.cl", case);
    reduce(&sandbox, POCL, &[]);

    let small = sandbox.read("cases/small.cl");
    assert_has(&small, "#define RESULT tile[0] + 1");
    assert_has(&small, "tile[0] = ");
}

#[test]
fn a_check_that_was_not_made_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("big.cl", case_text("", "int wrong_from_2; *v += 1;"));
    let flags = [WRONG_DRIVER, &["--no-oclgrind"]].concat();
    assert_has(
        reduce(&sandbox, misbehaving_driver(), &flags),
        "Oclgrind has not run the case",
    );
}

#[test]
fn the_check_for_unset_values_comes_back_once_what_it_objects_to_has_gone() {
    let sandbox = Sandbox::new();
    let body = "int wrong_from_2;\n*v += 1;\nlocal int unset[1], copy[1];\ncopy[0] = unset[0];";
    sandbox.write("big.cl", case_text("", body));
    let said = reduce(&sandbox, misbehaving_driver(), WRONG_DRIVER);
    assert!(!said.contains("Read it before"), "{said}");
}

#[test]
fn a_compiler_abort_in_a_large_program_comes_out_of_its_headers() {
    let sandbox = Sandbox::new();
    let helper =
        |number| format!("int helper{number}(int x) {{\n    return SCALE * x + {number};\n}}\n");
    let kernel = |number| {
        let call = if number == 137 {
            "abort_build(*v)"
        } else {
            "0"
        };
        format!("kernel void k{number}(global int *v) {{\n    *v = helper{number}({call});\n}}\n")
    };
    let helpers: String = (0..300).map(helper).collect();
    let kernels: String = (0..300).map(kernel).collect();
    sandbox.write("inc/helpers.h", format!("#pragma once\n{helpers}"));
    sandbox.write(
        "big.cl",
        format!(
            "/*+++\nbuild.options = '-I inc -DSCALE=3'\n+++*/\n#include \"helpers.h\"\n\
             int abort_build(int x) {{ return x; }}\n{kernels}"
        ),
    );
    reduce(&sandbox, misbehaving_driver(), &[]);

    let small = sandbox.read("cases/small.cl");
    assert!(
        small.lines().count() < 8 && !small.contains("options"),
        "{small}"
    );
    assert!(!fs::exists(sandbox.path("cases/inc/helpers.h")).unwrap());
    assert_eq!(status(&sandbox, misbehaving_driver(), &[]), "crash");
}

#[test]
fn one_of_five_hundred_launches_is_left() {
    let sandbox = Sandbox::new();
    let launch = "[[launch]]\nkernel = 'k'\nglobal = [1]\nargs = [{ buffer = 'int', data = [1], expect = [2] }]\n";
    let source = "kernel void k(global int *v) { int wrong_from_2; *v += 1; }\n";
    sandbox.write(
        "big.cl",
        format!("/*+++\n{}+++*/\n{source}", launch.repeat(500)),
    );
    reduce(&sandbox, misbehaving_driver(), WRONG_DRIVER);
    assert_eq!(sandbox.read("cases/small.cl").matches("launch").count(), 1);
}

#[test]
fn the_budget_also_ends_the_first_run_of_the_case() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.cl",
        case_text("timeout = 3000", "int hang_build; *v += 1;"),
    );
    let mut args = vec![
        "reduce",
        "big.cl",
        "--icd",
        misbehaving_driver(),
        "--budget",
        "2",
    ];
    args.extend(["--reference-icd", OCLGRIND, "--out", "small.cl"]);
    assert_has(sandbox.error_message(&args), "the time was up");
}
