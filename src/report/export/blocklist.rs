//! Exports the blocklist as JSON: the devices and versions on which each case fails.
//!
//! Applications read it to work around bad drivers.

use std::io::Write;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    analysis::{ColumnCell, Fault, History, Lineage, StackVersions, queries::matrix::Matrix},
    model::{CaseId, Status},
};

#[derive(Serialize)]
struct Entry<'a> {
    case: &'a CaseId,
    title: &'a str,
    status: Status,
    family: &'static str,
    platform: &'a str,
    /// These are all the names that the device's drivers have given it.
    devices: Vec<&'a str>,
    os: &'a str,
    conditions: Vec<String>,
    last_good: Option<StackVersions<'a>>,
    first_bad: StackVersions<'a>,
    fixed_in: Option<StackVersions<'a>>,
    seen_failing: Vec<StackVersions<'a>>,
    reference: bool,
}

pub fn write(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let entries = current_faults(matrix)
        .map(|(lineage, fault)| Entry::new(matrix.history, lineage, fault))
        .collect_vec();
    let json = serde_json::to_string_pretty(&entries)?;
    Ok(writeln!(out, "{json}")?)
}

impl<'a> Entry<'a> {
    fn new(history: &'a History, lineage: &'a Lineage, fault: &'a Fault) -> Self {
        let release = |cell: &'a ColumnCell| StackVersions::of(&cell.column);
        Self {
            case: fault.case(),
            title: history.title(fault.case()),
            status: fault.status(),
            family: lineage.family().key(),
            platform: &fault.last_bad().column.stack.platform_name,
            devices: device_names(lineage),
            os: &lineage.key.os_family,
            conditions: conditions(lineage, fault),
            last_good: fault.last_good.as_ref().map(release),
            first_bad: release(fault.first_bad()),
            fixed_in: fault.fixed_in.as_ref().map(release),
            seen_failing: fault.bad.iter().map(release).collect(),
            reference: lineage.key.is_reference,
        }
    }
}

/// Returns the matrix's faults, without those of cases that have been edited since.
pub fn current_faults<'a>(matrix: &Matrix<'a>) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
    matrix.faults().filter(|(_, fault)| !fault.is_outdated)
}

pub fn device_names(lineage: &Lineage) -> Vec<&str> {
    lineage
        .columns
        .iter()
        .map(|column| column.stack.device_name.trim())
        .unique()
        .collect()
}

/// Lists the lineage's label, bitness and variables, and the conditions that changed as the fault began.
fn conditions(lineage: &Lineage, fault: &Fault) -> Vec<String> {
    let mut conditions = lineage.qualifiers();
    if let Some(step) = fault.breaking_step() {
        conditions.extend(step.from.describe_conditions_to_blame(step.to));
    }
    conditions
}
