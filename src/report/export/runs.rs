//! Exports run documents, one on each line.
//!
//! Marks and device rules travel in optional fields, so that any reader takes every line for a run.

use std::{collections::HashMap, io::Write};

use anyhow::Result;

use super::selection::Export;
use crate::{
    analysis::DeviceRule,
    model::{CaseId, CaseMark, Run, RunDeviceRule, RunId, StackNo, limits},
    store,
};

pub fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    for_each_document(export, |run| write_run(run, out))
}

/// Calls `on_run` with each run, together with its share of the marks and device rules.
pub fn for_each_document(export: &Export, mut on_run: impl FnMut(Run) -> Result<()>) -> Result<()> {
    // Tickets and notes are free text, from which no pattern can remove every name.
    let mut unwritten_marks = if export.anonymous {
        HashMap::new()
    } else {
        marks_by_stack(export)?
    };
    let mut first_run_by_stack = HashMap::new();

    // Each run is held back until the next arrives, because the last run carries the device rules.
    // By then a reader has met all the runs that the rules name.
    let mut held_back = None;
    export.for_each_run(|stack, mut run| {
        first_run_by_stack
            .entry(stack)
            .or_insert_with(|| run.id.clone());

        // A mark goes with the first run of its case on its stack.
        if let Some(marks_by_case) = unwritten_marks.get_mut(&stack) {
            run.marks = run
                .results
                .iter()
                .filter_map(|result| marks_by_case.remove(&result.case))
                .collect();
        }

        if let Some(previous_run) = held_back.replace(run) {
            on_run(previous_run)?;
        }
        Ok(())
    })?;

    let Some(mut last_run) = held_back else {
        return Ok(());
    };
    let history = export.store.history()?;
    let rules = history.catalog.device_rules.iter();
    last_run.device_rules = rules
        .filter_map(|rule| portable_rule(*rule, &first_run_by_stack))
        .collect();
    on_run(last_run)
}

/// Returns the stored marks. One whose stack no longer fails is also given to its fault's last bad
/// stack, since the runs that it would travel with may be excluded.
fn marks_by_stack(export: &Export) -> Result<HashMap<StackNo, HashMap<CaseId, CaseMark>>> {
    let history = export.matrix.history;
    let mut marks = export.store.marks()?;
    for (_, fault) in history.faults() {
        if let Some(mark) = history.mark_of(fault)
            && !fault.fails_on(mark.stack)
        {
            let case = fault.case();
            let marks_of_stack = marks.entry(fault.last_bad().column.no).or_default();
            marks_of_stack.insert(case.clone(), store::to_case_mark(case, mark.clone()));
        }
    }
    Ok(marks)
}

/// Names a rule's stacks by runs on them, since another database numbers its stacks differently.
///
/// Returns `None` if the export leaves out one of the rule's stacks.
fn portable_rule(
    rule: DeviceRule,
    run_by_stack: &HashMap<StackNo, RunId>,
) -> Option<RunDeviceRule> {
    let run_on = |stack| run_by_stack.get(&stack).cloned();
    let portable = match rule {
        DeviceRule::Merge { stack, into } => RunDeviceRule {
            run: run_on(stack)?,
            same_as: Some(run_on(into)?),
        },
        DeviceRule::Split(stack) => RunDeviceRule {
            run: run_on(stack)?,
            same_as: None,
        },
    };
    Some(portable)
}

/// Writes a run as one line, or in several parts if `import` would refuse a line of that size.
fn write_run(run: Run, out: &mut impl Write) -> Result<()> {
    let whole_run = serde_json::to_vec(&run)?;
    if whole_run.len() <= limits::RUN_DOCUMENT {
        return write_line(&whole_run, out);
    }

    drop(whole_run);
    for part in run.into_parts(limits::RUN_PART) {
        write_line(&serde_json::to_vec(&part)?, out)?;
    }
    Ok(())
}

fn write_line(json: &[u8], out: &mut impl Write) -> Result<()> {
    out.write_all(json)?;
    out.write_all(b"\n")?;
    Ok(())
}
