//! Tests what becomes of a promised fix in an invented history.

use super::*;

/// Says what becomes of a promise for the first fault.
fn promise_state(history: &History, promised: &str) -> String {
    let (lineage, fault) = history.faults().next().unwrap();
    let mark = Mark {
        promised: Some(promised.into()),
        ..Mark::blank(StackNo(0), DateTime::UNIX_EPOCH)
    };
    mark.promise_state(lineage, fault).to_string()
}

#[test]
fn a_promise_is_broken_only_by_the_version_that_it_names() {
    for (runs, promised, expected) in [
        ("1/1:F", "2", "promised for 2"),
        ("1/1:F 2.1/1:F", "2", "promised, and still failing in 2.1"),
        ("1/1:F 9/1:F", "SDK 2", "promised for SDK 2"),
        ("1/1:F 9/2:F", "SDK 2", "promised, and still failing in 9"),
        ("1/1:F 9/1:F", "the next one", "promised for the next one"),
        ("1/1:F 3/1:P", "2", "seen fixed in 3"),
    ] {
        assert_eq!(
            promise_state(&history_of(runs), promised),
            expected,
            "{runs}"
        );
    }
}

#[test]
fn a_release_of_intels_cpu_run_time_is_not_taken_for_its_drivers_number() {
    for (driver, promised, expected) in [
        ("2025.20.6.0.04_224945", "2025.3", "promised for 2025.3"),
        (
            "2026.22.10.0.01_160000",
            "2025.3",
            "promised, and still failing in 2026.22.10",
        ),
        (
            "2025.20.6.0.04_224945",
            "2025.20.6",
            "promised, and still failing in 2025.20.6",
        ),
    ] {
        let stack = Stack {
            platform_name: "Intel(R) OpenCL".into(),
            ..stack(driver)
        };
        let history = history([column(0, stack, cells_of_one_case(&results("F", 0)))]);
        assert_eq!(promise_state(&history, promised), expected);
    }
}
