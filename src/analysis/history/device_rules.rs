//! Decides which stacks are of the same device, after the user's `stacks merge` and `stacks split`.

use std::sync::Arc;

use crate::{analysis::Column, model::StackNo};

/// What a user has said about the device of a stack. A rule also holds for later stacks.
#[derive(Clone, Copy, Debug)]
pub enum DeviceRule {
    /// The device of `stack` is the same as that of `into`.
    Merge { stack: StackNo, into: StackNo },
    /// The name that this stack's driver reports is a device of its own.
    Split(StackNo),
}

/// Returns the key of each column's device, in the order of the columns.
///
/// The rules are applied from first to last. One that names a stack without a column is ignored.
pub fn device_keys(columns: &[Arc<Column>], rules: &[DeviceRule]) -> Vec<String> {
    let mut keys: Vec<String> = columns
        .iter()
        .map(|column| column.parsed_stack.device_key.clone())
        .collect();
    let index_of = |stack| columns.iter().position(|column| column.no == stack);

    for (rule_number, rule) in rules.iter().enumerate() {
        match *rule {
            DeviceRule::Merge { stack: from, into } => {
                if let (Some(from), Some(into)) = (index_of(from), index_of(into)) {
                    merge(&mut keys, from, into);
                }
            }
            DeviceRule::Split(stack) => {
                if let Some(index) = index_of(stack) {
                    split(&mut keys, columns, &columns[index], rule_number);
                }
            }
        }
    }
    keys
}

/// Replaces every key that equals the one at index `from` with the one at index `into`.
fn merge(keys: &mut [String], from: usize, into: usize) {
    let old_key = keys[from].clone();
    let new_key = keys[into].clone();
    for key in keys {
        if *key == old_key {
            key.clone_from(&new_key);
        }
    }
}

/// Gives a new key to every column whose driver reports the same name as that of `example`.
fn split(keys: &mut [String], columns: &[Arc<Column>], example: &Column, rule_number: usize) {
    let new_key = format!("{}#{rule_number}", example.parsed_stack.device_key);
    for (key, column) in keys.iter_mut().zip(columns) {
        let same_family = column.parsed_stack.family == example.parsed_stack.family;
        let same_name = column.stack.device_name.trim() == example.stack.device_name.trim();
        if same_family && same_name {
            key.clone_from(&new_key);
        }
    }
}
