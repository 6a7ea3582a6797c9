//! What differs between two sets of [`Conditions`], in words that a user can act on.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    analysis::Cause,
    model::{Conditions, Layer, ProcessLimit, StackNo},
};

/// How many characters of a label may be conditions.
const LONGEST_LABEL: usize = 60;
/// How many characters of a fingerprint a label shows.
const SHORT_FINGERPRINT: usize = 6;

/// One condition that differs across a step. Programs rely on these fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConditionChange {
    pub kind: Cause,
    pub name: String,
    /// A value or a fingerprint. `None` stands for unlimited, not set or not loaded.
    pub before: Option<String>,
    pub after: Option<String>,
    /// `stack limit 64 MiB to 8 MiB`
    pub text: String,
}

/// The limits come first, then the variables, the layers and the files.
pub fn changes(before: &Conditions, after: &Conditions) -> Vec<ConditionChange> {
    let mut found = Vec::new();
    if before == after {
        return found;
    }
    for kind in [Cause::Limits, Cause::Variables, Cause::Layers, Cause::Files] {
        let (old, new) = (values(before, kind), values(after, kind));
        for name in old.keys().merge(new.keys()).dedup() {
            if old.get(name) != new.get(name) {
                found.push(ConditionChange::new(
                    kind,
                    name,
                    old.get(name),
                    new.get(name),
                ));
            }
        }
        // Only the layers have an order, which can change while each of them stays.
        if kind == Cause::Layers && old == new && before.layers != after.layers {
            found.push(reordering(&before.layers, &after.layers));
        }
    }
    found
}

/// The limits, variables and layers that are set: `stack limit 8 MiB`, `NAME=value`.
pub fn settings_in_words(conditions: &Conditions) -> Vec<String> {
    let set = changes(&Conditions::default(), conditions);
    let settings = set.iter().filter(|change| change.kind != Cause::Files);
    settings.filter_map(ConditionChange::outcome).collect()
}

/// The conditions of one kind, by name.
fn values(conditions: &Conditions, kind: Cause) -> BTreeMap<String, String> {
    let Conditions {
        limits,
        variables,
        layers,
        files,
    } = conditions;
    match kind {
        Cause::Limits => limits
            .iter()
            .map(|(name, it)| (name.clone(), it.to_string()))
            .collect(),
        Cause::Variables => variables.clone(),
        Cause::Layers => layers
            .iter()
            .map(|it| (it.name.clone(), it.fingerprint.clone()))
            .collect(),
        Cause::Files => files.clone(),
        Cause::Driver | Cause::Sdk | Cause::Os => BTreeMap::new(),
    }
}

impl ConditionChange {
    fn new(kind: Cause, name: &str, before: Option<&String>, after: Option<&String>) -> Self {
        let text = match (kind, before, after) {
            (Cause::Limits, ..) => {
                format!(
                    "{} {} to {}",
                    limit_name(name),
                    amount(name, before),
                    amount(name, after)
                )
            }
            (Cause::Variables, _, None) => format!("{name} no longer set"),
            (Cause::Variables, None, Some(new)) => format!("{name} set to {new}"),
            (Cause::Variables, Some(old), Some(new)) => {
                format!("{name} changed from {old} to {new}")
            }
            (Cause::Layers, None, _) => format!("layer {name} added"),
            (Cause::Layers, _, None) => format!("layer {name} removed"),
            (Cause::Layers, ..) => format!("layer {name} changed"),
            (_, None, _) => format!("{name} now in use"),
            (_, _, None) => format!("{name} no longer in use"),
            _ => format!("{name} changed"),
        };
        Self {
            kind,
            name: name.into(),
            before: before.cloned(),
            after: after.cloned(),
            text,
        }
    }

    /// The condition as it is after the step. A variable or layer that is gone needs no mention.
    fn outcome(&self) -> Option<String> {
        let Self {
            kind,
            name,
            before,
            after,
            ..
        } = self;
        if *kind == Cause::Limits {
            return Some(format!(
                "{} {}",
                limit_name(name),
                amount(name, after.as_ref())
            ));
        }
        let value = after.as_ref()?;
        let short: String = value.chars().take(SHORT_FINGERPRINT).collect();
        Some(match kind {
            Cause::Variables => format!("{name}={value}"),
            Cause::Layers if name == LAYER_ORDER => format!("layers {value}"),
            Cause::Layers if before.is_none() => format!("layer {name}"),
            Cause::Layers => format!("layer {name} {short}"),
            _ => format!("{name} {short}"),
        })
    }
}

/// The name of the change in which the same layers stand in another order.
const LAYER_ORDER: &str = "OPENCL_LAYERS";

fn reordering(before: &[Layer], after: &[Layer]) -> ConditionChange {
    let list = |layers: &[Layer]| layers.iter().map(|layer| &layer.name).join(", ");
    ConditionChange {
        kind: Cause::Layers,
        name: LAYER_ORDER.into(),
        before: Some(list(before)),
        after: Some(list(after)),
        text: format!("layers now in the order {}", list(after)),
    }
}

/// `address space limit`
pub fn limit_name(key: &str) -> String {
    format!("{} limit", key.replace('_', " "))
}

/// `8 MiB`, in the largest unit that keeps it exact. A limit of a newer agent is a bare number.
pub fn limit_amount(key: &str, value: u64) -> String {
    match key.parse() {
        Err(_) => value.to_string(),
        Ok(ProcessLimit::ProcessorTime) => format!("{value} s"),
        Ok(_) => {
            let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
            let fits = |(_, size): &(&str, u64)| value > 0 && value.is_multiple_of(*size);
            let (unit, size) = units.into_iter().find(fits).unwrap_or(("bytes", 1));
            format!("{} {unit}", value / size)
        }
    }
}

fn amount(key: &str, value: Option<&String>) -> String {
    let number = value.and_then(|value| value.parse().ok());
    number.map_or_else(|| "unlimited".into(), |number| limit_amount(key, number))
}

/// What sets a stack's conditions apart from the others': `stack limit 8 MiB`. A label that has to
/// be cut ends in the stack's number, so that it stays unlike the others.
pub fn label(own: &Conditions, others: &[&Conditions], stack: StackNo) -> Option<String> {
    let differences = others.iter().flat_map(|other| changes(other, own));
    // Of two changes to one layer, that with a fingerprint before it says more.
    let whole = differences
        .sorted_by_key(|it| (it.kind, it.name.clone(), it.before.is_none()))
        .dedup_by(|a, b| a.kind == b.kind && a.name == b.name)
        .filter_map(|change| change.outcome())
        .join(", ");
    if whole.chars().count() > LONGEST_LABEL {
        let start: String = whole.chars().take(LONGEST_LABEL).collect();
        return Some(format!("{start}… @{stack}"));
    }
    (!whole.is_empty()).then_some(whole)
}
