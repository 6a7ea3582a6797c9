//! Tests how headers are found, and that they travel with their case.

use std::{fs, os::unix::fs::symlink};

use crate::support::*;

/// Returns a case that passes if its header defines `N` as 2.
fn case_including(header: &str, directive: &str) -> String {
    case_text(header, "*v = N;").replace("kernel void", &format!("{directive}\nkernel void"))
}

#[test]
fn the_driver_reads_the_hashed_copy_however_a_header_is_found() {
    let sandbox = Sandbox::new();
    let far = sandbox.path("far").display().to_string();
    let macros = "-D XM2S(x)=#x -D M2S(x)=XM2S(x)";
    let ways = [
        (
            "relative",
            "-I ../inc".to_owned(),
            "#include \"n.h\"".to_owned(),
        ),
        (
            "spaced",
            "-I \"my inc\"".to_owned(),
            "#include <n.h>".to_owned(),
        ),
        (
            "climbing",
            "-Iempty".to_owned(),
            "#include \"../my inc/n.h\"".to_owned(),
        ),
        (
            "folder",
            format!("-I{far}/inc"),
            "#include <outer.h>".to_owned(),
        ),
        ("absolute", String::new(), format!("#include \"{far}/n.h\"")),
        (
            "macro",
            format!("{macros} -D P={far}"),
            "#include M2S(P/inc/outer.h)".to_owned(),
        ),
        ("forced", format!("-include {far}/n.h"), String::new()),
    ];
    for (id, options, directive) in &ways {
        let text = case_including(&format!("build.options = '{options}'"), directive);
        sandbox.write(&format!("cases/{id}.cl"), text);
    }
    sandbox.write("far/inc/outer.h", "#include \"../n.h\"");
    sandbox.write("n.h", "#error the working folder's");
    let run_with = |value: u32| {
        for header in ["inc/n.h", "cases/my inc/n.h", "far/n.h"] {
            sandbox.write(header, format!("#define N {value}"));
        }
        sandbox.run_cases(OCLGRIND, &[])
    };
    let wrong = run_with(3);
    let right = run_with(2);
    assert_eq!(
        sorted_fields(&wrong, &["/status", "/phase"]),
        ["fail check"; 7]
    );
    assert_eq!(sorted_fields(&right, &["/status"]), ["pass"; 7]);
    assert!(sandbox.json(&["regressions", "--json"]).is_empty());

    for folder in ["cases", "inc", "far"] {
        fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    for (id, ..) in ways {
        let checked = sandbox.json(&["check", id, "--json", "--icd", OCLGRIND]);
        assert_eq!(checked[0]["trials"][0]["status"], "pass", "{id}");
    }
}

#[test]
fn a_header_that_only_the_working_folder_has_gets_the_option_that_finds_it() {
    let sandbox = Sandbox::new();
    sandbox.write("inc/n.h", "#define N 2");
    sandbox.write(
        "cases/a.cl",
        case_including("build.options = '-I inc'", "#include <n.h>"),
    );
    let error = sandbox.error_message(&["cases", "cases"]);
    assert_has(
        &error,
        "a.cl:5: `n.h` is found only from the working folder",
    );
    assert_has(&error, "put `-I ../inc` in its options");
}

#[test]
fn a_macro_that_leads_to_no_header_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", case_including("", "#include CONFIG"));
    let stderr = sandbox.stderr(&["cases", "a.cl"]);
    assert_has(stderr, "a: `#include CONFIG` leads to no file");
}

#[test]
fn options_on_the_command_line_start_from_the_working_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("inc/n.h", "#define N 2");
    sandbox.write("src/a.cl", case_including("", "#include \"n.h\""));
    let check = [
        "check",
        "src/a.cl",
        "--options",
        "-Iinc",
        "--json",
        "--icd",
        OCLGRIND,
    ];
    assert_eq!(sandbox.json(&check)[0]["trials"][0]["status"], "pass");
}

#[test]
fn a_new_case_takes_its_headers_along_and_overwrites_none() {
    let sandbox = Sandbox::new();
    sandbox.write("app/inc/n.h", "#define N 2");
    sandbox.write("app/src/m.h", "#define M 2");
    let kernel = "#include <n.h>\n#include \"m.h\"\nkernel void k(global int *v) { *v = N + M; }";
    sandbox.write("app/src/k.cl", kernel);
    let new_case_args = |out| {
        [
            "new",
            "app/src/k.cl",
            "--options",
            "-I app/inc",
            "--out",
            out,
        ]
    };

    sandbox.write("other/m.h", "#define M 3");
    let error = sandbox.error_message(&new_case_args("other/k.cl"));
    assert_has(error, "other/m.h differs from the header");
    assert_eq!(fs::read_dir(sandbox.path("other")).unwrap().count(), 1);

    let stderr = sandbox.stderr(&new_case_args("cases/k.cl"));
    assert_has(stderr, "Copied its headers");

    fs::remove_dir_all(sandbox.path("app")).unwrap();
    let results = sandbox.run_cases(OCLGRIND, &[]);
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass"]);
}

#[test]
fn a_folder_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/a.cl",
        "#include \"b.cl\"\n#include \"part.cl\"\nkernel void a() {}",
    );
    sandbox.write("cases/b.cl", "kernel void b() {}");
    sandbox.write(
        "cases/part.cl",
        "#include \"absent.h\"\nint part(void) { return 1; }",
    );
    symlink("tester@host.1234", sandbox.path("cases/.#a.cl")).unwrap();
    let cases = sandbox.json(&["cases", "cases", "--json"]);
    assert_eq!(sorted_fields(&cases, &["/case"]), ["a", "b"]);

    let notes = sandbox.stderr(&["cases", "cases"]);
    assert_has(
        &notes,
        "Left out cases/part.cl: it shows no kernel, and `a` includes it.",
    );
    assert_has(&notes, "Left out cases/.#a.cl: it is hidden.");

    symlink("gone.cl", sandbox.path("cases/c.cl")).unwrap();
    let error = sandbox.error_message(&["cases", "cases"]);
    assert_has(
        error,
        "cases/c.cl: it is a link to `gone.cl`, which does not exist",
    );
}
