//! Finding drivers.

use crate::support::*;

#[test]
fn exactly_the_named_drivers_are_used() {
    let sandbox = Sandbox::new();
    sandbox.write("saved.ICD", format!("\u{feff}\r\n{OCLGRIND}\r\n"));
    let mut command =
        sandbox.command(&["devices", "--json", "--icd", "saved.ICD", "--icd", RUSTICL]);
    let devices = json_lines(
        command
            .env("OCL_ICD_FILENAMES", POCL)
            .assert()
            .success()
            .get_output(),
    );
    assert_eq!(
        fields(&devices, &["/stack/platform_name"]),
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
    let devices =
        Sandbox::new().json(&[&["devices", "--json", "--icd", misbehaving()], &flags[..]].concat());
    let told = [
        "/driver",
        "/sdk",
        "/stack/driver_name",
        "/stack/label",
        "/stack/bits",
        "/stack/limits/max_work_group_size",
    ];
    assert_eq!(
        fields(&devices, &told),
        ["7.5 Stream 2.1 Catalyst 10.3 hot 64 64"]
    );
    assert!(devices[0]["stack"]["kernel"].is_string() && devices[0]["stack"]["os"] != "");
}

#[test]
fn an_installed_driver_that_crashes_or_hangs_while_listed_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("vendors/a.icd", misbehaving());
    sandbox.write("vendors/b.icd", OCLGRIND);
    sandbox.write(
        "vendors/b-again.icd",
        OCLGRIND.replace("/lib/", "/lib/../lib/"),
    );
    for (mode, report) in [
        ("crash-listing", "a.icd: it crashed (SIGSEGV)"),
        ("hang-listing", "a.icd: it hung"),
    ] {
        let mut command = sandbox.command(&["devices", "--json", "--timeout", "1"]);
        let done = command
            .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
            .env("MISBEHAVE", mode)
            .assert()
            .success();
        assert_eq!(
            fields(&json_lines(done.get_output()), &["/device"]),
            ["Oclgrind Simulator"]
        );
        assert_has(String::from_utf8_lossy(&done.get_output().stderr), report);
    }
}

#[test]
fn with_no_driver_the_message_says_how_to_get_one() {
    let sandbox = Sandbox::new();
    sandbox.write("vendors/none", "");
    let done = sandbox
        .command(&["run"])
        .env("OCL_ICD_VENDORS", sandbox.path("vendors"))
        .assert()
        .code(2);
    assert_has(
        String::from_utf8_lossy(&done.get_output().stderr),
        "apt install pocl-opencl-icd",
    );
    assert_has(
        sandbox.refusal(&["devices", "--icd", "lost.icd"]),
        "cannot use the driver lost.icd",
    );
}

#[test]
fn a_device_is_picked_by_number_kind_or_name() {
    let sandbox = Sandbox::new();
    let with = |text| {
        [
            "devices",
            "--json",
            "--icd",
            misbehaving(),
            "--icd",
            OCLGRIND,
            "--device",
            text,
        ]
    };
    for (text, number) in [("2", "2"), ("CPU", "1"), ("simulator", "2")] {
        assert_eq!(fields(&sandbox.json(&with(text)), &["/number"]), [number]);
    }
    assert_has(sandbox.refusal(&with("gpu")), "no device matches `gpu`");
}
