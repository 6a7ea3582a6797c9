//! Tables of invented histories.

mod cells;
mod conditions;

use super::queries::{fault_groups, matrix};
use std::sync::Arc;

use chrono::DateTime;
use itertools::Itertools;
use proptest::prelude::*;

use super::{queries::fault_groups::story, *};
use crate::model::{RunNo, Stack, StackNo, Status};

/// A letter a run: `P`ass, `F`ail, `H`ang, `C`rash, `S`kip, `B`locked, or `f` for a pass after a failure.
fn cell(case: &str, revision: &str, verdicts: &str, start: i64, kernel_ms: &[i64]) -> Option<Cell> {
    let mut observations = verdicts.chars().enumerate().map(|(index, letter)| {
        let statuses = [
            ('F', Status::Fail),
            ('H', Status::Hang),
            ('C', Status::Crash),
            ('S', Status::Skip),
            ('B', Status::Blocked),
        ];
        let status = statuses
            .iter()
            .find(|it| it.0 == letter)
            .map_or(Status::Pass, |it| it.1);
        let number = start * 1000 + index as i64;
        let seen = ResultRef {
            at: DateTime::from_timestamp(number, 0).unwrap(),
            run: RunNo(number),
            status,
        };
        let kernel_ns = kernel_ms.get(index).map(|time| time * 1_000_000);
        ResultSummary {
            result: seen,
            flake: letter == 'f',
            lockup: None,
            build_ns: None,
            kernel_ns,
        }
    });
    let mut cell = Cell::new(case.into(), revision.into(), observations.next()?);
    observations.for_each(|it| assert!(cell.add(it)));
    Some(cell)
}

/// `name` is `driver[/sdk[/os]]`.
fn stack(name: &str) -> Stack {
    let mut parts = name.split('/').map(String::from);
    Stack {
        platform_name: "Invented".into(),
        device_name: "Card".into(),
        driver_version: parts.next().unwrap(),
        sdk: parts.next().filter(|sdk| !sdk.is_empty()),
        os: parts.next().unwrap_or("Linux".into()),
        ..Stack::default()
    }
}

fn history(columns: impl IntoIterator<Item = (Stack, Vec<Cell>)>) -> History {
    let columns = (0..).zip(columns).map(|(number, (stack, cells))| {
        Arc::new(Column::new(
            StackNo(number),
            stack,
            [DateTime::from_timestamp(number * 1000, 0).unwrap(); 2],
            cells,
        ))
    });
    History::new(&columns.collect_vec(), Arc::default(), &History::default())
}

/// `stack:verdicts[:revision]`, in the order in which they were run.
pub fn of(text: &str) -> History {
    history((0..).zip(text.split(' ')).map(|(start, entry)| {
        let parts = entry.split(':').collect_vec();
        (
            stack(parts[0]),
            Vec::from_iter(cell(
                "a",
                parts.get(2).unwrap_or(&"1"),
                parts[1],
                start,
                &[],
            )),
        )
    }))
}

fn stories(history: &History) -> String {
    history
        .faults()
        .map(|(lineage, fault)| story(lineage, fault))
        .join(" | ")
}

#[test]
fn the_link_failure_of_2010_is_broken_by_a_driver_and_fixed_by_an_sdk() {
    let history = of("9.2/2.0:P 10.3/2.0:F 10.4/2.0:F 10.4/2.1:P");
    assert_eq!(
        stories(&history),
        "broken by driver 10.3, still broken in 10.4, fixed by SDK 2.1"
    );
}

#[test]
fn a_fault_knows_its_stacks_and_what_fixed_it() {
    let history = of("1/1:P 2/1:F 2/2:P");
    let (_, fault) = history.faults().exactly_one().ok().unwrap();
    assert_eq!(
        [0, 1, 2].map(|no| fault.includes(StackNo(no))),
        [false, true, false]
    );
    assert_eq!(fault.fixed_by(), [Cause::Sdk]);
}

