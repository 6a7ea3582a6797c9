//! Says what differs between two sets of [`Conditions`], in words that a user can act on.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::cause::Cause;
use crate::model::{Conditions, Layer, ProcessLimit, StackNo};

/// The conditions in a column's label are cut after this many characters.
const MAX_LABEL_CHARS: usize = 60;
/// A label shows this many characters of a fingerprint.
const FINGERPRINT_CHARS: usize = 6;
/// A change has this name if the same layers stand in another order.
const LAYER_ORDER: &str = "OPENCL_LAYERS";

/// One condition that differs across a step. Programs rely on these fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConditionChange {
    pub kind: Cause,
    pub name: String,
    /// Each side holds a value or a fingerprint. `None` means unlimited, not set or not loaded.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Describes the change, as in `stack limit 64 MiB to 8 MiB`.
    pub text: String,
}

/// Returns the changes to the limits, then to the variables, the layers and the files.
pub fn between(before: &Conditions, after: &Conditions) -> Vec<ConditionChange> {
    if before == after {
        return Vec::new();
    }

    let mut changes = Vec::new();
    for kind in [Cause::Limits, Cause::Variables, Cause::Layers, Cause::Files] {
        let old_values = values_by_name(before, kind);
        let new_values = values_by_name(after, kind);
        for name in old_values.keys().merge(new_values.keys()).dedup() {
            let old = old_values.get(name).map(String::as_str);
            let new = new_values.get(name).map(String::as_str);
            if old != new {
                changes.push(ConditionChange::new(kind, name, old, new));
            }
        }

        // Only the layers have an order, which can change while each of them stays the same.
        if kind == Cause::Layers && old_values == new_values && before.layers != after.layers {
            changes.push(ConditionChange::layer_order(&before.layers, &after.layers));
        }
    }
    changes
}

/// Describes each limit, variable and layer that is set, as in `stack limit 8 MiB` or `NAME=value`.
pub fn describe_settings(conditions: &Conditions) -> Vec<String> {
    between(&Conditions::default(), conditions)
        .iter()
        .filter(|change| change.kind != Cause::Files)
        .filter_map(ConditionChange::describe_new_state)
        .collect()
}

/// Describes what sets a stack's conditions apart from the others, as in `stack limit 8 MiB`.
pub fn label(own: &Conditions, others: &[&Conditions], stack: StackNo) -> Option<String> {
    let changes = others.iter().flat_map(|other| between(other, own));

    // Of two changes to one layer, the one with an earlier fingerprint says more, so it is kept.
    let label = changes
        .sorted_by_key(|change| (change.kind, change.name.clone(), change.before.is_none()))
        .dedup_by(|a, b| a.kind == b.kind && a.name == b.name)
        .filter_map(|change| change.describe_new_state())
        .join(", ");

    if label.is_empty() {
        return None;
    }
    if label.chars().count() <= MAX_LABEL_CHARS {
        return Some(label);
    }
    // The stack's number keeps a label that is cut unlike the others.
    let start: String = label.chars().take(MAX_LABEL_CHARS).collect();
    Some(format!("{start}… @{stack}"))
}

fn values_by_name(conditions: &Conditions, kind: Cause) -> BTreeMap<String, String> {
    let Conditions {
        limits,
        variables,
        layers,
        files,
    } = conditions;
    match kind {
        Cause::Limits => limits
            .iter()
            .map(|(name, amount)| (name.clone(), amount.to_string()))
            .collect(),
        Cause::Variables => variables.clone(),
        Cause::Layers => layers
            .iter()
            .map(|layer| (layer.name.clone(), layer.fingerprint.clone()))
            .collect(),
        Cause::Files => files.clone(),
        Cause::Driver | Cause::Sdk | Cause::Os => BTreeMap::new(),
    }
}

impl ConditionChange {
    fn new(kind: Cause, name: &str, before: Option<&str>, after: Option<&str>) -> Self {
        Self {
            kind,
            name: name.into(),
            before: before.map(String::from),
            after: after.map(String::from),
            text: describe_change(kind, name, before, after),
        }
    }

    fn layer_order(before: &[Layer], after: &[Layer]) -> Self {
        let names = |layers: &[Layer]| layers.iter().map(|layer| &layer.name).join(", ");
        Self {
            kind: Cause::Layers,
            name: LAYER_ORDER.into(),
            before: Some(names(before)),
            after: Some(names(after)),
            text: format!("layers now in the order {}", names(after)),
        }
    }

    /// Describes the condition as it is after the step. A variable, layer or file that is gone
    /// needs no mention.
    fn describe_new_state(&self) -> Option<String> {
        let name = &self.name;
        if self.kind == Cause::Limits {
            let amount = amount_or_unlimited(name, self.after.as_deref());
            return Some(format!("{} {amount}", limit_name(name)));
        }

        let value = self.after.as_ref()?;
        let fingerprint: String = value.chars().take(FINGERPRINT_CHARS).collect();
        Some(match self.kind {
            Cause::Variables => format!("{name}={value}"),
            Cause::Layers if name == LAYER_ORDER => format!("layers {value}"),
            Cause::Layers if self.before.is_none() => format!("layer {name}"),
            Cause::Layers => format!("layer {name} {fingerprint}"),
            _ => format!("{name} {fingerprint}"),
        })
    }
}

fn describe_change(kind: Cause, name: &str, before: Option<&str>, after: Option<&str>) -> String {
    match (kind, before, after) {
        (Cause::Limits, ..) => {
            let old = amount_or_unlimited(name, before);
            let new = amount_or_unlimited(name, after);
            format!("{} {old} to {new}", limit_name(name))
        }

        (Cause::Variables, _, None) => format!("{name} no longer set"),
        (Cause::Variables, None, Some(new)) => format!("{name} set to {new}"),
        (Cause::Variables, Some(old), Some(new)) => format!("{name} changed from {old} to {new}"),

        (Cause::Layers, None, _) => format!("layer {name} added"),
        (Cause::Layers, _, None) => format!("layer {name} removed"),
        (Cause::Layers, ..) => format!("layer {name} changed"),

        // Only the driver's files remain.
        (_, None, _) => format!("{name} now in use"),
        (_, _, None) => format!("{name} no longer in use"),
        _ => format!("{name} changed"),
    }
}

/// Turns a key such as `address_space` into `address space limit`.
pub fn limit_name(key: &str) -> String {
    format!("{} limit", key.replace('_', " "))
}

/// Writes the value of a limit with its unit, as in `8 MiB`.
pub fn limit_amount(key: &str, value: u64) -> String {
    match key.parse() {
        Ok(ProcessLimit::ProcessorTime) => format!("{value} s"),
        Ok(_) => exact_size(value),
        // Only a newer agent knows this limit, and so its unit.
        Err(_) => value.to_string(),
    }
}

/// Writes a size in the largest unit that keeps it exact.
fn exact_size(bytes: u64) -> String {
    for (unit, unit_bytes) in [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)] {
        if bytes > 0 && bytes.is_multiple_of(unit_bytes) {
            return format!("{} {unit}", bytes / unit_bytes);
        }
    }
    format!("{bytes} bytes")
}

fn amount_or_unlimited(key: &str, value: Option<&str>) -> String {
    match value.and_then(|value| value.parse().ok()) {
        Some(amount) => limit_amount(key, amount),
        None => "unlimited".into(),
    }
}
