//! Tests C programs as cases.

use assert_cmd::Command;

use super::summary;
use crate::support::*;

const START: &str = "#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
static void start(void) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}
";

fn write_program(sandbox: &Sandbox, name: &str, header: &str, body: &str) {
    sandbox.write("cases/start.h", format!("#pragma once\n{START}"));
    let includes = "#include \"start.h\"\n#include \"start.h\"";
    let text = format!("/*+++\n{header}\n+++*/\n{includes}\nint main(void) {{ {body} }}\n");
    sandbox.write(&format!("cases/{name}.c"), text);
}

#[test]
fn a_program_is_compiled_run_and_judged() {
    let sandbox = Sandbox::new();
    let programs = [
        ("a", "", "start(); double unused = 0;", "pass: "),
        (
            "b",
            "",
            r#"start(); fputs("no callback\n", stderr); return 1;"#,
            "fail: exit status 1: no callback",
        ),
        (
            "c",
            "requires.extensions = ['cl_none']",
            "",
            "skip: needs cl_none",
        ),
        (
            "d",
            "",
            "nonsense;",
            "blocked: the program does not compile: program.c:6:",
        ),
        (
            "e",
            "",
            "",
            "blocked: the application succeeded without ever calling OpenCL",
        ),
    ];
    for (name, header, body, _) in programs {
        write_program(&sandbox, name, header, body);
    }
    sandbox.write("cases/own-code.c", "int main(void) { return 1; }");

    let mut results = sandbox.run_cases(misbehaving_driver(), &[]);
    results.sort_by_key(|result| result["case"].to_string());
    assert_eq!(results.len(), programs.len());
    for (result, (name, _, _, expected)) in results.iter().zip(programs) {
        assert!(summary(result).starts_with(expected), "{name}: {result}");
    }
}

#[test]
fn a_program_that_is_named_needs_no_header_but_a_compiler() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plain.C",
        format!("\u{feff}{START}int main(void) {{ start(); }}").replace('\n', "\r\n"),
    );
    let run = ["run", "--json", "plain.C", "--icd", misbehaving_driver()];
    assert_eq!(summary(&sandbox.json(&run)[0]), "pass: ");

    let output = sandbox
        .command(&run)
        .env("CC", "no-such-cc")
        .output()
        .unwrap();
    assert_has(
        summary(&json_lines(&output)[0]),
        "blocked: a C program needs a compiler",
    );
}

#[test]
fn a_program_is_its_own_reproducer_and_a_stored_one_is_never_run() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "a", "", "start(); return 5;");
    sandbox.run_cases(misbehaving_driver(), &[]);

    sandbox.write("repro.c", sandbox.stdout(&["repro", "a"]));
    let script = "cc -Werror repro.c -lOpenCL -o repro && ./repro";
    Command::new("sh")
        .args(["-c", script])
        .current_dir(sandbox.path(""))
        .assert()
        .code(5);

    assert_has(
        sandbox.error_message(&["check", "a"]),
        "only `clmatrix run` takes",
    );
}

#[test]
fn a_key_for_kernels_is_refused() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "a", "build.options = '-w'", "");
    assert_has(
        sandbox.error_message(&["cases", "--check", "cases"]),
        "cases/a.c:1: a C program builds, launches and compares by itself",
    );
}

#[test]
fn without_a_compiler_only_a_program_of_the_users_own_closes_the_gate() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "a", "", "start();");
    for (cases, status) in [
        ("host/event-callback-set-after-completion", 0),
        ("cases", 2),
    ] {
        let run = [
            "run",
            cases,
            "--fail-on",
            "failure",
            "--icd",
            misbehaving_driver(),
        ];
        let finished = sandbox
            .command(&run)
            .env("CC", "no-such-cc")
            .assert()
            .code(status);
        assert_has(stderr_text(finished.get_output()), "1 blocked");
    }
}
