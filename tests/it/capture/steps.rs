//! Tests that each kind of build and launch becomes a case that does the same.

use std::fs;

use super::{application, assert_all_pass, capture, captured_launches};
use crate::support::*;

#[test]
fn every_kind_of_argument_replays_on_another_driver() {
    let sandbox = Sandbox::new();
    let printed = capture(&sandbox, POCL, &[], "arguments aliases images");
    assert_has(printed, "Wrote 1 build and 4 of 4 launches");

    let mix = sandbox.read("cases/launch-0001-mix_all.cl");
    for part in [
        "offset = [8]",
        "{ buffer = \"float\"",
        "tolerance = 0.0006",
        "{ local = 16 }",
        "{ null = true }",
        "{ value = \"float\", data = [1.0, 2.0, 3.0",
    ] {
        assert_has(&mix, part);
    }
    assert_eq!(mix.matches("expect =").count(), 1, "{mix}");
    assert_has(
        sandbox.read("cases/launch-0003-in_turn.cl"),
        "parent = \"buffer0\", offset = 512, len = 512",
    );
    assert_all_pass(&sandbox, OCLGRIND);

    // The cases are worth something only if they notice other results.
    for name in captured_launches(&sandbox) {
        let path = format!("cases/launch-{name}.cl");
        let text = sandbox.read(&path).replace("sqrt(sum)", "sqrt(sum + 0.1f)");
        sandbox.write(&path, text.replace("*= 3", "*= 4").replace("at + 1", "at"));
    }
    let statuses = sorted_fields(&sandbox.run_cases(OCLGRIND, &[]), &["/status"]);
    assert_eq!(statuses, ["fail", "fail", "fail", "fail", "pass"]);
}

#[test]
fn programs_replay_however_they_were_made() {
    let sandbox = Sandbox::new();
    let program = application();
    let script =
        format!("{program} save_binary headers linked build_callback && {program} load_binary");
    let printed = sandbox.stdout(&[
        "capture", "--out", "cases", "--icd", POCL, "--", "sh", "-c", &script,
    ]);
    assert_has(&printed, "4 of 4 launches");
    assert!(!printed.contains("Not captured"), "{printed}");

    let with_headers = sandbox.read("cases/launch-0001-k.cl");
    assert_has(with_headers, "build.options = \"-I headers_");
    assert_has(sandbox.read("cases/launch-0002-k.cl"), "build.library");
    assert_has(sandbox.read("cases/launch-0004-k.cl"), "build.reload");
    assert_all_pass(&sandbox, POCL);
}

#[test]
#[ignore = "downloads drivers"]
fn a_spirv_module_replays() {
    let driver = &lab_driver("intel-cpu@2026.2.0");
    let sandbox = Sandbox::new();
    let module = fs::read(project_file("cases/link/spirv-calls-helper.spv")).unwrap();
    sandbox.write("module.spv", module);
    assert_has(capture(&sandbox, driver, &[], "spirv"), "1 of 1 launch");
    assert_has(sandbox.read("cases/launch-0001-k.cl"), "build.spirv");
    assert_all_pass(&sandbox, driver);
}

#[test]
fn threads_clones_and_other_queues_give_launches_their_own_data() {
    let sandbox = Sandbox::new();
    let flags = ["--launch", "1-"];
    let printed = capture(&sandbox, POCL, &flags, "cloned out_of_order threads");
    assert_has(&printed, "pass");
    assert_has(&printed, "32 of 32 launches");
    assert_has(sandbox.read("cases/launch-0001-add.cl"), "data = [41]");
    assert_all_pass(&sandbox, OCLGRIND);
}

#[test]
fn what_cannot_be_captured_is_named_and_still_runs() {
    let sandbox = Sandbox::new();
    let command = ["exec", "--name", "save", "--icd", POCL, "--", application()];
    sandbox.stdout(&[command.as_slice(), &["save_binary"]].concat());

    let printed = capture(
        &sandbox,
        POCL,
        &[],
        "user_event uncapturable event_callback load_binary",
    );
    for part in [
        "pass",
        "2 launches of `add`: it waits for a user event",
        "1 launch of `add`: it is enqueued by an event's callback",
        "3 launches of `add`: it uses shared virtual memory",
        "1 launch of `add`: a buffer or an image is larger than 16 MiB",
        "1 launch of `k`: the program is a binary that this run has not built",
    ] {
        assert_has(&printed, part);
    }
    assert_eq!(captured_launches(&sandbox), ["0001-add"]);
}

#[test]
#[ignore = "downloads drivers"]
fn a_launch_that_depends_on_a_variable_of_its_program_is_named() {
    let printed = capture(
        &Sandbox::new(),
        &lab_driver("intel-cpu@2026.2.0"),
        &[],
        "variable",
    );
    assert_has(
        printed,
        "1 launch of `k`: its program has a global variable",
    );
}
