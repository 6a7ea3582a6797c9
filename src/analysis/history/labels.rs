//! Works out what tells each column of a lineage from the others, with no more detail than it takes.

use std::sync::Arc;

use itertools::Itertools;

use crate::analysis::{Column, columns::condition_changes};

/// No two columns of a lineage have the same label.
pub struct ColumnLabel {
    /// This is the driver's version.
    pub version: String,
    /// These tell the column from others with that version, such as its SDK and its OS.
    pub details: Vec<String>,
    /// These tell it from the columns that differ only in their conditions.
    pub conditions: Option<String>,
}

/// Each of these may tell two stacks of one version apart. The first that does is shown first.
const DETAILS: [fn(&Column) -> Option<String>; 6] = [
    |column| column.sdk().map(String::from),
    |column| Some(column.stack.os.clone()),
    kernel_and_module,
    |column| Some(column.stack.driver().to_owned()),
    |column| Some(column.stack.device_name.clone()),
    |column| column.stack.pci_id.clone(),
];

fn kernel_and_module(column: &Column) -> Option<String> {
    let description = column.os_description();
    let rest = description
        .strip_prefix(&column.stack.os)?
        .strip_prefix(", ")?;
    Some(rest.to_owned())
}

/// Returns the label of each column, in their order.
pub fn of_columns(columns: &[Arc<Column>]) -> Vec<ColumnLabel> {
    let plain_label = |column: &Arc<Column>| ColumnLabel {
        version: column.version_label(),
        details: Vec::new(),
        conditions: None,
    };
    let mut labels = columns.iter().map(plain_label).collect_vec();

    for detail_of in DETAILS {
        for alike in indexes_of_equal_labels(&labels) {
            let details = alike.iter().map(|&index| detail_of(&columns[index]));
            if !details.clone().all_equal() {
                for (&index, detail) in alike.iter().zip(details) {
                    labels[index].details.extend(detail);
                }
            }
        }
    }

    for alike in indexes_of_equal_labels(&labels) {
        let others = alike.iter().map(|&index| &*columns[index]).collect_vec();
        for index in alike {
            labels[index].conditions = conditions_label(&columns[index], &others);
        }
    }

    for index in indexes_of_equal_labels(&labels).concat() {
        labels[index]
            .details
            .push(format!("@{}", columns[index].no));
    }
    labels
}

/// Returns a group for each label that several columns have.
fn indexes_of_equal_labels(labels: &[ColumnLabel]) -> Vec<Vec<usize>> {
    let groups = (0..labels.len()).into_group_map_by(|&index| {
        let label = &labels[index];
        (&label.version, &label.details, &label.conditions)
    });
    groups
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}

fn conditions_label(column: &Column, others: &[&Column]) -> Option<String> {
    let own = column.stack.conditions.as_ref()?;
    let other_conditions = others
        .iter()
        .filter(|other| other.is_variant_of(column))
        .filter_map(|variant| variant.stack.conditions.as_ref())
        .collect_vec();
    condition_changes::label(own, &other_conditions, column.no)
}
