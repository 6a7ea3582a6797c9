//! Tests which launches are captured.

use super::{capture, capture_args, captured_launches};
use crate::support::*;

#[test]
fn many_launches_give_a_few_cases() {
    let sandbox = Sandbox::new();
    assert_has(capture(&sandbox, POCL, &[], "many"), "8 of 10000 launches");
    // Launch 501 has a range of its own.
    let numbers = [
        "0001", "0002", "0003", "0010", "0100", "0501", "1000", "10000",
    ];
    let expected = numbers.map(|number| format!("{number}-add"));
    assert_eq!(captured_launches(&sandbox), expected);
}

#[test]
fn flags_pick_kernels_and_launches() {
    let sandbox = Sandbox::new();
    let flags = ["--kernel", "in_turn", "--launch", "1-2", "--launch", "4"];
    capture(&sandbox, OCLGRIND, &flags, "arguments aliases images");
    assert_eq!(captured_launches(&sandbox), ["0002-in_turn"]);
}

#[test]
fn a_capture_that_cannot_work_says_why() {
    let sandbox = Sandbox::new();
    let error = |flags: &[&str]| sandbox.error_message(&capture_args(OCLGRIND, flags, "aliases"));
    assert_has(error(&["--launch", "5-3"]), "a range such as 10-20");
    assert_has(
        error(&["--kernel", "inturn"]),
        "`inturn` was never launched; the application launched in_turn",
    );
    sandbox.write("cases/mine.cl", "");
    assert_has(error(&[]), "cases is not an empty folder");
}
