//! Invented histories in which the conditions change.

use super::*;
use crate::model::{Conditions, Layer};

/// `driver` has no conditions. `driver+a+b` has those named: `stack=MIB`, `libNAME=FINGERPRINT`,
/// `layer=NAME.FINGERPRINT`, or a variable. `driver+` has recorded that there are none.
fn stack_under(name: &str) -> Stack {
    let Some((driver, parts)) = name.split_once('+') else {
        return stack(name);
    };
    let mut conditions = Conditions::default();
    for (key, value) in parts.split('+').filter_map(|part| part.split_once('=')) {
        if key == "stack" {
            conditions
                .limits
                .insert(key.into(), value.parse::<u64>().unwrap() << 20);
        } else if key == "layer" {
            let (name, fingerprint) = value.split_once('.').unwrap();
            conditions.layers.push(Layer {
                name: name.into(),
                fingerprint: fingerprint.into(),
            });
        } else if key.starts_with("lib") {
            conditions.files.insert(key.into(), value.into());
        } else {
            conditions.variables.insert(key.into(), value.into());
        }
    }
    Stack {
        conditions: Some(conditions),
        ..stack(driver)
    }
}

/// `stack:verdicts`, in the order in which they were run. A stack may come again.
fn played(text: &str) -> History {
    let runs = text
        .split(' ')
        .map(|entry| entry.split_once(':').unwrap())
        .collect_vec();
    let columns = (0..)
        .zip(&runs)
        .unique_by(|(_, run)| run.0)
        .map(|(first, (name, _))| {
            let own = (0..).zip(&runs).filter(|(_, run)| run.0 == *name);
            let cells = own.flat_map(|(start, run)| {
                let letters = (0..).zip(run.1.chars());
                letters.map(move |(index, it)| {
                    cell("a", "1", &it.to_string(), start * 10 + index, &[])
                })
            });
            let summed = cells.flatten().reduce(|mut sum, next| {
                let seen = next.latest;
                sum.add(ResultSummary {
                    result: seen,
                    flake: false,
                    lockup: None,
                    build_ns: None,
                    kernel_ns: None,
                });
                sum
            });
            let first_verdict = (0..)
                .zip(&runs)
                .find(|(_, run)| run.0 == *name && !run.1.is_empty());
            let at = |start: i64| DateTime::from_timestamp(start * 10_000, 0).unwrap();
            let summed = summed.map(|cell| {
                let since = first_verdict
                    .filter(|_| cell.passes == 0)
                    .map(|(start, _)| at(start));
                Cell {
                    failing_since: since,
                    ..cell
                }
            });
            let cells = Vec::from_iter(summed);
            Arc::new(Column::new(
                StackNo(first),
                stack_under(name),
                [at(first); 2],
                cells,
            ))
        });
    History::new(&columns.collect_vec(), Arc::default(), &History::default())
}

#[test]
fn a_step_names_the_conditions_that_differ_across_it() {
    for (runs, expected) in [
        (
            "1+stack=64:P 2+stack=8:F",
            "broken by driver 2 or {stack limit 64 MiB to 8 MiB}",
        ),
        ("1+X=1:P 1+:F", "broken on 1 by {X no longer set}"),
        (
            "1+libclc=a:P 1+libclc=b:F",
            "broken on 1 by {libclc changed}",
        ),
        // Another version brings other files, and what is unknown is no difference.
        ("1+libclc=a:P 2+libclc=b:F", "broken by driver 2"),
        ("1:P 2+X=1+stack=8:F", "broken by driver 2"),
        ("1+X=1:P 2:F", "broken by driver 2"),
        // A later run shows which of two changes it was.
        (
            "1+X=1:P 2+:F 1+:F",
            "broken on 1 by {X no longer set}, still broken in 2",
        ),
        ("1+X=1:P 2+:F 2+X=1:P", "broken on 2 by {X no longer set}"),
        (
            "1+X=1:P 2+:F 2+X=1:F",
            "broken by driver 2, still broken in 2",
        ),
        // The stack on which the case fails is older than the case.
        ("1+: 1+X=1:P 1+:F", "broken on 1 by {X no longer set}"),
        // A change can also mend.
        (
            "1+:P 2+:F 2+X=1:P",
            "broken by driver 2, fixed on 2 by {X set to 1}",
        ),
        (
            "1+libclc=a:P 1+libclc=b:F 1+libclc=c:P",
            "broken on 1 by {libclc changed}, fixed on 1 by {libclc changed}",
        ),
        (
            "1+libclc=a:P 1+libclc=b:F 2+libclc=c:P",
            "broken on 1 by {libclc changed}, fixed by driver 2",
        ),
        // Going back to a setting neither breaks nor fixes anything.
        (
            "1+:P 1+X=1:F 1+:P 1+X=1:F 1+:P",
            "broken on 1 by {X set to 1}",
        ),
        (
            "1+:P 1+X=1:F 2+:P 2+X=1:F 3+:P",
            "broken on 1 by {X set to 1}, still broken in 2",
        ),
        (
            "1+:P 1+X=1:F 2+:P 2+X=1:P",
            "broken on 1 by {X set to 1}, fixed by driver 2",
        ),
        // While both settings are in use, the one that passes is no fix. Newer files are one.
        ("1+:P 2+:F 2+X=1:P 2+:F", "broken by driver 2"),
        (
            "1+libclc=z:P 2+libclc=a:F 2+libclc=b:P 2+libclc=a:F",
            "broken by driver 2, fixed on 2 by {libclc changed}",
        ),
        // A fault under one setting does not hide a later one under another.
        (
            "1+:P 1+X=1:F 2+:F",
            "broken on 1 by {X set to 1} | broken by driver 2",
        ),
        (
            "1+:P 1+X=1:F 2+:F 3+X=1:P",
            "broken on 1 by {X set to 1}, fixed by driver 3 | broken by driver 2",
        ),
        (
            "1+:P 2+X=1:F 3+:F",
            "broken by driver 2 or {X set to 1}, still broken in 3",
        ),
        // An old result without conditions is a precedent for the first that are recorded.
        ("1/1:P 2/2:F 3/1+:P", "broken by driver 2 or SDK 2"),
        // An old result without conditions is no precedent once others are known.
        (
            "1:P 2+:F 2+X=1:P",
            "broken by driver 2, fixed on 2 by {X set to 1}",
        ),
    ] {
        let expected = expected
            .replace('{', "a change of conditions (")
            .replace('}', ")");
        let history = played(runs);
        assert_eq!(stories(&history), expected, "{runs}");
        assert!(
            history.faults().all(|(_, fault)| !fault.ordered_by_time()),
            "{runs}"
        );
        assert!(
            history.lineages.len() == 1 && !history.lineages[0].ordered_by_time(),
            "{runs}"
        );
    }
}

