//! Says in one line what broke a case, and what has become of the fault since.

use crate::analysis::{Cause, Fault, Lineage, StackStep};

/// Returns a line such as `broken by driver 10.3, still broken in 10.4, fixed by SDK 2.1`.
pub fn describe_fault(lineage: &Lineage, fault: &Fault) -> String {
    let mut clauses = vec![describe_break(lineage, fault)];
    if let Some(worse) = fault.worse_in() {
        let label = lineage.column_label(&worse.column);
        clauses.push(format!("worse in {label} ({})", fault.status()));
    }
    if let Some(label) = last_bad_label(lineage, fault) {
        clauses.push(format!("still broken in {label}"));
    }
    if let Some(step) = fault.fixing_step() {
        clauses.push(format!("fixed {}", describe_causes(lineage, step)));
    }
    clauses.join(", ")
}

/// Adds a word if the case has been edited since, for a text that has no other place to say so.
pub fn describe_with_revision(lineage: &Lineage, fault: &Fault) -> String {
    let story = describe_fault(lineage, fault);
    if fault.is_outdated {
        format!("{story} [an older revision]")
    } else {
        story
    }
}

fn describe_break(lineage: &Lineage, fault: &Fault) -> String {
    match fault.breaking_step() {
        Some(step) => format!("broken {}", describe_causes(lineage, step)),
        None => {
            let label = lineage.column_label(&fault.first_bad().column);
            if has_run_before(lineage, fault) {
                format!("broken in {label}, with no good version to compare it with")
            } else {
                format!("broken in {label}, the first version tried")
            }
        }
    }
}

/// An earlier version may have been flaky, have skipped the case, or have run another revision.
fn has_run_before(lineage: &Lineage, fault: &Fault) -> bool {
    let first_bad = &fault.first_bad().column;
    lineage
        .columns
        .iter()
        .take_while(|column| column.no != first_bad.no && !column.is_variant_of(first_bad))
        .any(|column| column.latest_cell(fault.case()).is_some())
}

/// Returns a label for the last bad stack, unless the clause before has just named that stack.
fn last_bad_label(lineage: &Lineage, fault: &Fault) -> Option<String> {
    let last_bad = &fault.last_bad().column;
    let just_named = &fault.worse_in().unwrap_or(fault.first_bad()).column;

    if last_bad.no == just_named.no {
        None
    } else if last_bad.differences(just_named) == [Cause::Driver] {
        Some(last_bad.version_label())
    } else {
        Some(lineage.column_label(last_bad))
    }
}

/// Returns words such as `by driver 7.1 or a change of conditions (stack limit 64 MiB to 8 MiB)`.
fn describe_causes(lineage: &Lineage, step: StackStep) -> String {
    let versions = describe_new_versions(step);
    let conditions = step
        .from
        .describe_conditions_to_blame(step.to)
        .map(|changes| format!("a change of conditions ({changes})"));

    match (versions, conditions) {
        (Some(versions), None) => format!("by {versions}"),
        (Some(versions), Some(conditions)) => format!("by {versions} or {conditions}"),
        (None, Some(conditions)) => {
            format!("on {} by {conditions}", lineage.versions_label(step.to))
        }
        (None, None) => format!("on {} with no known cause", lineage.column_label(step.to)),
    }
}

/// Returns words such as `driver 2 or SDK 2`, if the step changes any version.
fn describe_new_versions(step: StackStep) -> Option<String> {
    let to = step.to;
    let mut versions = Vec::new();
    for cause in step.causes() {
        match cause {
            Cause::Driver => versions.push(format!("driver {}", to.version_label())),
            Cause::Sdk => versions.push(format!("SDK {}", to.sdk().unwrap_or("none"))),
            Cause::Os => versions.push(format!("OS {}", to.os_description())),
            Cause::Limits | Cause::Variables | Cause::Layers | Cause::Files => {}
        }
    }

    if versions.is_empty() {
        return None;
    }
    Some(versions.join(" or "))
}
