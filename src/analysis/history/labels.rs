//! Names a lineage and its columns, with no more detail than it takes to tell them apart.

use itertools::Itertools;

use super::lineage::{DEFAULT_BITS, Lineage};
use crate::analysis::{Column, columns::condition_changes};

impl Lineage {
    /// Returns a name such as `PoCL on AMD EPYC 7R13 (32-bit)`.
    pub fn name(&self) -> String {
        let name = format!("{} on {}", self.family().name(), self.device_name());
        match self.qualifiers().as_slice() {
            [] => name,
            qualifiers => format!("{name} ({})", qualifiers.join(", ")),
        }
    }

    /// Returns the name that the newest driver gives the device.
    pub fn device_name(&self) -> &str {
        &self.newest_column().parsed_stack.device_name
    }

    /// Returns what sets the lineage apart from others of its device. Linux and 64 bits are not
    /// mentioned.
    pub fn qualifiers(&self) -> Vec<String> {
        let key = &self.key;
        let mut qualifiers = Vec::new();
        if let Some(label) = &key.label {
            qualifiers.push(label.clone());
        }
        if key.os_family != "linux" {
            qualifiers.push(key.os_family.clone());
        }
        if key.bits != DEFAULT_BITS {
            qualifiers.push(format!("{}-bit", key.bits));
        }
        for (name, value) in &key.env {
            qualifiers.push(format!("{name}={value}"));
        }
        qualifiers
    }

    /// Returns the column's driver version, followed by its SDK, OS and conditions where those tell
    /// it from other columns: `7.1 · stack limit 64 MiB`.
    pub fn column_label(&self, column: &Column) -> String {
        let versions = self.versions_label(column);
        match self.conditions_label(column) {
            Some(conditions) => format!("{versions} · {conditions}"),
            None => versions,
        }
    }

    /// Returns the column's label without the conditions.
    pub fn versions_label(&self, column: &Column) -> String {
        let version = column.version_label();
        let mut alike: Vec<&Column> = self
            .columns
            .iter()
            .map(AsRef::as_ref)
            .filter(|other: &&Column| other.version_label() == version)
            .collect();
        let mut parts = vec![version];

        let sdks_differ = !alike.iter().map(|other| other.sdk()).all_equal();
        if sdks_differ && let Some(sdk) = column.sdk() {
            parts.push(sdk.to_owned());
        }

        alike.retain(|other| other.sdk() == column.sdk());
        if !alike.iter().map(|other| &other.stack.os).all_equal() {
            parts.push(column.stack.os.clone());
        } else if !alike.iter().map(|other| other.os_description()).all_equal() {
            // Only the kernel or its module tells the columns apart.
            parts.push(column.os_description());
        }

        parts.join(" · ")
    }

    /// Returns the part of the label that tells the column from those with the same versions.
    pub fn conditions_label(&self, column: &Column) -> Option<String> {
        let own = column.stack.conditions.as_ref()?;
        let others = self
            .variants_of(column)
            .filter_map(|variant| variant.stack.conditions.as_ref())
            .collect_vec();
        condition_changes::label(own, &others, column.no)
    }
}