#[test]
fn faults_follow_the_rules() {
    for (runs, expected) in [
        // Order is by version, not by date.
        ("2:F 1:P", "broken by driver 2"),
        (
            "10:P 9:F",
            "broken in 9, the first version tried, fixed by driver 10",
        ),
        // What has no verdict is passed over.
        ("1:P 2:S 3:B 4: 5:F", "broken by driver 5"),
        ("1:P 2:FB 3:S", "broken by driver 2"),
        ("1:P 2:B", ""),
        // New and edited cases.
        ("1: 2:F", "broken in 2, the first version tried"),
        ("1:P 2:F:edited", "broken in 2, the first version tried"),
        // A fault comes back, or gets worse.
        (
            "1:P 2:F 3:P 4:C",
            "broken by driver 2, fixed by driver 3 | broken by driver 4",
        ),
        ("1:P 2:F 3:H", "broken by driver 2, worse in 3 (hang)"),
        (
            "1:P 2:F 3:C 4:C",
            "broken by driver 2, worse in 3 (crash), still broken in 4",
        ),
        ("1:P 2:H 3:F", "broken by driver 2, still broken in 3"),
        // Flakes.
        ("1:P 2:PFPF", ""),
        ("1:P 2:f", ""),
        ("1:PF", ""),
        ("1:P 2:PFPF 3:F", ""),
        ("1:PPPPFPPPPP 2:F", ""),
        ("1:PPPPFPPPPP 2:FF", "broken by driver 2"),
        ("1:P 2:PFPF 3:FFFFFF", "broken by driver 3"),
        ("1:P 2:F 3:PFPF", "broken by driver 2"),
        ("1:PFFPFPFFF", ""),
        ("1:PFPF 2:P 3:F", "broken by driver 3"),
        ("1:PFPF 2:FFFFF", "broken in 2, the first version tried"),
        (
            "1:P 2:F 3:PFPF 4:F",
            "broken by driver 2, still broken in 4",
        ),
        // Changes on one stack.
        ("1:PPPFFF", "broken on 1 with no known cause"),
        (
            "1:PFPPPPPPFFFF 2:P",
            "broken on 1 with no known cause, fixed by driver 2",
        ),
        ("1:PFFFF", ""),
        ("1:PFFFFF", "broken on 1 with no known cause"),
        (
            "1:P 2:FPPPPP",
            "broken by driver 2, fixed on 2 with no known cause",
        ),
        (
            "1:P 2:FFFPPP",
            "broken by driver 2, fixed on 2 with no known cause",
        ),
        ("1/1:P 1/2:PPPFFF", "broken on 1 · 2 with no known cause"),
        // The SDK and the OS.
        ("1/1:P 2/2:F", "broken by driver 2 or SDK 2"),
        ("1//Os-22:P 1//Os-24:F", "broken by OS Os-24"),
        (
            "1/1:P 1/2:P 2/1:F 2/2:F",
            "broken by driver 2, still broken in 2 · 2",
        ),
        (
            "1/1:P 1/2:F 2/1:P 2/2:F",
            "broken by SDK 2, still broken in 2",
        ),
        (
            "1/1:F 1/2:P 2/1:F 2/2:P",
            "broken in 1 · 1, the first version tried, still broken in 2, fixed by SDK 2",
        ),
    ] {
        assert_eq!(stories(&of(runs)), expected, "{runs}");
    }
}

#[test]
fn a_long_steady_failure_stays_a_regression() {
    assert_eq!(
        stories(&of(&format!("1:PPP{}", "F".repeat(200)))),
        "broken on 1 with no known cause"
    );
}

#[test]
fn only_stacks_of_one_lineage_are_compared() {
    let changes: [fn(&mut Stack); 5] = [
        |it| it.device_name = "Another".into(),
        |it| it.os = "Windows 11".into(),
        |it| it.bits = Some(32),
        |it| it.label = Some("hot".into()),
        |it| it.env = [("A".into(), "1".into())].into(),
    ];
    for change in changes {
        let mut other = stack("2");
        change(&mut other);
        let cells = |verdict, start| Vec::from_iter(cell("a", "1", verdict, start, &[]));
        let history = history([(stack("1"), cells("P", 0)), (other, cells("F", 1))]);
        assert!(
            history.lineages.len() == 2
                && !history.faults().any(|(_, fault)| fault.is_regression())
        );
    }
}

