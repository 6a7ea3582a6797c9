//! Tests what real drivers are and are not blamed for.

use crate::support::*;

#[test]
fn each_way_of_failing_has_its_status_phase_and_evidence() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[
        ("right", "*v += 1;"),
        ("wrong", "*v = 7;"),
        ("refused", "*v = missing;"),
        ("wild", "*(global int *)(8L * *v) = 1;"),
    ]);
    sandbox.write_case(
        "endless",
        "timeout = 4",
        "while (*(volatile global int *)v) {}",
    );
    let expected = [
        "endless hang launch",
        "refused fail build",
        "right pass check",
        "wild crash launch",
        "wrong fail check",
    ];
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/phase"]),
        expected
    );

    let [_, refused, right, wild, wrong] = &sandbox.stored_results()[..] else {
        panic!()
    };
    assert_eq!(refused["error"], "CL_BUILD_PROGRAM_FAILURE");
    assert_has(
        refused["log"].as_str().unwrap(),
        ":6:6: use of undeclared identifier 'missing'",
    );
    assert!(right["build_seconds"].as_f64() > Some(0.0) && right["kernel_seconds"].is_number());
    assert_eq!(wild["signal"], "SIGSEGV");
    assert_has(wild["backtrace"].as_str().unwrap(), "_pocl_kernel_k");
    assert_eq!(
        wrong["message"],
        "argument 0 of k: element 0 is 7, expected 2 (1 of 1 wrong)"
    );
    assert_eq!(wrong["attempts"][0]["status"], "fail");
}

#[test]
fn rusticl_and_oclgrind_give_verdicts_too() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[
        ("right", "*v += 1;"),
        ("wrong", "*v = 7;"),
        ("refused", "*v = missing;"),
    ]);
    for driver in [RUSTICL, OCLGRIND] {
        let results = sandbox.run_cases(driver, &[]);
        assert_eq!(
            sorted_fields(&results, &["/case", "/status"]),
            ["refused fail", "right pass", "wrong fail"]
        );
    }
}

#[test]
fn a_mistake_in_the_case_is_blocked_and_a_lack_is_skipped() {
    let sandbox = Sandbox::new();
    let good = case_text("", "*v += 1;");
    for (id, text) in [
        ("no-kernel", good.replace("void k", "void other")),
        (
            "hidden-kernel",
            good.replace("kernel void", "#ifdef NEVER\nkernel void")
                + "#endif\nkernel void other() {}",
        ),
        ("more-arguments", good.replace("*v)", "*v, int n)")),
        (
            "other-argument",
            good.replace("global int *v", "char c")
                .replace("*v += 1;", ""),
        ),
        (
            "other-group",
            good.replace(
                "void k",
                "__attribute__((reqd_work_group_size(2, 1, 1))) void k",
            )
            .replace("global = [1]", "global = [1], local = [1]"),
        ),
        (
            "lost-header",
            good.replace("kernel void", "#include <lost.h>\nkernel void"),
        ),
        (
            "skip-extension",
            case_text("requires.extensions = ['cl_none']", ""),
        ),
        ("skip-version", case_text("requires.opencl = '9.0'", "")),
        (
            "skip-group",
            good.replace("global = [1]", "global = [1000000], local = [1000000]"),
        ),
    ] {
        sandbox.write(&format!("cases/{id}.cl"), text);
    }
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(results.len(), 9);

    for result in results {
        let device_lacks_something = result["case"].as_str().unwrap().starts_with("skip");
        let expected = if device_lacks_something {
            "skip"
        } else {
            "blocked"
        };
        assert_eq!(result["status"], expected, "{result}");
    }
}

#[test]
fn output_is_compared_launch_by_launch() {
    let sandbox = Sandbox::new();
    let case_expecting = |second: &str| {
        let launch = |number, text| {
            format!(
                "[[launch]]\nkernel = 'k'\nglobal = [1]\nargs = [{{ value = 'int', data = [{number}] }}]\nstdout = \"{text}\"\n"
            )
        };
        format!(
            "/*+++\n{}{}+++*/\nkernel void k(int n) {{ printf(\"n=%d\", n); }}",
            launch(1, "n=1"),
            launch(2, second)
        )
    };
    sandbox.write("cases/right.cl", case_expecting("n=2"));
    sandbox.write("cases/wrong.cl", case_expecting("n=2\\n"));
    let expected = [
        "right pass ",
        r#"wrong fail printed "n=2", expected "n=2\n""#,
    ];
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/message"]),
        expected
    );
}

