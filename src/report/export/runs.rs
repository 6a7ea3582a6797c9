//! Run documents, one a line. What people have added travels in optional fields, so that every
//! line is a run document to any reader.

use std::{collections::HashMap, io::Write};

use anyhow::Result;

use super::Export;
use crate::{
    analysis::DeviceRule,
    model::{Run, RunDeviceRule, RunId, StackNo, limits},
};

pub fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    // Tickets and notes are free text, from which no pattern can take every name.
    let mut marks = if export.anonymous {
        HashMap::new()
    } else {
        export.store.marks()?
    };
    let mut first_runs = HashMap::new();
    // The last run carries the device rules, so that a reader has met all runs that they name.
    let mut latest = None;
    export.each_run(export.sources, |stack, mut run| {
        first_runs.entry(stack).or_insert_with(|| run.id.clone());
        // A mark goes with the first run of its case on its stack.
        if let Some(unsent) = marks.get_mut(&stack) {
            run.marks = run
                .results
                .iter()
                .filter_map(|it| unsent.remove(&it.case))
                .collect();
        }
        latest
            .replace(run)
            .map_or(Ok(()), |earlier| write_run(earlier, out))
    })?;
    let Some(mut last) = latest else {
        return Ok(());
    };
    let history = export.store.history()?;
    let rules = history.catalog.rules.iter();
    last.device_rules = rules
        .filter_map(|rule| by_runs(*rule, &first_runs))
        .collect();
    write_run(last, out)
}

/// `None` where the export leaves out one of the rule's stacks.
fn by_runs(rule: DeviceRule, runs: &HashMap<StackNo, RunId>) -> Option<RunDeviceRule> {
    let run_on = |stack| runs.get(&stack).cloned();
    Some(match rule {
        DeviceRule::Merge(stack, into) => RunDeviceRule {
            run: run_on(stack)?,
            same_as: Some(run_on(into)?),
        },
        DeviceRule::Split(stack) => RunDeviceRule {
            run: run_on(stack)?,
            same_as: None,
        },
    })
}

/// A run is one line, unless `import` would refuse a line of that size.
fn write_run(run: Run, out: &mut impl Write) -> Result<()> {
    let mut write_line = |json: Vec<u8>| out.write_all(&json).and_then(|()| out.write_all(b"\n"));
    let whole = serde_json::to_vec(&run)?;
    if whole.len() <= limits::RUN_DOCUMENT {
        return Ok(write_line(whole)?);
    }
    drop(whole);
    for part in run.into_parts(limits::RUN_PART) {
        write_line(serde_json::to_vec(&part)?)?;
    }
    Ok(())
}