#[test]
fn a_fault_says_when_its_revision_is_old_or_its_order_is_by_time() {
    let flags = |runs| {
        of(runs)
            .faults()
            .map(|(_, it)| (it.outdated, it.ordered_by_time()))
            .collect_vec()
    };
    assert_eq!(flags("1:P 2:F 3:P:edited"), [(true, false)]);
    assert_eq!(flags("zebra:P apple:F"), [(false, true)]);
    assert_eq!(flags("zebra:F apple:P"), [(false, true)]);
    assert_eq!(flags("1:PPPFFF"), [(false, false)]);
    assert_eq!(flags("1:F 2:F 3:P"), [(false, false)]);
}

#[test]
fn two_stacks_are_ordered_and_told_apart_by_driver_then_sdk_then_os() {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let column = |stack| Column::new(StackNo(0), stack, [DateTime::UNIX_EPOCH; 2], Vec::new());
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
        (
            stack("1/2"),
            stack("2/1"),
            Some(Less),
            &[Cause::Driver, Cause::Sdk],
        ),
        (
            stack("1/2/Os-1"),
            stack("1/1/Os-2"),
            Some(Greater),
            &[Cause::Sdk, Cause::Os],
        ),
        (stack("1/2"), stack("1"), None, &[Cause::Sdk]),
        (
            stack("1//Os-9"),
            stack("1//Os-10"),
            Some(Less),
            &[Cause::Os],
        ),
        (stack("1//One-1"), stack("1//Other-2"), None, &[Cause::Os]),
        (kernel("6.1"), kernel("6.8"), Some(Less), &[Cause::Os]),
        // What one side leaves unsaid is no difference.
        (stack("1"), kernel("6.8"), Some(Less), &[]),
        (kernel("6.8"), stack("1"), Some(Greater), &[]),
        // A module counts unless it only follows the driver's version.
        (
            module("1", "card 1"),
            module("2", "card 2"),
            Some(Less),
            &[Cause::Driver],
        ),
        (
            module("1", "card 7"),
            module("1", "card 8"),
            Some(Less),
            &[Cause::Os],
        ),
    ] {
        let (first, second) = (column(first), column(second));
        let found = (first.order(&second), first.differences(&second));
        assert_eq!(
            found,
            (order, causes.to_vec()),
            "{:?} {:?}",
            first.stack,
            second.stack
        );
    }
}

#[test]
fn a_run_is_in_progress_until_its_agent_has_been_silent_for_a_quarter_of_an_hour() {
    let heard = DateTime::UNIX_EPOCH;
    let mut column = Column::new(StackNo(0), stack("1"), [heard; 2], Vec::new());
    column.progress = Some(RunProgress {
        done: 0,
        planned: None,
        heard,
    });
    let is_running = |minutes| {
        column
            .running(heard + chrono::Duration::minutes(minutes))
            .is_some()
    };
    assert_eq!([is_running(14), is_running(15)], [true, false]);
}

#[test]
fn cases_that_begin_to_fail_alike_are_one_entry() {
    let messages = [
        ("a", "error in /tmp/x1.cl"),
        ("b", "error in /tmp/y2.cl"),
        ("c", "another"),
    ];
    let cells = |verdict, start| {
        messages
            .map(|(case, text)| Cell {
                message: Some(text.into()),
                ..cell(case, "1", verdict, start, &[]).unwrap()
            })
            .into()
    };
    let history = history([(stack("1"), cells("P", 0)), (stack("2"), cells("F", 1))]);
    assert_eq!(
        fault_groups::group(history.faults())
            .iter()
            .map(|it| it.faults.len())
            .collect_vec(),
        [2, 1]
    );
}

