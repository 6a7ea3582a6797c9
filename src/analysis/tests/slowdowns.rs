//! Tests when an invented time has grown enough to be a slowdown.

use super::*;

/// Makes a column with a pass for each kernel time.
fn timed_column(number: i64, driver: &str, milliseconds: &[i64]) -> Column {
    let mut passes = results(&"P".repeat(milliseconds.len()), number);
    for (pass, time) in passes.iter_mut().zip(milliseconds) {
        pass.kernel_ns = Some(time * 1_000_000);
    }
    column(number, stack(driver), cells_of_one_case(&passes))
}

#[test]
fn a_time_is_flagged_only_when_it_grows_severalfold_beyond_its_noise() {
    for (before, after, slowdowns) in [
        (&[10, 11, 10][..], &[50, 52, 49][..], 1),
        (&[10, 11, 10], &[20, 21, 20], 0),
        (&[10, 2, 40], &[50, 52, 49], 0),
        (&[10], &[500], 0),
        (&[1, 1], &[4, 4], 0),
    ] {
        let history = history([timed_column(0, "1", before), timed_column(1, "2", after)]);
        let times = format!("{before:?} {after:?}");
        assert_eq!(history.slowdowns().count(), slowdowns, "{times}");
        assert_eq!(history.faults().count(), 0, "{times}");
    }
}
