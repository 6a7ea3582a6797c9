//! Scrubs invented runs and sources.

use super::{Scrubber, scrub_run};
use crate::{
    corpus,
    model::{CaseResult, Mismatch, Outcome, Run, Stack, Status},
};

fn run_on(machine: &str, outcome: Outcome) -> Run {
    let stack = Stack {
        os: "Ubuntu 24.04".into(),
        ..Stack::default()
    };
    let mut run = Run::new("1".into(), machine.into(), chrono::Utc::now(), stack);
    run.results
        .push(CaseResult::new("a".into(), "1".into(), outcome));
    run
}

fn scrub_outcome(machine: &str, outcome: Outcome) -> Outcome {
    let mut run = scrub_run(run_on(machine, outcome));
    run.results.remove(0).outcome
}

fn scrub_log(machine: &str, log: &str) -> String {
    let outcome = Outcome {
        log: Some(log.into()),
        ..Outcome::from_status(Status::Fail)
    };
    scrub_outcome(machine, outcome).log.unwrap()
}

#[test]
fn names_and_private_folders_go() {
    for (log, expected) in [
        (
            "/home/tester/.cache/a.cl:3: for Tester",
            "<folder>/a.cl:3: for <user>",
        ),
        (
            "-I '/data/my inc' 2>/data/app (2)/x/log",
            "-I '<folder>' 2><folder>",
        ),
        ("in /home/tester", "in <folder>"),
        (r"C:\Users\Test Person\AppData\x.h(2)", "<folder>/x.h(2)"),
        (
            "/data/me/tool(+0x2) '/scratch/7/out'",
            "<folder>/tool(+0x2) '<folder>'",
        ),
        (
            r#"D:\work\my app\k.cl "d:/work/b" "D:\\work\\c.h""#,
            r#"<folder>/k.cl "<folder>" "<folder>/c.h""#,
        ),
        (
            r"\\nas\share\k.cl //nas/share/inc \\?\D:\work\a.h",
            "<folder>/k.cl <folder> <folder>/a.h",
        ),
        (
            "-I/data/inc -I /data/my inc/a -DA=1",
            "-I<folder> -I <folder> -DA=1",
        ),
        (
            "P=/usr/lib:/srv/a/lib:~/lib file:///srv/a.h",
            "P=/usr/lib:<folder>:<folder> file://<folder>/a.h",
        ),
        ("\x1b[1m/data/a/k.cl:1", "\x1b[1m<folder>/k.cl:1"),
        (
            "/usr/lib/../../home/tester/a.so.1 ../home/tt/a.h",
            "<folder>/a.so.1 ../home/<user>/a.h",
        ),
        (
            "RENDER-07 render-07_gpu0 xrender_07y",
            "<host> <host>_gpu0 x<host>y",
        ),
        (
            "render-07.acme.example, nas.acme.example",
            "<host>, nas.<host>",
        ),
    ] {
        assert_eq!(scrub_log("render-07.acme.example", log), expected);
    }
}

#[test]
fn what_a_vendor_needs_stays() {
    for log in [
        "/usr/lib/x86_64-linux-gnu/libc.so.6(+0x1) /lib64/ld.so /dev/dri/renderD128",
        r"/opt/rocm-6.1/lib/libamdocl64.so C:\Windows\System32\nvopencl64.dll",
        r"C:\Program Files (x86)\Intel\a.dll",
        "https://example.org/a/b and/or lib/a.h ../b/c.h",
        r#"x = a/b/c + (d)/e/f / g; // why "a\\n" 1/2/2026"#,
    ] {
        assert_eq!(scrub_log("render-07.acme.example", log), log);
    }
    assert_eq!(
        scrub_log("atom", "atomic_add on Atom_1"),
        "atomic_add on <host>_1"
    );
    assert_eq!(scrub_log("ubuntu", "Ubuntu clang"), "Ubuntu clang");
    assert_eq!(
        scrub_log("10.0.0.5", "10.0.0.5: 10 of 10005"),
        "<host>: 10 of 10005"
    );
}

#[test]
fn expected_output_that_looks_like_a_path_stays() {
    let mismatch = |actual: &str| {
        let expected = "/a/b/c\nC:\\dir\\x\n".into();
        Outcome::from_mismatch(Mismatch::Stdout {
            expected,
            actual: actual.into(),
        })
    };
    let scrubbed = |actual| scrub_outcome("bench-1", mismatch(actual));

    for garbled in ["/a/b/cc\n", "/a/b/c\nC:\\dir\n"] {
        assert_eq!(scrubbed(garbled), mismatch(garbled));
    }
    assert_eq!(scrubbed("/scratch/7/out\n"), mismatch("<folder>\n"));
}

#[test]
fn the_run_id_and_every_string_of_the_stack_are_covered() {
    let mut run = run_on("render-07", Outcome::from_status(Status::Pass));
    run.id = "nightly-RENDER-07-3".into();
    run.stack.label = Some("render-07_gpu0".into());
    run.stack.kernel = Some("6.1-render07".into());
    run.stack
        .env
        .insert("/data/x/key".into(), "/data/x/value".into());

    let scrubbed = scrub_run(run.clone());
    let json = serde_json::to_string(&scrubbed).unwrap().to_lowercase();
    assert!(
        !json.contains("render") && !json.contains("/data"),
        "{json}"
    );

    run.id = "nightly-RENDER-07-4".into();
    assert_ne!(scrub_run(run).id, scrubbed.id);
}

#[test]
fn a_name_that_the_code_needs_stays_and_is_reported() {
    let text = "/*+++\ntitle = 'By tester'\nbuild.options = '-Dtester=1 -I /home/tester/none'\n+++*/\n\
                // From /data/app/k.cl\nkernel void k(global int *v) { *v = tester; }\n";
    let source = corpus::parse_standalone("a.cl", text.as_bytes())
        .unwrap()
        .source;
    let scrubber = Scrubber::new(&[], &[&source], &[]);
    let scrubbed = scrubber.scrub_source(&source);

    let expected = text
        .replace("By tester", "By user")
        .replace("/home/tester/none", "folder")
        .replace("/data/app", "folder");
    assert_eq!(scrubbed.text, expected.as_str().into());
    assert_eq!(scrubber.files_with_private_names(&scrubbed), ["a.cl"]);
}
