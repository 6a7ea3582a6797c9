//! Headers: how they are found, and that they travel with their case.

use std::{fs, os::unix::fs::symlink};

use crate::support::*;

/// A case that passes if its header defines `N` as 2.
fn including(keys: &str, directive: &str) -> String {
    case(keys, "*v = N;").replace("kernel void", &format!("{directive}\nkernel void"))
}

fn stderr(sandbox: &Sandbox, args: &[&str]) -> String {
    String::from_utf8(
        sandbox
            .command(args)
            .assert()
            .success()
            .get_output()
            .stderr
            .clone(),
    )
    .unwrap()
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
        let text = including(&format!("build.options = '{options}'"), directive);
        sandbox.write(&format!("cases/{id}.cl"), text);
    }
    sandbox.write("far/inc/outer.h", "#include \"../n.h\"");
    sandbox.write("n.h", "#error the working folder's");
    let run_with = |value: u32| {
        for header in ["inc/n.h", "cases/my inc/n.h", "far/n.h"] {
            sandbox.write(header, format!("#define N {value}"));
        }
        sandbox.run(OCLGRIND, &[])
    };
    let wrong = run_with(3);
    let right = run_with(2);
    assert_eq!(fields(&wrong, &["/status", "/phase"]), ["fail check"; 7]);
    assert_eq!(fields(&right, &["/status"]), ["pass"; 7]);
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
        including("build.options = '-I inc'", "#include <n.h>"),
    );
    let said = sandbox.refusal(&["cases", "cases"]);
    assert_has(&said, "a.cl:5: `n.h` is found only from the working folder");
    assert_has(&said, "put `-I ../inc` in its options");
}

#[test]
fn a_macro_that_leads_to_no_header_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("a.cl", including("", "#include CONFIG"));
    assert_has(
        stderr(&sandbox, &["cases", "a.cl"]),
        "a: `#include CONFIG` leads to no file",
    );
}

#[test]
fn options_on_the_command_line_start_from_the_working_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("inc/n.h", "#define N 2");
    sandbox.write("src/a.cl", including("", "#include \"n.h\""));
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
    let new = |out| {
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
    assert_has(
        sandbox.refusal(&new("other/k.cl")),
        "other/m.h differs from the header",
    );
    assert_eq!(fs::read_dir(sandbox.path("other")).unwrap().count(), 1);

    assert_has(stderr(&sandbox, &new("cases/k.cl")), "Copied its headers");
    fs::remove_dir_all(sandbox.path("app")).unwrap();
    assert_eq!(fields(&sandbox.run(OCLGRIND, &[]), &["/status"]), ["pass"]);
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
    assert_eq!(
        fields(&sandbox.json(&["cases", "cases", "--json"]), &["/case"]),
        ["a", "b"]
    );
    let said = stderr(&sandbox, &["cases", "cases"]);
    assert_has(
        &said,
        "Left out cases/part.cl: it shows no kernel, and `a` includes it.",
    );
    assert_has(&said, "Left out cases/.#a.cl: it is hidden.");

    symlink("gone.cl", sandbox.path("cases/c.cl")).unwrap();
    let refusal = sandbox.refusal(&["cases", "cases"]);
    assert_has(
        refusal,
        "cases/c.cl: it is a link to `gone.cl`, which does not exist",
    );
}
