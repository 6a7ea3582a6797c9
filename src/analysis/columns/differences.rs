//! Compares the stacks of two columns: what differs between them, and which is older.
//!
//! A stack has three versions: those of the driver, the SDK and the OS. Its conditions are of two
//! sorts: the settings (limits, variables and layers) and the driver's files. What only one of the
//! two stacks has recorded is no difference.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{
    cause::Cause,
    column::Column,
    condition_changes::{self, ConditionChange},
};
use crate::{analysis::vendors::numbers, text::lowercase_letters};

impl Column {
    /// Returns everything that can be blamed for a step between the two stacks.
    pub fn differences(&self, other: &Self) -> Vec<Cause> {
        let mut causes = Vec::new();
        if !self.same_driver(other) {
            causes.push(Cause::Driver);
        }
        if self.is_sdk_a_cause(other) {
            causes.push(Cause::Sdk);
        }
        if !self.same_os(other) {
            causes.push(Cause::Os);
        }

        let conditions = self.conditions_to_blame(other);
        causes.extend(conditions.iter().map(|change| change.kind).dedup());
        causes
    }

    /// Returns whether the SDK differs in its own right. One that only ships inside the driver is
    /// no cause of its own where the driver differs too.
    fn is_sdk_a_cause(&self, other: &Self) -> bool {
        if self.same_driver(other) {
            self.sdk() != other.sdk()
        } else {
            self.separate_sdk() != other.separate_sdk()
        }
    }

    pub fn same_driver(&self, other: &Self) -> bool {
        self.stack.driver() == other.stack.driver()
            && self.parsed_stack.driver == other.parsed_stack.driver
    }

    fn same_os(&self, other: &Self) -> bool {
        let mut pairs = self.os_parts().into_iter().zip(other.os_parts());
        pairs.all(|(ours, theirs)| ours == theirs || ours.is_empty() || theirs.is_empty())
    }

    /// Returns the name of the OS, its kernel and the GPU's kernel module. A part that was not
    /// recorded is empty.
    fn os_parts(&self) -> [&str; 3] {
        let name = self.stack.os.trim();
        let kernel = self.stack.kernel.as_deref().unwrap_or_default();
        let module = self.stack.kernel_module.as_deref().unwrap_or_default();

        // A module's version that only follows the driver's, as NVIDIA's does, is no part of the OS.
        let module = module.strip_suffix(self.stack.driver()).unwrap_or(module);
        [name, kernel, module]
    }

    /// Returns whether the two stacks differ in their conditions, and in nothing else.
    pub fn is_variant_of(&self, other: &Self) -> bool {
        match (&self.stack.conditions, &other.stack.conditions) {
            (Some(ours), Some(theirs)) => self.same_versions(other) && ours != theirs,
            _ => false,
        }
    }

    fn same_versions(&self, other: &Self) -> bool {
        self.same_driver(other)
            && self.sdk() == other.sdk()
            && self.same_os(other)
            && self.same_card(other)
    }

    /// Returns whether no limit, variable or layer is known to differ.
    pub fn same_settings(&self, other: &Self) -> bool {
        match (&self.stack.conditions, &other.stack.conditions) {
            (Some(ours), Some(theirs)) => ours.has_same_settings(theirs),
            _ => true,
        }
    }

    /// Returns whether no file of the driver is known to differ.
    pub fn same_files(&self, other: &Self) -> bool {
        match (&self.stack.conditions, &other.stack.conditions) {
            (Some(ours), Some(theirs)) => ours.files == theirs.files,
            _ => true,
        }
    }

    /// Returns whether at most the driver differs, in its version or its files.
    pub fn same_sdk_os_and_settings(&self, other: &Self) -> bool {
        self.separate_sdk() == other.separate_sdk()
            && self.same_os(other)
            && self.same_card(other)
            && self.same_settings(other)
    }

    /// Two models of a card can have one name, and differ only in their PCI id.
    pub fn same_card(&self, other: &Self) -> bool {
        match (&self.stack.pci_id, &other.stack.pci_id) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => true,
        }
    }

    /// Returns whether the two have one card and one system, such as Debian, in any release.
    ///
    /// Stacks of different platforms stand side by side, and neither is an upgrade of the other.
    pub fn same_platform(&self, other: &Self) -> bool {
        let system = |column: &Self| lowercase_letters(&column.stack.os);
        self.same_card(other) && (self.stack.os == other.stack.os || system(self) == system(other))
    }

    /// Returns every condition that changes on the way to `later`, including the files that come
    /// with another version of the driver.
    pub fn conditions_changed(&self, later: &Self) -> Vec<ConditionChange> {
        match (&self.stack.conditions, &later.stack.conditions) {
            (Some(before), Some(after)) => condition_changes::between(before, after),
            _ => Vec::new(),
        }
    }

    /// Returns the changed conditions that are causes of their own. The files that come with
    /// another version of the driver are not.
    pub fn conditions_to_blame(&self, later: &Self) -> Vec<ConditionChange> {
        let mut changes = self.conditions_changed(later);
        if !self.same_driver(later) {
            changes.retain(|change| change.kind != Cause::Files);
        }
        changes
    }

    /// Describes the conditions to blame, if there are any: `stack limit 64 MiB to 8 MiB; libclc
    /// changed`.
    pub fn describe_conditions_to_blame(&self, later: &Self) -> Option<String> {
        let changes = self.conditions_to_blame(later);
        if changes.is_empty() {
            return None;
        }
        Some(changes.iter().map(|change| &change.text).join("; "))
    }

    /// Orders two stacks by the version of the driver, then of the SDK, then of the OS. Returns
    /// `None` if the first of those that differs has no order.
    pub fn version_order(&self, other: &Self) -> Option<Ordering> {
        let by_driver = self
            .parsed_stack
            .driver
            .compare(&other.parsed_stack.driver)?;
        if by_driver.is_ne() {
            return Some(by_driver);
        }
        let by_sdk = self.order_by_sdk(other)?;
        if by_sdk.is_ne() {
            return Some(by_sdk);
        }
        self.order_by_os(other)
    }

    fn order_by_sdk(&self, other: &Self) -> Option<Ordering> {
        match (&self.parsed_stack.sdk, &other.parsed_stack.sdk) {
            (Some(ours), Some(theirs)) => ours.version.compare(&theirs.version),
            (None, None) => Some(Ordering::Equal),
            _ => None,
        }
    }

    /// Orders two releases of one OS by their numbers. Systems with different names have no order.
    fn order_by_os(&self, other: &Self) -> Option<Ordering> {
        if lowercase_letters(&self.stack.os) != lowercase_letters(&other.stack.os) {
            return None;
        }
        let ours = self.os_parts().map(numbers);
        let theirs = other.os_parts().map(numbers);
        Some(ours.cmp(&theirs))
    }

    pub fn is_older_than(&self, other: &Self) -> bool {
        self.version_order(other) == Some(Ordering::Less)
    }

    /// Returns whether only the time first seen orders the two, because their versions do not.
    /// That does not count for variants, which are not meant to have an order of versions.
    pub fn lacks_order_with(&self, other: &Self) -> bool {
        let has_order = self.version_order(other).is_some_and(Ordering::is_ne);
        !has_order && !self.is_variant_of(other)
    }
}
