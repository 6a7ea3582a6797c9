//! Names lineages and stacks, for every page, command and export.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    History,
    lineage::{DEFAULT_BITS, Lineage, LineageColumn},
};
use crate::{
    analysis::Column,
    model::{Stack, StackNo},
};

const SEPARATOR: &str = " · ";

impl Lineage {
    /// Returns a name such as `PoCL on AMD EPYC 7R13 (32-bit)`.
    pub fn name(&self) -> String {
        format!("{} on {}", self.family().name(), self.qualified_device())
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

    /// Returns the name, with a mark if these are reference results.
    pub fn marked_name(&self) -> String {
        if self.key.is_reference {
            format!("{} [reference results]", self.name())
        } else {
            self.name()
        }
    }

    /// Names the device, and then what tells this lineage from the device's other ones.
    pub fn qualified_device(&self) -> String {
        match self.qualifiers().as_slice() {
            [] => self.device_name().to_owned(),
            qualifiers => format!("{} ({})", self.device_name(), qualifiers.join(", ")),
        }
    }

    /// Returns the column's driver version, followed by what tells it from the lineage's other
    /// columns: `7.1 · stack limit 64 MiB`.
    pub fn column_label(&self, column: &Column) -> String {
        let label = self.label(column);
        let parts = [&label.version].into_iter().chain(&label.details);
        parts.chain(&label.conditions).join(SEPARATOR)
    }

    /// Returns the column's label without the conditions.
    pub fn versions_label(&self, column: &Column) -> String {
        let label = self.label(column);
        [&label.version]
            .into_iter()
            .chain(&label.details)
            .join(SEPARATOR)
    }

    /// Returns the column's label without the driver's version, if anything is left.
    pub fn distinction(&self, column: &Column) -> Option<String> {
        let label = self.label(column);
        let text = label
            .details
            .iter()
            .chain(&label.conditions)
            .join(SEPARATOR);
        (!text.is_empty()).then_some(text)
    }

    /// Returns the part of the label that tells the column from those with the same versions.
    pub fn conditions_label(&self, column: &Column) -> Option<String> {
        self.label(column).conditions.clone()
    }
}

impl LineageColumn<'_> {
    /// Returns a name such as `PoCL 7.1 · Debian 13`, for a place that shows the device apart.
    pub fn driver_name(&self) -> String {
        let driver = self.column.driver_label();
        match self.lineage.distinction(self.column) {
            Some(distinction) => format!("{driver}{SEPARATOR}{distinction}"),
            None => driver,
        }
    }

    /// Returns a name such as `PoCL 7.1 on AMD EPYC (reference)`, which needs nothing around it.
    pub fn full_name(&self) -> String {
        let device = self.lineage.qualified_device();
        self.marked(format!("{} on {device}", self.driver_name()))
    }

    /// Returns the name that exports give the stack: `PoCL on AMD EPYC: 7.1`.
    pub fn export_name(&self) -> String {
        let label = self.lineage.column_label(self.column);
        format!("{}: {label}", self.lineage.marked_name())
    }

    fn marked(&self, name: String) -> String {
        if self.column.is_reference {
            format!("{name} (reference)")
        } else {
            name
        }
    }
}

impl History {
    /// Names a run's stack with its device, even if this history has no column for it.
    pub fn name_of_stack(&self, no: StackNo, stack: &Stack) -> String {
        let Some(found) = self.find_column(no) else {
            let column = Column::new(no, stack.clone(), Default::default(), Vec::new());
            return format!(
                "{} on {}",
                column.driver_label(),
                column.parsed_stack.device_name
            );
        };
        format!(
            "{} on {}",
            found.driver_name(),
            found.lineage.qualified_device()
        )
    }
}

/// The names of stacks that stand together. No two are the same.
pub struct StackNames(HashMap<StackNo, String>);

impl StackNames {
    /// The devices are named only if they differ.
    pub fn among<'a>(stacks: impl IntoIterator<Item = LineageColumn<'a>>) -> Self {
        let stacks = stacks.into_iter().collect_vec();
        let mut devices = stacks.iter().map(|stack| stack.lineage.qualified_device());
        if devices.all_equal() {
            Self::with(stacks, |stack| stack.marked(stack.driver_name()))
        } else {
            Self::with(stacks, LineageColumn::full_name)
        }
    }

    /// Adds its number to each stack to which `name_of` gives the name of another.
    pub fn with<'a>(
        stacks: impl IntoIterator<Item = LineageColumn<'a>>,
        name_of: impl Fn(&LineageColumn<'a>) -> String,
    ) -> Self {
        let distinct = stacks.into_iter().unique_by(|stack| stack.column.no);
        let mut names = HashMap::new();
        for (name, namesakes) in distinct.into_group_map_by(name_of) {
            for stack in &namesakes {
                let no = stack.column.no;
                match namesakes.len() {
                    1 => names.insert(no, name.clone()),
                    _ => names.insert(no, format!("{name} @{no}")),
                };
            }
        }
        Self(names)
    }

    pub fn of(&self, column: &Column) -> &str {
        &self.0[&column.no]
    }
}
