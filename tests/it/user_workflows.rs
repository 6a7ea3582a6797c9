//! A user's day: an own kernel with its mistakes, an upgrade, a report and the vendor's fix.

use std::fs;

use crate::{server::Server, support::*};

/// The stderr of a command that must succeed.
fn said(sandbox: &Sandbox, args: &[&str], env: &[(&str, &str)]) -> String {
    let done = sandbox
        .command(args)
        .envs(env.iter().copied())
        .assert()
        .success();
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

#[test]
#[ignore = "needs scripts/lab"]
fn a_ticket_on_a_real_fault_is_confirmed_by_the_driver_that_fixes_it() {
    let sandbox = Sandbox::new();
    let case = "link/kernel-calls-kernel-with-struct";
    let run = |driver| said(&sandbox, &["run", case, "--icd", &lab_driver(driver)], &[]);
    run("intel-2025.2");
    sandbox.stdout(&["ticket", case, "--ticket", "77", "--promised", "2026.0"]);
    let summary = run("intel-2026.2");
    assert_has(&summary, &format!("fixed (1): {case}"));
    assert_has(
        &summary,
        &format!("{case}: ticket 77: seen fixed in 2026.22.10"),
    );
}

#[test]
fn an_own_kernel_is_followed_from_its_regression_to_its_confirmed_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("my/sort/top.cl", case("", "wrong_from_2"));
    sandbox.cases(&[("other", "wrong_from_2")]);
    // The test driver is right again in a version that does not begin with a number.
    let run = |version, paths: &[&str]| {
        let args = [&["run", "--icd", misbehaving()], paths].concat();
        said(&sandbox, &args, &[("MISBEHAVE_VERSION", version)])
    };
    run("1.0", &["my", "cases"]);
    assert_has(
        run("2.0", &["my", "cases"]),
        "Since 1.0:\n    broke (2): other, sort/top\n",
    );
    assert_has(
        run("1.0", &["my"]),
        "Going back from the newer 2.0:\n    fixed (1): sort/top\n",
    );

    assert!(
        !said(
            &sandbox,
            &["report", "my/sort/top.cl", "--out", "a.zip"],
            &[]
        )
        .contains("warning")
    );
    assert_has(sandbox.stdout(&["repro", "sort/top"]), "wrong_from_2");
    assert_has(
        said(&sandbox, &["ticket", "sort/top", "--promised", "soon"], &[]),
        "no version number",
    );
    sandbox.stdout(&[
        "ticket",
        "my/sort/top.cl",
        "--ticket",
        "77",
        "--promised",
        "3.0",
    ]);
    assert_has(
        run("3.0", &["my"]),
        "sort/top: ticket 77: promised, and still failing in 3.0",
    );
    assert_has(
        run("v4.0", &["my"]),
        "sort/top: ticket 77: seen fixed in 4.0",
    );

    assert_eq!(
        fields(
            &sandbox.json(&["regressions", "--triaged", "--json"]),
            &["/case"]
        ),
        ["sort/top"]
    );
    assert_eq!(
        fields(
            &sandbox.json(&["regressions", "other", "--json"]),
            &["/case"]
        ),
        ["other"]
    );
    let server = Server::start(&sandbox);
    assert_has(
        server.get("/runs/5/sort/top").body,
        "This version fixes a fault",
    );
    for page in [
        "/",
        "/runs/5/sort/top",
        "/regressions?triaged=true",
        "/feed.atom",
    ] {
        assert_has(server.get(page).body, "ticket 77");
    }

    sandbox.write("my/sort/top.cl", case("", "edited"));
    assert_has(
        sandbox.refusal(&["report", "my/sort/top.cl", "--out", "a.zip"]),
        "has not been run as it is now",
    );
    assert_has(
        sandbox.refusal(&["check", "sort/tpo"]),
        "is no file, and no built-in or recorded case",
    );
}

#[test]
fn a_case_that_has_never_passed_is_doubted_wherever_it_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.cases(&[("top", "*v += K;")]);
    let doubt = "driver has been seen to pass this case";
    assert_has(said(&sandbox, &["run", "cases", "--icd", POCL], &[]), doubt);
    assert_has(
        said(&sandbox, &["report", "top", "--out", "a.zip"], &[]),
        doubt,
    );
    let page = Server::start(&sandbox).get("/runs/1/top").body;
    assert_eq!(
        page.matches(doubt).count(),
        2,
        "in the banner and in the report"
    );
    let check = ["check", "top", "--icd", POCL, "--options", "-DK=1"];
    assert_has(sandbox.stdout(&check), "No fault");
}

#[test]
fn rounding_is_not_blamed_on_a_driver_unless_the_case_rules_it_out() {
    let sandbox = Sandbox::new();
    let body = "#ifdef POCL_DEVICE_ADDRESS_BITS\n*v = 2.000002f;\n#else\n*v = 2;\n#endif";
    let check = |header, tolerance| {
        let text = case(header, body).replace("int", "float");
        sandbox.write(
            "a.cl",
            text.replace("expect = [2]", &format!("expect = [2]{tolerance}")),
        );
        sandbox.stdout(&["check", "a.cl", "--icd", POCL, "--icd", RUSTICL])
    };
    assert_has(check("", ""), "Undecided: the wrong values are close");
    assert_has(check("", ", ulp = 2"), "odd one out");
    assert_has(check("spec = 'Exact'", ""), "odd one out");
}

#[test]
fn an_option_that_opencl_does_not_define_blocks_the_case() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/a.cl",
        case("build.options = '-DA=1 -cl-fast-maths'", "*v += A;"),
    );
    for driver in [POCL, RUSTICL] {
        let line = &sandbox.run(driver, &[])[0];
        assert_eq!(line["status"], "blocked", "{line}");
        assert_has(
            line["message"].as_str().unwrap(),
            "does not define the option `-cl-fast-maths`",
        );
    }
    assert_has(
        sandbox.stdout(&["check", "cases/a.cl", "--icd", POCL]),
        "cannot run the case as it is written",
    );
}

#[test]
fn a_workaround_that_is_left_in_the_environment_is_part_of_the_stack() {
    let sandbox = Sandbox::new();
    let mut devices = sandbox.command(&["devices", "--json", "--icd", POCL, "--icd", OCLGRIND]);
    let listed = json_lines(
        devices
            .env("POCL_WORK_GROUP_METHOD", "loops")
            .assert()
            .get_output(),
    );
    assert_eq!(
        fields(&listed, &["/stack/env/POCL_WORK_GROUP_METHOD"]),
        ["-", "loops"]
    );
}

#[test]
fn a_new_case_takes_the_kernels_options_and_group_size() {
    let sandbox = Sandbox::new();
    let kernel = "kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *v) { v[get_global_id(0)] = K; }";
    sandbox.write("k.cl", kernel);
    sandbox.stdout(&["new", "k.cl", "--options", "-DK=12", "--out", "cases/k.cl"]);
    assert_eq!(sandbox.run(POCL, &[])[0]["status"], "pass");
    assert_has(
        said(&sandbox, &["check", "cases/k.cl", "--icd", POCL], &[]),
        "It expects no values",
    );

    sandbox.write("lost.cl", format!("#include \"lost.h\"\n{kernel}"));
    assert_has(
        said(&sandbox, &["new", "lost.cl", "--out", "b.cl"], &[]),
        "there is no file `lost.h`",
    );
    assert_has(fs::read_to_string(sandbox.path("b.cl")).unwrap(), "ulp");
}
