//! Tests which faults an invented history has.

use super::*;
use crate::analysis::queries::fault_groups;

#[test]
fn the_link_failure_of_2010_is_broken_by_a_driver_and_fixed_by_an_sdk() {
    let history = history_of("9.2/2.0:P 10.3/2.0:F 10.4/2.0:F 10.4/2.1:P");
    assert_eq!(
        described_faults(&history),
        "broken by driver 10.3, still broken in 10.4, fixed by SDK 2.1"
    );
}

#[test]
fn a_fault_knows_its_stacks_and_what_fixed_it() {
    let history = history_of("1/1:P 2/1:F 2/2:P");
    let (_, fault) = history.faults().exactly_one().ok().unwrap();
    assert_eq!(
        [0, 1, 2].map(|no| fault.fails_on(StackNo(no))),
        [false, true, false]
    );
    assert_eq!(fault.fixed_by(), [Cause::Sdk]);
}

#[test]
#[rustfmt::skip]
fn faults_follow_the_rules() {
    for (runs, expected) in [
        // Order is by version, not by date.
        ("2:F 1:P", "broken by driver 2"),
        ("10:P 9:F", "broken in 9, the first version tried, fixed by driver 10"),
        // What has no verdict is passed over.
        ("1:P 2:S 3:B 4: 5:F", "broken by driver 5"),
        ("1:P 2:FB 3:S", "broken by driver 2"),
        ("1:P 2:B", ""),
        // A new or edited case has no good version before it.
        ("1: 2:F", "broken in 2, the first version tried"),
        ("1:P 2:F:edited", "broken in 2, with no good version to compare it with"),
        // A fault comes back, or gets worse.
        ("1:P 2:F 3:P 4:C", "broken by driver 2, fixed by driver 3 | broken by driver 4"),
        ("1:P 2:F 3:H", "broken by driver 2, worse in 3 (hang)"),
        ("1:P 2:F 3:C 4:C", "broken by driver 2, worse in 3 (crash), still broken in 4"),
        ("1:P 2:H 3:F", "broken by driver 2, still broken in 3"),
        // A flake begins and fixes no fault, and it takes more failures after one.
        ("1:P 2:PFPF", ""),
        ("1:P 2:f", ""),
        ("1:PF", ""),
        ("1:P 2:PFPF 3:F", ""),
        ("1:PPPPFPPPPP 2:F", ""),
        ("1:PPPPFPPPPP 2:FF", "broken by driver 2"),
        ("1:P 2:PFPF 3:FFFFFF", "broken by driver 3"),
        ("1:P 2:PFPF 3:FFFFF", "broken by driver 3"),
        ("1:PPPFP 2:FF", "broken by driver 2"),
        ("1:P 2:F 3:PFPF", "broken by driver 2"),
        ("1:PFFPFPFFF", ""),
        ("1:PFPF 2:P 3:F", "broken by driver 3"),
        ("1:PFPF 2:FFFFF", "broken in 2, with no good version to compare it with"),
        ("1:P 2:F 3:PFPF 4:F", "broken by driver 2, still broken in 4"),
        // A case can turn on a single stack.
        ("1:PPPFFF", "broken on 1 with no known cause"),
        ("1:PFPPPPPPFFFF 2:P", "broken on 1 with no known cause, fixed by driver 2"),
        ("1:PFFFF", ""),
        ("1:PFFFFF", "broken on 1 with no known cause"),
        ("1:P 2:FPPPPP", "broken by driver 2, fixed on 2 with no known cause"),
        ("1:P 2:FFFPPP", "broken by driver 2, fixed on 2 with no known cause"),
        ("1/1:P 1/2:PPPFFF", "broken on 1 · 2 with no known cause"),
        // The SDK and the OS are causes too.
        ("1/1:P 2/2:F", "broken by driver 2 or SDK 2"),
        ("1//Os-22:P 1//Os-24:F", "broken by OS Os-24"),
        ("1/1:P 1/2:P 2/1:F 2/2:F", "broken by driver 2, still broken in 2 · 2"),
        ("1/1:P 1/2:F 2/1:P", "broken by SDK 2"),
        ("1/1:F 1/2:P 2/1:F", "broken in 1 · 1, the first version tried, still broken in 2, fixed by SDK 2"),
        ("1/1:P 1/2:F 2/1:P 2/2:F", "broken by SDK 2, still broken in 2"),
        ("1/1:F 1/2:P 2/1:F 2/2:P", "broken in 1 · 1, the first version tried, still broken in 2, fixed by SDK 2"),
        // Two systems stand side by side, in whichever order they ran.
        ("1//Deb:P 1//Ubu:P 2//Ubu:P 2//Deb:F", "broken by driver 2"),
        ("1//Deb:P 1//Ubu:P 2//Deb:F 2//Ubu:P", "broken by driver 2"),
        ("1//Deb:P 2//Deb:F 3//Ubu:P 3//Deb:F", "broken by driver 2, still broken in 3"),
    ] {
        assert_eq!(described_faults(&history_of(runs)), expected, "{runs}");
    }
}

#[test]
fn a_long_steady_failure_stays_a_regression() {
    let history = history_of(&format!("1:PPP{}", "F".repeat(200)));
    assert_eq!(
        described_faults(&history),
        "broken on 1 with no known cause"
    );
}

#[test]
fn a_fault_says_when_its_revision_is_old_or_its_order_is_by_time() {
    for (runs, is_outdated, is_ordered_by_time) in [
        ("1:P 2:F 3:P:edited", true, false),
        ("zebra:P apple:F", false, true),
        ("zebra:F apple:P", false, true),
        ("1:PPPFFF", false, false),
        ("1:F 2:F 3:P", false, false),
    ] {
        let history = history_of(runs);
        let (_, fault) = history.faults().exactly_one().ok().unwrap();
        assert_eq!(fault.is_outdated, is_outdated, "{runs}");
        assert_eq!(fault.is_ordered_by_time(), is_ordered_by_time, "{runs}");
    }
}

#[test]
fn cases_that_begin_to_fail_alike_are_one_entry() {
    let messages = [
        ("a", "error in /tmp/x1.cl"),
        ("b", "error in /tmp/y2.cl"),
        ("c", "another"),
    ];
    let cells = |letters, period| {
        messages.map(|(case, message)| Cell {
            message: Some(message.into()),
            ..cell(case, "1", &results(letters, period))
        })
    };
    let history = history([
        column(0, stack("1"), cells("P", 0).into()),
        column(1, stack("2"), cells("F", 1).into()),
    ]);

    let groups = fault_groups::group(history.faults());
    let sizes = groups.iter().map(|group| group.faults.len());
    assert_eq!(sizes.collect_vec(), [2, 1]);
}
