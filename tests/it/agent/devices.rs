//! Tests how drivers and their devices are found.

use crate::support::*;

#[test]
fn exactly_the_named_drivers_are_used() {
    let sandbox = Sandbox::new();
    sandbox.write("saved.ICD", format!("\u{feff}\r\n{OCLGRIND}\r\n"));
    let mut command =
        sandbox.command(&["devices", "--json", "--icd", "saved.ICD", "--icd", RUSTICL]);
    command.env("OCL_ICD_FILENAMES", POCL);
    let devices = json_lines(command.assert().success().get_output());
    assert_eq!(
        sorted_fields(&devices, &["/stack/platform_name"]),
        ["Oclgrind", "rusticl"]
    );
}

#[test]
fn the_stack_has_the_system_and_what_the_user_says() {
    let flags = [
        "--sdk",
        "Stream 2.1",
        "--driver-name",
        "Catalyst 10.3",
        "--label",
        "hot",
        "--env",
        "MISBEHAVE_VERSION= 7.5 ",
    ];
    let devices = Sandbox::new().json(
        &[
            &["devices", "--json", "--icd", misbehaving_driver()],
            &flags[..],
        ]
        .concat(),
    );
    let pointers = [
        "/driver",
        "/sdk",
        "/stack/driver_name",
        "/stack/label",
        "/stack/bits",
        "/stack/limits/max_work_group_size",
    ];
    assert_eq!(
        sorted_fields(&devices, &pointers),
        ["7.5 Stream 2.1 Catalyst 10.3 hot 64 64"]
    );
    assert!(devices[0]["stack"]["kernel"].is_string() && devices[0]["stack"]["os"] != "");
}

#[test]
fn an_installed_driver_that_crashes_or_hangs_while_listed_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("vendors/a.icd", misbehaving_driver());
    sandbox.write("vendors/b.icd", OCLGRIND);
    sandbox.write(
        "vendors/b-again.icd",
        OCLGRIND.replace("/lib/", "/lib/../lib/"),
    );
    for (mode, warning) in [
        ("crash-listing", "a.icd: it crashed (SIGSEGV)"),
        ("hang-listing", "a.icd: it hung"),
    ] {
        let mut command = sandbox.command(&["devices", "--json", "--timeout", "1"]);
        let finished = command
            .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
            .env("MISBEHAVE", mode)
            .assert()
            .success();
        let results = json_lines(finished.get_output());
        assert_eq!(
            sorted_fields(&results, &["/device"]),
            ["Oclgrind Simulator"]
        );
        assert_has(
            String::from_utf8_lossy(&finished.get_output().stderr),
            warning,
        );
    }
}

#[test]
fn with_no_driver_the_message_says_how_to_get_one() {
    let sandbox = Sandbox::new();
    sandbox.write("vendors/none", "");
    let finished = sandbox
        .command(&["run"])
        .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
        .assert()
        .code(2);
    assert_has(
        String::from_utf8_lossy(&finished.get_output().stderr),
        "apt install pocl-opencl-icd",
    );

    let error = sandbox.error_message(&["devices", "--icd", "lost.icd"]);
    assert_has(error, "cannot use the driver lost.icd");
}

#[test]
fn a_device_is_picked_by_number_kind_or_name() {
    let sandbox = Sandbox::new();
    let args_for_device = |text| {
        [
            "devices",
            "--json",
            "--icd",
            misbehaving_driver(),
            "--icd",
            OCLGRIND,
            "--device",
            text,
        ]
    };
    for (text, number) in [("2", "2"), ("CPU", "1"), ("simulator", "2")] {
        assert_eq!(
            sorted_fields(&sandbox.json(&args_for_device(text)), &["/number"]),
            [number]
        );
    }
    let error = sandbox.error_message(&args_for_device("gpu"));
    assert_has(error, "no device matches `gpu`");
}
