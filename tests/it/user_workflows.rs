//! Follows users through whole tasks: their own kernel with its mistakes, a driver upgrade, a report
//! and the vendor's fix.

use crate::{server::Server, support::*};

#[test]
#[ignore = "downloads drivers"]
fn a_ticket_on_a_real_fault_is_confirmed_by_the_driver_that_fixes_it() {
    let sandbox = Sandbox::new();
    let case = "link/kernel-calls-kernel-with-struct";
    let run = |driver| sandbox.stderr(&["run", case, "--icd", &lab_driver(driver)]);
    run("intel-cpu@2025.2.0");
    sandbox.stdout(&["ticket", case, "--ticket", "77", "--promised", "2026.0"]);
    let summary = run("intel-cpu@2026.2.0");
    assert_has(&summary, &format!("fixed (1): {case}"));
    assert_has(
        &summary,
        &format!("{case}: ticket 77: seen fixed in 2026.22.10"),
    );
}

#[test]
fn an_own_kernel_is_followed_from_its_regression_to_its_confirmed_fix() {
    let sandbox = Sandbox::new();
    sandbox.write("my/sort/top.cl", case_text("", "wrong_from_2"));
    sandbox.write_cases(&[("other", "wrong_from_2")]);
    // The test driver is right again in a version that does not begin with a number.
    let run = |version, paths: &[&str]| {
        let mut command = sandbox.command(&["run", "--icd", misbehaving_driver()]);
        command.args(paths).env("MISBEHAVE_VERSION", version);
        stderr_text(command.assert().success().get_output())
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

    let notes = sandbox.stderr(&["report", "my/sort/top.cl", "--out", "a.zip"]);
    assert!(!notes.contains("warning"));
    assert_has(sandbox.stdout(&["repro", "sort/top"]), "wrong_from_2");

    let stderr = sandbox.stderr(&["ticket", "sort/top", "--promised", "soon"]);
    assert_has(stderr, "`soon` cannot be compared");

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

    let regressions = sandbox.json(&["regressions", "--triaged", "--json"]);
    assert_eq!(sorted_fields(&regressions, &["/case"]), ["sort/top"]);

    let regressions = sandbox.json(&["regressions", "other", "--json"]);
    assert_eq!(sorted_fields(&regressions, &["/case"]), ["other"]);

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

    sandbox.write("my/sort/top.cl", case_text("", "edited"));
    let error = sandbox.error_message(&["report", "my/sort/top.cl", "--out", "a.zip"]);
    assert_has(error, "has not been run as it is now");

    let error = sandbox.error_message(&["check", "sort/tpo"]);
    assert_has(error, "is no file, and no built-in or recorded case");
}

#[test]
fn a_case_that_has_never_passed_gets_a_caveat_wherever_it_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("top", "*v += K;")]);
    let caveat = "driver has been seen to pass this case";
    assert_has(sandbox.stderr(&["run", "cases", "--icd", POCL]), caveat);
    assert_has(sandbox.stderr(&["report", "top", "--out", "a.zip"]), caveat);

    let page = Server::start(&sandbox).get("/runs/1/top").body;
    assert_eq!(
        page.matches(caveat).count(),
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
        let text = case_text(header, body).replace("int", "float");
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
    sandbox.write_case("a", "build.options = '-DA=1 -cl-fast-maths'", "*v += A;");
    for driver in [POCL, RUSTICL] {
        let line = &sandbox.run_cases(driver, &[])[0];
        assert_eq!(line["status"], "blocked", "{line}");
        assert_has(
            line["message"].as_str().unwrap(),
            "does not define the option `-cl-fast-maths`",
        );
    }
    let stdout = sandbox.stdout(&["check", "cases/a.cl", "--icd", POCL]);
    assert_has(stdout, "cannot run the case as it is written");
}

#[test]
fn a_workaround_that_is_left_in_the_environment_is_part_of_the_stack() {
    let sandbox = Sandbox::new();
    let mut devices = sandbox.command(&["devices", "--json", "--icd", POCL, "--icd", OCLGRIND]);
    devices.env("POCL_WORK_GROUP_METHOD", "loops");
    let listed = json_lines(devices.assert().get_output());
    assert_eq!(
        sorted_fields(&listed, &["/stack/env/POCL_WORK_GROUP_METHOD"]),
        ["-", "loops"]
    );
}

#[test]
fn a_new_case_takes_the_kernels_options_and_group_size() {
    let sandbox = Sandbox::new();
    let kernel = "kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *v) { v[get_global_id(0)] = K; }";
    sandbox.write("k.cl", kernel);
    sandbox.stdout(&["new", "k.cl", "--options", "-DK=12", "--out", "cases/k.cl"]);
    assert_eq!(sandbox.run_cases(POCL, &[])[0]["status"], "pass");

    let stderr = sandbox.stderr(&["check", "cases/k.cl", "--icd", POCL]);
    assert_has(stderr, "It expects no values");

    sandbox.write("lost.cl", format!("#include \"lost.h\"\n{kernel}"));
    let stderr = sandbox.stderr(&["new", "lost.cl", "--out", "b.cl"]);
    assert_has(stderr, "there is no file `lost.h`");
    assert_has(sandbox.read("b.cl"), "ulp");
}
