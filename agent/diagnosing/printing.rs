//! Compares what a kernel prints on two drivers.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::{
    model::{
        Mismatch, Outcome, Plan,
        plan::{ExpectedStdout, StdoutMatching, Step},
    },
    text::pattern,
};

/// A log may hold only a part of a longer output, and a driver's buffer for it may overflow.
const MAX_COMPARED_BYTES: usize = 16 << 10;
const ROUNDING_SHARE: f64 = 1e-3;

/// Returns what the launch has printed, if that can be demanded of another driver.
pub fn comparable_output<'a>(plan: &Plan, outcome: &'a Outcome) -> Option<&'a str> {
    let has_text = |wanted: &str| plan.build.texts().any(|text| text.contains_str(wanted));
    let output = outcome.stdout.as_deref()?;
    // Addresses are the driver's, and so is the spelling of these values.
    let has_open_text =
        has_text("%p") || has_text("%a") || pattern!("(?i)nan|inf").is_match(output);
    let is_comparable = has_text("printf") && !has_open_text && output.len() <= MAX_COMPARED_BYTES;
    is_comparable.then_some(output)
}

/// Work-items may print in any order, also within a line.
pub fn expect_output(plan: &mut Plan, output: Option<&str>) {
    for step in &mut plan.steps {
        if let Step::Launch(launch) = step {
            launch.stdout = output.map(|output| ExpectedStdout {
                any_of: vec![output.into()],
                matching: StdoutMatching::Interleaved,
            });
        }
    }
}

pub fn expects_output(plan: &Plan) -> bool {
    plan.launches().any(|launch| launch.stdout.is_some())
}

pub fn has_other_output(outcome: &Outcome) -> bool {
    matches!(outcome.mismatch, Some(Mismatch::Stdout { .. }))
}

/// Returns whether the output differs from the expected one only in the rounding of its floats.
pub fn differs_only_by_rounding(outcome: &Outcome) -> bool {
    match &outcome.mismatch {
        Some(Mismatch::Stdout { expected, actual }) => is_rounded_otherwise(expected, actual),
        _ => false,
    }
}

fn is_rounded_otherwise(expected: &str, actual: &str) -> bool {
    let float = pattern!(r"-?\d+\.(?<decimals>\d+)(?:[eE][-+]?\d+)?");
    let other_text = |output| float.replace_all(output, "").bytes().counts();
    let sorted_floats = |output| {
        let floats = float.captures_iter(output).map(|found| PrintedFloat {
            value: found[0].parse().unwrap_or_default(),
            last_digit: 0.1_f64.powi(found["decimals"].len() as i32),
        });
        floats
            .sorted_by(|one, other| one.value.total_cmp(&other.value))
            .collect_vec()
    };

    let expected_floats = sorted_floats(expected);
    let actual_floats = sorted_floats(actual);
    let mut pairs = expected_floats.iter().zip(&actual_floats);
    other_text(expected) == other_text(actual)
        && expected_floats.len() == actual_floats.len()
        && pairs.all(|(expected, actual)| expected.is_close_to(actual))
}

struct PrintedFloat {
    value: f64,
    /// This is what one more in the last decimal is worth.
    last_digit: f64,
}

impl PrintedFloat {
    fn is_close_to(&self, other: &Self) -> bool {
        let allowed = ROUNDING_SHARE * self.value.abs() + 1.5 * self.last_digit;
        (self.value - other.value).abs() <= allowed
    }
}

#[test]
fn only_the_last_digits_of_floats_may_differ() {
    assert!(is_rounded_otherwise(
        "a 0.13\nb -0.00\n",
        "b 0.00\na 0.12\n"
    ));
    assert!(!is_rounded_otherwise("a 0.13\n", "a 0.19\n"));
    assert!(!is_rounded_otherwise("1.5 2\n", "1.5 3\n"));
    assert!(!is_rounded_otherwise("1.5 2.5\n", "1.52.5\n"));
}
