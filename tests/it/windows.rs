//! Tests the program for Windows under Wine. `scripts/test-windows` builds it and runs these tests.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::{
    sample_runs,
    server::{Server, new_token},
    support::*,
};

const VENDORS_KEY: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";

/// Returns the path of a file that `scripts/test-windows` has built or fetched.
fn built_file(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("CLMATRIX_WINDOWS").expect("run scripts/test-windows")).join(name)
}

fn windows_path(path: PathBuf) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn wine(sandbox: &Sandbox, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
    let mut command = Command::new("wine");
    command
        .arg(program)
        .args(args)
        .current_dir(sandbox.path(""));
    command
        .env("CLMATRIX_DB", windows_path(sandbox.db()))
        .env("SANDBOX", sandbox.path(""));
    command
}

fn clmatrix_exe(sandbox: &Sandbox, args: &[&str]) -> Command {
    wine(sandbox, built_file("clmatrix.exe"), args)
}

fn run_command(sandbox: &Sandbox, driver: &str, flags: &[&str]) -> Command {
    let driver = windows_path(built_file(driver));
    clmatrix_exe(
        sandbox,
        &[&["run", "--json", "--icd", &driver], flags].concat(),
    )
}

fn misbehaving_run_command(sandbox: &Sandbox, flags: &[&str]) -> Command {
    run_command(
        sandbox,
        "misbehave.dll",
        &[&["--cases", "cases"], flags].concat(),
    )
}

fn json_output(command: &mut Command) -> Vec<Value> {
    json_lines(command.assert().success().get_output())
}

fn set_registry_value(sandbox: &Sandbox, key: &str, name: &str, kind: &str, value: &str) {
    let args = [
        "add",
        &format!(r"HKLM\{key}"),
        "/v",
        name,
        "/t",
        kind,
        "/d",
        value,
        "/f",
    ];
    wine(sandbox, "reg", &args).assert().success();
}

/// Returns the command lines of the sandbox's workers, and of what their drivers have started.
fn descendants(sandbox: &Sandbox) -> Vec<String> {
    let sandbox_variable = format!("SANDBOX={}", sandbox.path("").display());
    // A process may end while it is being looked at.
    let read = |file| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();

    let mut command_lines = Vec::new();
    for process in fs::read_dir("/proc").unwrap() {
        let process = process.unwrap().path();
        if !read(process.join("environ")).contains(&sandbox_variable) {
            continue;
        }
        let command_line = read(process.join("cmdline"));
        if command_line.contains("worker") || command_line.contains("linger") {
            command_lines.push(command_line);
        }
    }
    command_lines
}

