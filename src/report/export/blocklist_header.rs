//! Exports the blocklist as a C header, whose lookup function is in `templates/report/blocklist.h`.

use std::io::Write;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use super::blocklist::{current_faults, device_names};
use crate::{
    analysis::{Fault, Lineage, Standing, queries::matrix::Matrix, vendors::numbers},
    model::CaseId,
    report::c,
};

#[derive(Template)]
#[template(path = "report/blocklist.h", escape = "none")]
struct Header {
    rows: Vec<Row>,
}

struct Row {
    /// This is the inside of one entry's braces.
    initialiser: String,
    is_reference: bool,
}

/// This mirrors `struct clmatrix_entry` in the header.
struct Entry<'a> {
    case: &'a CaseId,
    platform: &'a str,
    device: &'a str,
    answer: &'static str,
    driver: &'a str,
    fixed_in: Option<&'a str>,
    platform_version: Option<&'a str>,
}

pub fn write(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let rows = current_faults(matrix)
        .filter(|(lineage, _)| can_be_looked_up(lineage))
        .flat_map(|(lineage, fault)| {
            entries(lineage, fault).into_iter().map(|entry| Row {
                initialiser: entry.initialiser(),
                is_reference: lineage.key.is_reference,
            })
        })
        .unique_by(|row| row.initialiser.clone())
        .collect();
    Ok(Header { rows }.write_into(&mut out)?)
}

/// A program cannot ask its driver for a label or for the variables that a user set for a run.
fn can_be_looked_up(lineage: &Lineage) -> bool {
    lineage.key.label.is_none() && lineage.key.env.is_empty()
}

/// Returns an entry for each version that was seen to fail, and then those for the whole range.
fn entries<'a>(lineage: &'a Lineage, fault: &'a Fault) -> Vec<Entry<'a>> {
    let platform = &fault.last_bad().column.stack.platform_name;
    let passing_drivers = passing_drivers(lineage, fault);
    let mut entries = Vec::new();

    for bad in &fault.bad {
        let stack = &bad.column.stack;
        // Where the same driver also passes, only the platform's version can tell the two apart.
        let platform_version = if passing_drivers.contains(&stack.driver()) {
            Some(stack.platform_version.as_str())
        } else {
            None
        };
        entries.push(Entry {
            case: fault.case(),
            platform,
            device: &stack.device_name,
            answer: "CLMATRIX_SEEN_FAILING",
            driver: stack.driver(),
            fixed_in: None,
            platform_version,
        });
    }

    let range = DriverRange::of(fault);
    if range.agrees_with(fault, &passing_drivers) {
        for device in device_names(lineage) {
            entries.push(Entry {
                case: fault.case(),
                platform,
                device,
                answer: "CLMATRIX_PRESUMED_FAILING",
                driver: range.first_bad,
                fixed_in: range.fixed_in,
                platform_version: None,
            });
        }
    }
    entries
}

fn passing_drivers<'a>(lineage: &'a Lineage, fault: &Fault) -> Vec<&'a str> {
    let mut drivers = Vec::new();
    for column in &lineage.columns {
        let cell = column.cell_of_revision(fault.case(), fault.revision());
        if cell.is_some_and(|cell| cell.standing() == Standing::Good) {
            drivers.push(column.stack.driver());
        }
    }
    drivers
}

/// The driver versions from a fault's first bad one up to its fix.
struct DriverRange<'a> {
    first_bad: &'a str,
    fixed_in: Option<&'a str>,
}

impl<'a> DriverRange<'a> {
    fn of(fault: &'a Fault) -> Self {
        let fixed_in = fault.fixed_in.as_ref();
        Self {
            first_bad: fault.first_bad().column.stack.driver(),
            fixed_in: fixed_in.map(|fixed| fixed.column.stack.driver()),
        }
    }

    /// Compares the numbers in the versions, as the header's lookup function does.
    fn contains(&self, driver: &str) -> bool {
        let version = numbers(driver);
        let is_before_fix = self.fixed_in.is_none_or(|fixed| version < numbers(fixed));
        version >= numbers(self.first_bad) && is_before_fix
    }

    /// Returns whether that order of numbers agrees with all that is known of the fault.
    fn agrees_with(&self, fault: &Fault, passing_drivers: &[&str]) -> bool {
        let mut failing_drivers = fault.bad.iter().map(|bad| bad.column.stack.driver());
        let has_every_failure = failing_drivers.all(|driver| self.contains(driver));
        let has_a_pass = passing_drivers.iter().any(|driver| self.contains(driver));
        !fault.is_ordered_by_time() && has_every_failure && !has_a_pass
    }
}

impl Entry<'_> {
    fn initialiser(&self) -> String {
        let fields = [
            c::string(self.case.as_str()),
            c::string(self.platform),
            c::string(self.device),
            self.answer.to_owned(),
            c::string(self.driver),
            string_or_null(self.fixed_in),
            string_or_null(self.platform_version),
        ];
        fields.join(", ")
    }
}

fn string_or_null(text: Option<&str>) -> String {
    match text {
        Some(text) => c::string(text),
        None => "0".into(),
    }
}