#[test]
fn each_kind_of_change_has_its_cause_and_its_words() {
    use Cause::*;
    for (before, after, causes, words) in [
        (
            "1+stack=1024",
            "1+",
            &[Limits][..],
            "stack limit 1 GiB to unlimited",
        ),
        (
            "1+X=1",
            "1+X=2+Y=3",
            &[Variables],
            "X changed from 1 to 2; Y set to 3",
        ),
        (
            "1+layer=a.1",
            "1+layer=b.1",
            &[Layers],
            "layer a removed; layer b added",
        ),
        ("1+layer=a.1", "1+layer=a.2", &[Layers], "layer a changed"),
        (
            "1+layer=a.1+layer=b.1",
            "1+layer=b.1+layer=a.1",
            &[Layers],
            "layers now in the order b, a",
        ),
        (
            "1+liba=1",
            "1+libb=1",
            &[Files],
            "liba no longer in use; libb now in use",
        ),
        (
            "1+liba=1+X=1",
            "2+liba=2",
            &[Driver, Variables],
            "X no longer set; liba changed",
        ),
    ] {
        let history = played(&format!("{before}:P {after}:F"));
        let (_, fault) = history.faults().next().unwrap();
        let changes = fault.breaking_step().unwrap().conditions_changed();
        assert_eq!(fault.cause(), causes, "{before} {after}");
        assert_eq!(changes.iter().map(|change| &change.text).join("; "), words);
    }
}

#[test]
fn a_limit_is_given_exactly_in_its_own_unit() {
    for (key, value, expected) in [
        ("address_space", 800_000 << 10, "800000 KiB"),
        ("data", 1000, "1000 bytes"),
        ("file_size", 0, "0 bytes"),
        ("processor_time", 1024, "1024 s"),
        ("of_a_newer_agent", 1024, "1024"),
    ] {
        assert_eq!(
            crate::analysis::columns::condition_changes::limit_amount(key, value),
            expected
        );
    }
}

#[test]
fn columns_that_differ_only_in_their_conditions_have_labels_that_say_how() {
    let long = "x".repeat(58);
    for (stacks, expected) in [
        ("1+X=1: 2+X=2:", "1 | 2".to_owned()),
        ("1+stack=8+Y=1: 1+stack=8+Y=1+X=1:", "1 | 1 · X=1".into()),
        (
            "1+stack=8: 1+:",
            "1 · stack limit 8 MiB | 1 · stack limit unlimited".into(),
        ),
        (
            "1+libclc=0123456789: 1+libclc=abcdefabcd:",
            "1 · libclc 012345 | 1 · libclc abcdef".into(),
        ),
        ("1+: 1+layer=a.1:", "1 | 1 · layer a".into()),
        (
            "1+: 1+layer=a.1: 1+layer=a.2:",
            "1 | 1 · layer a 1 | 1 · layer a 2".into(),
        ),
        (
            &format!("1+X={long}: 1+X={long}y:"),
            format!("1 · X={long} | 1 · X={long}… @1"),
        ),
    ] {
        let history = played(stacks);
        let labels = history
            .columns()
            .map(|(lineage, it)| lineage.label(it))
            .join(" | ");
        assert_eq!(labels, expected);
    }
}