fn wait_for_child_of_driver(sandbox: &Sandbox) {
    wait_until("the driver's child", || {
        descendants(sandbox)
            .iter()
            .any(|command_line| command_line.contains("linger"))
    });
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn drivers_come_from_the_registry_and_a_bad_one_hides_no_other() {
    let sandbox = Sandbox::new();
    let test_driver = windows_path(built_file("misbehave.dll"));
    let intel = windows_path(built_file("intel/intelocl64.dll"));
    let not_a_driver = windows_path(built_file("bcryptprimitives.dll"));
    let adapter =
        r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0007";
    set_registry_value(&sandbox, VENDORS_KEY, &intel, "REG_DWORD", "0");
    set_registry_value(&sandbox, VENDORS_KEY, &not_a_driver, "REG_DWORD", "0");
    set_registry_value(&sandbox, VENDORS_KEY, "switched-off.dll", "REG_DWORD", "1");
    set_registry_value(&sandbox, VENDORS_KEY, "removed.dll", "REG_DWORD", "0");
    set_registry_value(&sandbox, VENDORS_KEY, &test_driver, "REG_DWORD", "0");
    // No device has this key, as after a card has been taken out.
    set_registry_value(
        &sandbox,
        adapter,
        "OpenCLDriverName",
        "REG_MULTI_SZ",
        "unplugged.dll",
    );
    let list = |mode| {
        let finished = clmatrix_exe(&sandbox, &["devices", "--json", "--timeout", "15"])
            .env("MISBEHAVE", mode)
            .output()
            .unwrap();
        let found = sorted_fields(
            &json_lines(&finished),
            &["/stack/platform_name", "/stack/os_family"],
        );
        (found, stderr_text(&finished))
    };
    let (found, warnings) = list("");
    assert_eq!(found, ["Intel(R) OpenCL windows", "Misbehave windows"]);
    assert_has(
        &warnings,
        "bcryptprimitives.dll: it is a library, but no OpenCL driver",
    );
    assert_has(&warnings, "removed.dll: it does not load");
    assert!(!warnings.contains("switched-off"));
    assert!(!warnings.contains("unplugged"));

    for (mode, warning) in [
        ("crash-listing", "crashed (STATUS_ACCESS_VIOLATION)"),
        ("hang-listing", "hung"),
    ] {
        let (found, warnings) = list(mode);
        assert_eq!(found, ["Intel(R) OpenCL windows"]);
        assert_has(warnings, warning);
    }
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn the_run_goes_on_after_a_crash_and_a_hang_and_reaches_a_linux_server() {
    let sandbox = Sandbox::new();
    let central = Sandbox::new();
    let server = Server::start(&central);
    let words = [
        "chatter",
        "crash_release",
        "exit_quietly",
        "hang_build",
        "plain",
    ];
    sandbox.write_cases(&words.map(|word| (word, word)));
    let mut run = misbehaving_run_command(&sandbox, &["--timeout", "3", "--server", &server.url]);
    let results = json_output(run.env("CLMATRIX_TOKEN", server.token()));
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/phase", "/signal"]),
        [
            "chatter pass check null",
            "crash_release crash release STATUS_ACCESS_VIOLATION",
            "exit_quietly crash build exit code 0",
            "hang_build hang build null",
            "plain pass check null",
        ]
    );
    assert_eq!(central.stored_results(), sandbox.stored_results());

    let crash = &central.stored_results()[1];
    let backtrace = crash["backtrace"].as_str().unwrap();
    assert!(backtrace.starts_with("misbehave.dll+0x"));
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn a_hang_takes_its_whole_process_tree_along() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "fork_child hang_build")]);
    let run = misbehaving_run_command(&sandbox, &["--timeout", "5"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    wait_for_child_of_driver(&sandbox);
    let results = json_lines(&run.wait_with_output().unwrap());
    assert_eq!(sorted_fields(&results, &["/status"]), ["hang"]);

    wait_until("the tree's end", || descendants(&sandbox).is_empty());
}

/// The reboot is simulated: the agent is killed, and the registry's count of boots is raised.
#[test]
#[ignore = "needs scripts/test-windows"]
fn a_killed_agent_leaves_no_process_and_after_a_reboot_its_case_is_suspected() {
    let sandbox = Sandbox::new();
    let key =
        r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters";
    sandbox.write_cases(&[("a", ""), ("b", "fork_child hang_build")]);
    set_registry_value(&sandbox, key, "BootId", "REG_DWORD", "41");
    let run = || misbehaving_run_command(&sandbox, &["--jobs", "1", "--timeout", "600"]);
    let mut frozen = run().stdout(Stdio::null()).spawn().unwrap();
    wait_for_child_of_driver(&sandbox);
    frozen.kill().unwrap();
    frozen.wait().unwrap();
    wait_until("the tree's end", || descendants(&sandbox).is_empty());
    set_registry_value(&sandbox, key, "BootId", "REG_DWORD", "42");
    let results = json_output(&mut run());
    assert_eq!(
        sorted_fields(&results, &["/case", "/status", "/lockup"]),
        ["a pass null", "b blocked suspected"]
    );
}

/// The event log is simulated by `tests/wine/wevtutil.c`.
#[test]
#[ignore = "needs scripts/test-windows"]
fn a_failure_during_a_reset_of_the_display_driver_is_a_hang() {
    let sandbox = Sandbox::new();
    sandbox.write_cases(&[("a", "wrong_from_2"), ("b", "be_reset")]);
    let mut run = misbehaving_run_command(&sandbox, &[]);
    run.env("MISBEHAVE", "gpu").env("MISBEHAVE_VERSION", "2");
    let results = json_output(&mut run);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["a fail", "b hang"]
    );
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn output_counts_whichever_c_library_buffers_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases/a.cl",
        case_text("", "greet").replace("global = [1],", r#"global = [1], stdout = "hello\n","#),
    );
    let results = json_output(&mut misbehaving_run_command(&sandbox, &[]));
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass"]);
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn intels_driver_for_windows_builds_links_and_prints_and_its_reproducers_agree() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/step.h", "#define STEP 1\r\n");
    sandbox.write_case("includes", "", "#include \"step.h\"\n*v += STEP;");
    sandbox.write_cases(&[("wrong", "*v += 2;")]);
    let built_in = ["printf/escapes-in-format", "link/library-of-two-units"];
    let only = built_in
        .iter()
        .chain(&["includes", "wrong"])
        .flat_map(|id| ["--only", id]);
    let flags: Vec<_> = ["--cases", "cases", "--with-builtin"]
        .into_iter()
        .chain(only)
        .collect();
    let results = json_output(&mut run_command(&sandbox, "intel/intelocl64.dll", &flags));
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        [
            "includes pass",
            "link/library-of-two-units pass",
            "printf/escapes-in-format pass",
            "wrong fail"
        ]
    );

    let expected = [
        (built_in[0], 0),
        (built_in[1], 0),
        ("cases/includes.cl", 0),
        ("cases/wrong.cl", 1),
    ];
    set_registry_value(
        &sandbox,
        VENDORS_KEY,
        &windows_path(built_file("intel/intelocl64.dll")),
        "REG_DWORD",
        "0",
    );
    fs::copy(built_file("intel/OpenCL.dll"), sandbox.path("OpenCL.dll")).unwrap();
    for (case, code) in expected {
        sandbox.write("repro.c", sandbox.stdout(&["repro", case]));
        let mut compile = Command::new("x86_64-w64-mingw32-gcc");
        compile
            .args(["repro.c", "OpenCL.dll", "-o", "repro.exe", "-I"])
            .arg(built_file("include"));
        compile.current_dir(sandbox.path("")).assert().success();
        let mut repro = wine(&sandbox, "repro.exe", &["Intel"]);
        repro.assert().append_context("case", case).code(code);
    }
}

#[test]
#[ignore = "needs scripts/test-windows"]
fn the_server_takes_runs_and_serves_pages_styles_and_bundles() {
    let sandbox = Sandbox::new();
    let token = new_token(&sandbox);
    let server = Server::spawn(
        &sandbox,
        clmatrix_exe(&sandbox, &["serve", "--listen", "127.0.0.1:0"]),
        token,
    );
    for run in sample_runs::three_versions() {
        assert_eq!(server.upload(&run).status, 200);
    }
    assert_has(server.get("/regressions").body, "broken by driver 575.1");

    for path in [
        "/static/0/icons/pass.svg",
        "/bundles/2/link/a",
        "/export/csv",
    ] {
        assert_eq!(server.get(path).status, 200, "{path}");
    }
}
