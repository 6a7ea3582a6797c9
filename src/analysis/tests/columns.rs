//! Tests how two columns are compared, and when one has a run in progress.

use std::cmp::Ordering::{Equal, Greater, Less};

use chrono::TimeDelta;

use super::*;

#[test]
#[rustfmt::skip]
fn two_stacks_are_ordered_and_told_apart_by_driver_then_sdk_then_os() {
    let kernel = |release: &str| Stack {
        kernel: Some(release.into()),
        ..stack("1")
    };
    let module = |driver: &str, module: &str| Stack {
        kernel_module: Some(module.into()),
        ..stack(driver)
    };
    for (first, second, order, causes) in [
        (stack("1"), stack("1"), Some(Equal), &[][..]),
        (stack("1/2"), stack("2/1"), Some(Less), &[Cause::Driver, Cause::Sdk]),
        (stack("1/2/Os-1"), stack("1/1/Os-2"), Some(Greater), &[Cause::Sdk, Cause::Os]),
        (stack("1/2"), stack("1"), None, &[Cause::Sdk]),
        (stack("1//Os-9"), stack("1//Os-10"), Some(Less), &[Cause::Os]),
        (stack("1//One-1"), stack("1//Other-2"), None, &[Cause::Os]),
        (kernel("6.1"), kernel("6.8"), Some(Less), &[Cause::Os]),
        // What one side leaves unsaid is no difference.
        (stack("1"), kernel("6.8"), Some(Less), &[]),
        (kernel("6.8"), stack("1"), Some(Greater), &[]),
        // A module counts unless it only follows the driver's version.
        (module("1", "card 1"), module("2", "card 2"), Some(Less), &[Cause::Driver]),
        (module("1", "card 7"), module("1", "card 8"), Some(Less), &[Cause::Os]),
    ] {
        let stacks = format!("{first:?} {second:?}");
        let first = column(0, first, Vec::new());
        let second = column(0, second, Vec::new());
        assert_eq!(first.version_order(&second), order, "{stacks}");
        assert_eq!(first.differences(&second), causes, "{stacks}");
    }
}

#[test]
fn a_run_is_in_progress_until_its_agent_has_been_silent_for_a_quarter_of_an_hour() {
    let last_report = DateTime::UNIX_EPOCH;
    let mut column = column(0, stack("1"), Vec::new());
    column.progress = Some(RunProgress {
        done: 0,
        planned: None,
        last_report,
    });

    let progress_after =
        |minutes| column.run_in_progress(last_report + TimeDelta::minutes(minutes));
    assert!(progress_after(14).is_some());
    assert!(progress_after(15).is_none());
}
