//! Tests invented histories in which the conditions change.

use super::*;
use crate::{
    analysis::columns::condition_changes::limit_amount,
    model::{Conditions, Layer},
};

/// Makes a stack from its driver, followed by `+` and a condition for each that it has.
///
/// A condition is `stack=MIB`, `libNAME=FINGERPRINT`, `layer=NAME.FINGERPRINT`, or a variable. The
/// stack `1+` has recorded that there are none, while `1` has not recorded its conditions.
fn stack_with_conditions(name: &str) -> Stack {
    let Some((driver, parts)) = name.split_once('+') else {
        return stack(name);
    };

    let mut conditions = Conditions::default();
    for (key, value) in parts.split('+').filter_map(|part| part.split_once('=')) {
        if key == "stack" {
            let mebibytes: u64 = value.parse().unwrap();
            conditions.limits.insert(key.into(), mebibytes << 20);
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

/// Works like [`history_of`], but a stack can have conditions and can run more than once.
fn history_with_conditions(text: &str) -> History {
    let runs = text
        .split(' ')
        .map(|word| word.split_once(':').unwrap())
        .collect_vec();

    let mut columns = Vec::new();
    for name in runs.iter().map(|&(name, _)| name).unique() {
        let mut first_period = None;
        let mut own_results = Vec::new();
        for (period, &(run_name, letters)) in (0..).zip(&runs) {
            if run_name == name {
                first_period.get_or_insert(period);
                own_results.extend(results(letters, period));
            }
        }

        let mut cells = cells_of_one_case(&own_results);
        if let Some(cell) = cells.first_mut()
            && cell.passes == 0
        {
            cell.failing_since = Some(own_results[0].result.at);
        }
        let stack = stack_with_conditions(name);
        columns.push(column(first_period.unwrap(), stack, cells));
    }
    history(columns)
}

/// In the expected texts, braces stand for `a change of conditions (…)`.
#[test]
#[rustfmt::skip]
fn a_step_names_the_conditions_that_differ_across_it() {
    for (runs, expected) in [
        ("1+stack=64:P 2+stack=8:F", "broken by driver 2 or {stack limit 64 MiB to 8 MiB}"),
        ("1+X=1:P 1+:F", "broken on 1 by {X no longer set}"),
        ("1+libclc=a:P 1+libclc=b:F", "broken on 1 by {libclc changed}"),
        // Another version brings other files, and what is unknown is no difference.
        ("1+libclc=a:P 2+libclc=b:F", "broken by driver 2"),
        ("1:P 2+X=1+stack=8:F", "broken by driver 2"),
        ("1+X=1:P 2:F", "broken by driver 2"),
        // A later run shows which of two changes it was.
        ("1+X=1:P 2+:F 1+:F", "broken on 1 by {X no longer set}, still broken in 2"),
        ("1+X=1:P 2+:F 2+X=1:P", "broken on 2 by {X no longer set}"),
        ("1+X=1:P 2+:F 2+X=1:F", "broken by driver 2, still broken in 2"),
        // The stack on which the case fails is older than the case.
        ("1+: 1+X=1:P 1+:F", "broken on 1 by {X no longer set}"),
        // A change can also mend.
        ("1+:P 2+:F 2+X=1:P", "broken by driver 2, fixed on 2 by {X set to 1}"),
        ("1+libclc=a:P 1+libclc=b:F 1+libclc=c:P", "broken on 1 by {libclc changed}, fixed on 1 by {libclc changed}"),
        ("1+libclc=a:P 1+libclc=b:F 2+libclc=c:P", "broken on 1 by {libclc changed}, fixed by driver 2"),
        // Going back to a setting neither breaks nor fixes anything.
        ("1+:P 1+X=1:F 1+:P 1+X=1:F 1+:P", "broken on 1 by {X set to 1}"),
        ("1+:P 1+X=1:F 2+:P 2+X=1:F 3+:P", "broken on 1 by {X set to 1}, still broken in 2"),
        ("1+:P 1+X=1:F 2+:P 2+X=1:P", "broken on 1 by {X set to 1}, fixed by driver 2"),
        // While both settings are in use, the one that passes is no fix. Newer files are one.
        ("2+:F 2+X=1:P", "broken in 2, the first version tried, fixed on 2 by {X set to 1}"),
        ("2+:F 2+X=1:P 2+:F", "broken in 2, the first version tried"),
        ("1+:P 2+:F 2+X=1:P 2+:F", "broken by driver 2"),
        ("1+libclc=z:P 2+libclc=a:F 2+libclc=b:P 2+libclc=a:F", "broken by driver 2, fixed on 2 by {libclc changed}"),
        // A fault under one setting does not hide a later one under another.
        ("1+:P 1+X=1:F 2+:F", "broken on 1 by {X set to 1} | broken by driver 2"),
        ("1+:P 1+X=1:F 2+:F 3+X=1:P", "broken on 1 by {X set to 1}, fixed by driver 3 | broken by driver 2"),
        ("1+:P 2+X=1:F 3+:F", "broken by driver 2 or {X set to 1}, still broken in 3"),
        // An old result without conditions is a precedent for the first that are recorded.
        ("1/1:P 2/2:F 3/1+:P", "broken by driver 2 or SDK 2"),
        // An old result without conditions is no precedent once others are known.
        ("1:P 2+:F 2+X=1:P", "broken by driver 2, fixed on 2 by {X set to 1}"),
    ] {
        let expected = expected
            .replace('{', "a change of conditions (")
            .replace('}', ")");
        let history = history_with_conditions(runs);
        assert_eq!(described_faults(&history), expected, "{runs}");
        assert!(history.faults().all(|(_, fault)| !fault.is_ordered_by_time()), "{runs}");
        assert_eq!(history.lineages.len(), 1, "{runs}");
        assert!(!history.lineages[0].is_ordered_by_time(), "{runs}");
    }
}

#[test]
#[rustfmt::skip]
fn each_kind_of_change_has_its_cause_and_its_words() {
    use Cause::*;
    for (before, after, causes, words) in [
        ("1+stack=1024", "1+", &[Limits][..], "stack limit 1 GiB to unlimited"),
        ("1+X=1", "1+X=2+Y=3", &[Variables], "X changed from 1 to 2; Y set to 3"),
        ("1+layer=a.1", "1+layer=b.1", &[Layers], "layer a removed; layer b added"),
        ("1+layer=a.1", "1+layer=a.2", &[Layers], "layer a changed"),
        ("1+layer=a.1+layer=b.1", "1+layer=b.1+layer=a.1", &[Layers], "layers now in the order b, a"),
        ("1+liba=1", "1+libb=1", &[Files], "liba no longer in use; libb now in use"),
        ("1+liba=1+X=1", "2+liba=2", &[Driver, Variables], "X no longer set; liba changed"),
    ] {
        let history = history_with_conditions(&format!("{before}:P {after}:F"));
        let (_, fault) = history.faults().next().unwrap();
        let changes = fault.breaking_step().unwrap().conditions_changed();
        assert_eq!(fault.broken_by(), causes, "{before} {after}");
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
        assert_eq!(limit_amount(key, value), expected);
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
        let history = history_with_conditions(stacks);
        let labels = history
            .lineage_columns()
            .map(|LineageColumn { lineage, column }| lineage.column_label(column))
            .join(" | ");
        assert_eq!(labels, expected);
    }
}