#[test]
fn a_time_is_flagged_only_when_it_grows_severalfold_beyond_its_noise() {
    for (before, after, flagged) in [
        (&[10, 11, 10][..], &[50, 52, 49][..], true),
        (&[10, 11, 10], &[20, 21, 20], false),
        (&[10, 2, 40], &[50, 52, 49], false),
        (&[10], &[500], false),
        (&[1, 1], &[4, 4], false),
    ] {
        let cells = |times: &[i64], start| {
            Vec::from_iter(cell("a", "1", &"P".repeat(times.len()), start, times))
        };
        let history = history([
            (stack("1"), cells(before, 0)),
            (stack("2"), cells(after, 1)),
        ]);
        assert_eq!(
            (history.slowdowns().count() == 1, history.faults().count()),
            (flagged, 0),
            "{before:?} {after:?}"
        );
    }
}

/// What becomes of a promise for the first fault.
fn outlook(history: &History, promised: &str) -> String {
    let (lineage, fault) = history.faults().next().unwrap();
    let mark = Mark {
        promised: Some(promised.into()),
        ..Mark::blank(StackNo(0), DateTime::UNIX_EPOCH)
    };
    mark.outlook(lineage, fault).to_string()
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
        assert_eq!(outlook(&of(runs), promised), expected, "{runs}");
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
        let history = history([(stack, Vec::from_iter(cell("a", "1", "F", 0, &[])))]);
        assert_eq!(outlook(&history, promised), expected);
    }
}

#[test]
fn an_edit_that_was_taken_back_neither_hides_a_fault_nor_takes_its_ticket() {
    let first = [
        cell("a", "real", "C", 0, &[]),
        cell("a", "typo", "F", 1, &[]),
        cell("a", "tried", "P", 2, &[]),
    ];
    let mut history = history([
        (stack("1"), first.into_iter().flatten().collect()),
        (stack("2"), Vec::from_iter(cell("a", "real", "P", 3, &[]))),
    ]);
    let matrix = matrix::Matrix::new(&history, &matrix::MatrixFilter::default());
    let looks = matrix.rows[0]
        .spots
        .iter()
        .flatten()
        .map(|spot| spot.cell.look())
        .collect_vec();
    assert_eq!(looks, ["crash", "pass"]);

    let marks = [(
        "a".into(),
        vec![Mark::blank(StackNo(0), DateTime::UNIX_EPOCH)],
    )]
    .into();
    history.catalog = Arc::new(Catalog {
        marks,
        ..Catalog::default()
    });
    let groups = fault_groups::group(history.faults());
    let marked = groups.iter().map(|it| {
        (
            it.first().revision().as_str(),
            history.mark(it.first()).is_some(),
        )
    });
    assert_eq!(marked.collect_vec(), [("real", true), ("typo", false)]);
}

fn runs(letters: &'static str) -> impl Strategy<Value = Vec<String>> {
    let numbered = |all: Vec<(u8, String)>| {
        (1..)
            .zip(all)
            .map(|(driver, (sdk, it))| format!("{}/{sdk}.{}:{it}", driver / 2, driver % 2))
            .collect()
    };
    prop::collection::vec((1..3_u8, letters), 1..9).prop_map(numbered)
}

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn the_order_in_which_drivers_were_run_changes_nothing(
        (ordered, shuffled) in runs("[PPFFHSBf]{0,5}").prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle())),
    ) {
        prop_assert_eq!(stories(&of(&shuffled.join(" "))), stories(&of(&ordered.join(" "))));
    }

    #[test]
    fn every_fault_rests_on_real_passes_and_failures_in_version_order(runs in runs("[PPFFHSBf]{0,7}")) {
        for (_, fault) in of(&runs.join(" ")).faults() {
            prop_assert!(fault.bad.iter().all(|it| it.cell().failures > 0 && it.cell().standing() != Standing::Flaky));
            prop_assert!(fault.last_good.iter().chain(&fault.fixed_in).all(|it| it.cell().passes > 0));
            let steps = fault.last_good.iter().chain([fault.first_bad()]).chain(&fault.fixed_in);
            prop_assert!(steps.tuple_windows().all(|(a, b)| a.column.order(&b.column).is_some_and(std::cmp::Ordering::is_le)));
        }
    }

    #[test]
    fn without_a_failure_there_is_no_fault(runs in runs("[PSBf]{0,9}")) {
        prop_assert_eq!(stories(&of(&runs.join(" "))), "");
    }
}
