//! Tests what holds for every history.

use std::cmp::Ordering;

use proptest::prelude::*;

use super::*;

/// Generates the words of a history in version order, with results that match the pattern.
///
/// Most drivers have two stacks, and no two stacks are the same.
fn runs(results_pattern: &'static str) -> impl Strategy<Value = Vec<String>> {
    let sdk_and_results = (1..3_u8, results_pattern);
    prop::collection::vec(sdk_and_results, 1..9).prop_map(|stacks| {
        let mut words = Vec::new();
        for (number, (sdk_major, letters)) in (1..).zip(stacks) {
            let driver = number / 2;
            let sdk_minor = number % 2;
            words.push(format!("{driver}/{sdk_major}.{sdk_minor}:{letters}"));
        }
        words
    })
}

fn runs_in_two_orders() -> impl Strategy<Value = (Vec<String>, Vec<String>)> {
    runs("[PPFFHSBf]{0,5}").prop_flat_map(|runs| (Just(runs.clone()), Just(runs).prop_shuffle()))
}

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn the_order_in_which_drivers_were_run_changes_nothing(
        (ordered, shuffled) in runs_in_two_orders(),
    ) {
        let ordered = history_of(&ordered.join(" "));
        let shuffled = history_of(&shuffled.join(" "));
        prop_assert_eq!(described_faults(&shuffled), described_faults(&ordered));
    }

    #[test]
    fn every_fault_rests_on_real_passes_and_failures_in_version_order(
        runs in runs("[PPFFHSBf]{0,7}"),
    ) {
        for (_, fault) in history_of(&runs.join(" ")).faults() {
            for bad in &fault.bad {
                prop_assert!(bad.cell().failures > 0);
                prop_assert_ne!(bad.cell().standing(), Standing::Flaky);
            }
            for good in fault.last_good.iter().chain(&fault.fixed_in) {
                prop_assert!(good.cell().passes > 0);
            }

            let bounds = fault.last_good.iter().chain([fault.first_bad()]).chain(&fault.fixed_in);
            for (earlier, later) in bounds.tuple_windows() {
                prop_assert!(earlier.column.version_order(&later.column).is_some_and(Ordering::is_le));
            }
        }
    }

    #[test]
    fn without_a_failure_there_is_no_fault(runs in runs("[PSBf]{0,9}")) {
        prop_assert_eq!(described_faults(&history_of(&runs.join(" "))), "");
    }
}
