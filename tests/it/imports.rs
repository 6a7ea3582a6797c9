//! Tests `import`, also with files that are not what they should be.

use std::{fs, io::Write};

use crate::{sample_runs::*, support::*};

#[test]
fn an_export_imports_as_the_same_and_twice_is_once() {
    let first = Sandbox::new();
    let second = Sandbox::new();
    first.write_cases(&[("wrong", "*v = 7;"), ("refused", "no;")]);
    first.run_cases(OCLGRIND, &[]);
    first.import(&three_versions());
    second.import(&first.exported_runs());
    second.import(&first.exported_runs());
    assert_eq!(second.exported_runs(), first.exported_runs());
}

#[test]
fn a_bad_file_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.import(&[sample_run("r1", 1, "570.1", "a:pass")]);
    let before = sandbox.exported_runs();
    let good = sample_run("r2", 2, "570.1", "a:pass").to_string();

    // Many copies of this small gzip stream unpack to far more than the limit.
    let mut gzip_bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip_bomb.write_all(&[b' '; 1 << 20]).unwrap();
    for (text, cause) in [
        (
            format!("{good}\n{}", &good[..90]).into_bytes(),
            "it is cut off",
        ),
        (
            format!("{good}\n{}", sample_run("r1", 1, "570.1", "a:fail")).into_bytes(),
            "already has a result for a with another status",
        ),
        (
            sample_run("r1", 1, "575.1", "b:pass")
                .to_string()
                .into_bytes(),
            "stored with another stack",
        ),
        (
            sample_run("r3", 1, "575.1", "b:pass b:fail")
                .to_string()
                .into_bytes(),
            "already has a result for b",
        ),
        (
            good.replace("\"format\":1", "\"format\":2").into_bytes(),
            "upgrade clmatrix",
        ),
        (
            good.replace("bench-1", &"x".repeat(2000)).into_bytes(),
            "longer than the limit of 1 KiB",
        ),
        (
            gzip_bomb.finish().unwrap().repeat(4000),
            "larger than the limit of 128 MiB",
        ),
    ] {
        sandbox.write("bad.json", text);
        assert_has(sandbox.error_message(&["import", "bad.json"]), cause);
        assert_eq!(sandbox.exported_runs(), before);
    }
}

#[test]
fn a_file_that_is_not_our_database_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions());
    let whole = fs::read(sandbox.db()).unwrap();
    sandbox.write("cut.db", &whole[..whole.len() / 2]);
    sandbox.write(
        "text.db",
        "not a database, but long enough to be looked at as one".repeat(20),
    );
    rusqlite::Connection::open(sandbox.path("other.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (a)")
        .unwrap();
    rusqlite::Connection::open(sandbox.db())
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    for (file, cause) in [
        ("text.db", "not a database"),
        ("cut.db", "damaged"),
        ("other.db", "another program's"),
        ("clmatrix.db", "newer release"),
    ] {
        let before = fs::read(sandbox.path(file)).unwrap();
        let error = sandbox.error_message(&["import", "--db", file, "import.jsonl"]);
        assert_has(error, cause);
        assert!(fs::read(sandbox.path(file)).unwrap() == before, "{file}");
    }
    let error = sandbox.error_message(&["regressions", "--db", "slip.db"]);
    assert_has(error, "no such file");
}

#[test]
fn cts_results_take_their_stack_from_real_clinfo_output() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "basic.json",
        r#"{"cmd": "test_basic", "args": "", "results": {"if": "pass"}}"#,
    );
    sandbox.write("pocl.icd", POCL);
    let device = sandbox
        .json(&["devices", "--json", "--icd", POCL])
        .remove(0);
    for flags in [&[][..], &["--raw"]] {
        let clinfo = std::process::Command::new("clinfo")
            .args(flags)
            .env("OCL_ICD_VENDORS", sandbox.path("pocl.icd"))
            .output();
        sandbox.write("clinfo.txt", clinfo.unwrap().stdout);
        sandbox.stdout(&["import", "basic.json", "--clinfo", "clinfo.txt"]);
    }
    let stack_fields = [
        "/stack/platform_version",
        "/stack/device_name",
        "/stack/driver_version",
    ];
    assert_eq!(
        sorted_fields(&sandbox.exported_runs(), &stack_fields),
        sorted_fields(&[device], &stack_fields)
    );
}

/// Imports a file as the CTS lays it out, and returns the stderr of `import`.
fn import_cts(sandbox: &Sandbox, driver: &str, args: &str, status: &str, flags: &[&str]) -> String {
    let results = format!("\t\t\"a\": \"{status}\",\n\t\t\"b\": \"{status}\"");
    let file = format!(
        "{{\n\t\"cmd\": \"./test_basic\",\n\t\"args\": \"{args}\",\n\t\"results\": {{\n{results}\n\t}}\n}}\n"
    );
    sandbox.write("cts.json", file);
    let stack = [
        "--platform-name",
        "P",
        "--device-name",
        "D",
        "--driver-version",
        driver,
    ];
    let finished = sandbox
        .command(&["import", "cts.json"])
        .args(stack)
        .args(flags)
        .assert()
        .success();
    stderr_text(finished.get_output())
}

#[test]
fn only_the_same_cts_test_in_a_suite_that_started_can_regress() {
    let sandbox = Sandbox::new();
    let regressions = || sorted_fields(&sandbox.json(&["regressions", "--json"]), &["/case"]);
    import_cts(&sandbox, "1", "", "pass", &[]);
    import_cts(
        &sandbox,
        "2",
        "--compilation-mode spir-v",
        "fail",
        &["--trust-failures"],
    );
    assert_has(
        import_cts(&sandbox, "2", "-t 4", "fail", &[]),
        "--trust-failures",
    );
    assert_eq!(regressions(), [""; 0]);

    import_cts(&sandbox, "2", "-t 4", "fail", &["--trust-failures"]);
    assert_eq!(regressions(), ["cts/basic/a", "cts/basic/b"]);
}

#[test]
fn a_file_that_an_earlier_release_read_otherwise_can_be_imported_again() {
    let current = Sandbox::new();
    import_cts(&current, "1", "", "fail", &[]);
    let mut as_released = current.exported_runs();
    as_released[0]["results"][0]["status"] = "fail".into();
    let earlier = Sandbox::new();
    earlier.import(&as_released);
    assert_has(
        import_cts(&earlier, "1", "", "fail", &[]),
        "0 new runs, 0 new results",
    );
}

#[test]
#[ignore = "downloads drivers"]
fn real_piglit_runs_show_intels_change_as_a_regression() {
    let sandbox = Sandbox::new();
    for driver in ["intel-cpu@2026.2.0", "intel-cpu@2025.2.0"] {
        let mut piglit = assert_cmd::Command::new("piglit");
        piglit
            .args(["run", "cl", "-t", "store-hi16"])
            .arg(sandbox.path(driver));
        piglit
            .env("OCL_ICD_VENDORS", lab_driver(driver))
            .assert()
            .success();
        sandbox.stdout(&["import", driver, driver]);
    }
    let regressions = sandbox.json(&["regressions", "--json"]);
    assert_eq!(
        sorted_fields(&regressions, &["/case"]),
        ["piglit/program/execute/store-hi16-generic"]
    );
    assert_eq!(sandbox.exported_runs().len(), 2);
}
