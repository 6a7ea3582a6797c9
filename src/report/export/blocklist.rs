//! The devices and versions where each case fails, for applications that work around bad drivers.

use std::io::Write;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    analysis::{Fault, Lineage, Release, Standing, queries::matrix::Matrix, vendors::numbers},
    model::{CaseId, Status},
    report::c,
};

#[derive(Serialize)]
struct Entry<'a> {
    case: &'a CaseId,
    title: &'a str,
    status: Status,
    family: &'static str,
    platform: &'a str,
    /// Each name that the device's drivers have given it.
    devices: Vec<&'a str>,
    os: &'a str,
    /// A label, 32 bits or variables under which it was seen, and the conditions that changed as it began.
    conditions: Vec<String>,
    last_good: Option<Release<'a>>,
    first_bad: Release<'a>,
    fixed_in: Option<Release<'a>>,
    seen_failing: Vec<Release<'a>>,
}

fn faults<'a>(matrix: &Matrix<'a>) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
    matrix.faults().filter(|(_, fault)| !fault.outdated)
}

fn device_names(lineage: &Lineage) -> Vec<&str> {
    lineage
        .columns
        .iter()
        .map(|column| column.stack.device_name.trim())
        .unique()
        .collect()
}

fn conditions(lineage: &Lineage, fault: &Fault) -> Vec<String> {
    let changed = fault
        .breaking_step()
        .and_then(|step| step.from.conditions_in_words(step.to));
    lineage.qualifiers().into_iter().chain(changed).collect()
}

pub fn json(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let entries = faults(matrix).map(|(lineage, fault)| Entry {
        case: fault.case(),
        title: matrix.history.title(fault.case()),
        status: fault.status(),
        family: lineage.family().key(),
        platform: &fault.last_bad().column.stack.platform_name,
        devices: device_names(lineage),
        os: &lineage.key.os_family,
        conditions: conditions(lineage, fault),
        last_good: fault
            .last_good
            .as_ref()
            .map(|point| Release::of(&point.column)),
        first_bad: Release::of(&fault.first_bad().column),
        fixed_in: fault
            .fixed_in
            .as_ref()
            .map(|point| Release::of(&point.column)),
        seen_failing: fault
            .bad
            .iter()
            .map(|point| Release::of(&point.column))
            .collect(),
    });
    Ok(writeln!(
        out,
        "{}",
        serde_json::to_string_pretty(&entries.collect_vec())?
    )?)
}

#[derive(Template)]
#[template(path = "report/blocklist.h", escape = "none")]
struct Header {
    /// The insides of the initialisers.
    rows: Vec<String>,
}

/// A fault under a label or the user's variables is left out, since a program cannot ask for those.
pub fn header(matrix: &Matrix, mut out: impl Write) -> Result<()> {
    let plain = faults(matrix)
        .filter(|(lineage, _)| lineage.key.label.is_none() && lineage.key.env.is_empty());
    let rows = plain
        .flat_map(|(lineage, fault)| rows(lineage, fault))
        .unique()
        .collect();
    Ok(Header { rows }.write_into(&mut out)?)
}

fn rows(lineage: &Lineage, fault: &Fault) -> Vec<String> {
    let literal = |text: Option<&str>| text.map_or("0".into(), c::string);
    let good = lineage.columns.iter().filter(|column| {
        column
            .cell_of(fault.case(), fault.revision())
            .is_some_and(|cell| cell.standing() == Standing::Good)
    });
    let good = good.map(|column| column.stack.driver()).collect_vec();
    // Where the same driver also passes, only the platform's version can tell the two apart.
    let seen = fault.bad.iter().map(|point| {
        let stack = &point.column.stack;
        let platform =
            Some(stack.platform_version.as_str()).filter(|_| good.contains(&stack.driver()));
        (
            stack.device_name.as_str(),
            format!(
                "CLMATRIX_SEEN_FAILING, {}, 0, {}",
                c::string(stack.driver()),
                literal(platform)
            ),
        )
    });
    // The lookup compares numbers, so there is a range only where that order agrees with all that is known.
    let (from, until) = (
        fault.first_bad().column.stack.driver(),
        fault.fixed_in.as_ref().map(|it| it.column.stack.driver()),
    );
    let within = |driver: &str| {
        numbers(driver) >= numbers(from) && until.is_none_or(|it| numbers(driver) < numbers(it))
    };
    let agrees = !fault.ordered_by_time()
        && fault
            .bad
            .iter()
            .all(|point| within(point.column.stack.driver()))
        && !good.iter().any(|driver| within(driver));
    let range = format!(
        "CLMATRIX_PRESUMED_FAILING, {}, {}, 0",
        c::string(from),
        literal(until)
    );
    let ranges = device_names(lineage)
        .into_iter()
        .filter(|_| agrees)
        .map(|device| (device, range.clone()));
    let (case, platform) = (
        c::string(fault.case().as_str()),
        c::string(&fault.last_bad().column.stack.platform_name),
    );
    seen.chain(ranges)
        .map(|(device, rest)| format!("{case}, {platform}, {}, {rest}", c::string(device)))
        .collect()
}