#[test]
fn every_way_of_building_reaches_the_kernel() {
    let sandbox = Sandbox::new();
    sandbox.write_case("binary", "build.via = 'binary'", "*v += 1;");
    sandbox.write_case(
        "link",
        "build.via = 'link'\nbuild.units = ['int one(void) { return 1; }']",
        "int one(void); *v += one();",
    );
    sandbox.write_case("include", "", "#include \"parts/add.h\"");
    sandbox.write("cases/parts/add.h", "*v += 1;");
    sandbox.write(
        "cases/must-be-refused.cl",
        "/*+++\nbuild.expect = 'error'\n+++*/\nkernel void k() { no; }",
    );
    sandbox.write("cases/plain.cl", "kernel void k() {}");
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass"; 5]);
}

#[test]
fn a_driver_fills_no_cache_that_outlasts_its_worker() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("right", "*v += 1;")]);
    let home = sandbox.write("home/.keep", "").with_file_name("");
    let mut run = sandbox.run_command(POCL, &[]);
    run.env("HOME", &home)
        .env("TMPDIR", &home)
        .env("POCL_CACHE_DIR", &home)
        .env("POCL_KERNEL_CACHE", "1");
    let results = json_lines(&run.output().unwrap());
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass"]);
    assert_eq!(std::fs::read_dir(home).unwrap().count(), 1);
}

#[test]
fn a_driver_that_compiles_nothing_is_one_broken_set_up() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "*v += 1;"), ("b", "*v = 7;")]);
    let results = sandbox.run_cases(POCL, &["--env", "POCL_EXTRA_BUILD_FLAGS=-Dnumber=0"]);
    assert_eq!(
        sorted_fields(&results, &["/status", "/phase"]),
        ["blocked setup"; 2]
    );
    assert_has(
        results[0]["message"].as_str().unwrap(),
        "cannot run a trivial kernel",
    );
}

#[test]
#[ignore = "downloads drivers"]
fn real_versions_show_their_regression_and_fix_in_either_order() {
    let only = [
        "--only",
        "*/barrier-reverse-in-local-memory",
        "--only",
        "*/barrier-after-exhaustive-switch",
    ];
    for order in [["pocl@6.0", "pocl@7.1"], ["pocl@7.1", "pocl@6.0"]] {
        let sandbox = Sandbox::new();
        for driver in order {
            sandbox.stdout(&[&["run", "--icd", &lab_driver(driver)], &only[..]].concat());
        }
        let faults = sandbox.json(&["regressions", "--all", "--json"]);
        assert_eq!(
            sorted_fields(
                &faults,
                &["/last_good/driver", "/first_bad/driver", "/fixed_in/driver"]
            ),
            ["- 6.0 7.1", "6.0 7.1 -"]
        );
    }
}

#[test]
fn oclgrind_reports_each_race_however_many_it_has_reported_before() {
    let sandbox = Sandbox::new();
    let launch = "[[launch]]\nkernel = 'k'\nglobal = [8]\nargs = [{ buffer = 'int', len = 1 }]";
    let race = "kernel void k(global int *out) { *out = get_global_id(0); }";
    for id in ["first", "second", "third"] {
        sandbox.write(
            &format!("cases/{id}.cl"),
            format!("/*+++\n{launch}\n+++*/\n{race}"),
        );
    }

    let flags = [
        "--jobs",
        "1",
        "--env",
        "OCLGRIND_DATA_RACES=1",
        "--env",
        "OCLGRIND_MAX_ERRORS=2",
    ];
    sandbox.run_cases(OCLGRIND, &flags);

    let results = sandbox.stored_results();
    assert_eq!(results.len(), 3);
    for result in results {
        assert_has(result["stderr"].as_str().unwrap_or_default(), "data race");
    }
}
