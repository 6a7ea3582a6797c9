//! Faults that began at the same step with the same message, so that one driver bug is one entry.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::analysis::{Cause, ColumnCell, Fault, History, Lineage, StackStep, logs::diff};

pub struct FaultGroup<'a> {
    pub lineage: &'a Lineage,
    /// Never empty.
    pub faults: Vec<&'a Fault>,
}

/// Those of current revisions first, then open ones, then the user's own, then the newest step.
pub fn group<'a>(
    faults: impl IntoIterator<Item = (&'a Lineage, &'a Fault)>,
) -> Vec<FaultGroup<'a>> {
    let no = |point: &Option<ColumnCell>| point.as_ref().map(|point| point.column.no);
    let groups = faults.into_iter().into_group_map_by(|(_, fault)| {
        let steps = (
            no(&fault.last_good),
            fault.first_bad().column.no,
            no(&fault.fixed_in),
        );
        // With no message there is nothing to tie two cases together.
        let alone = Some(fault.case()).filter(|_| fault.message().is_empty());
        (
            steps,
            fault.status(),
            fault.outdated,
            diff::without_noise(fault.message()),
            alone,
        )
    });
    let groups = groups.into_values().map(|members| FaultGroup {
        lineage: members[0].0,
        faults: members.into_iter().map(|member| member.1).collect(),
    });
    let sorted = groups.sorted_by_cached_key(|group| {
        let (first, lineage) = (group.first(), group.lineage);
        let step = &first.fixed_in.as_ref().unwrap_or(first.first_bad()).column;
        let place = lineage
            .columns
            .iter()
            .rev()
            .position(|column| column.no == step.no);
        let state = (
            first.outdated,
            !first.is_open(),
            !first.is_regression(),
            lineage.key.reference,
        );
        let recency = (Reverse(step.first_seen.date_naive()), place, lineage.no());
        (
            state,
            recency,
            Reverse(group.faults.len()),
            first.case().clone(),
        )
    });
    sorted.collect()
}

/// Groups of faults against the specification, and apart from them those of weaknesses.
pub struct Sections<'a> {
    pub faults: Vec<FaultGroup<'a>>,
    pub weaknesses: Vec<FaultGroup<'a>>,
}

pub fn sections<'a>(
    history: &History,
    faults: impl IntoIterator<Item = (&'a Lineage, &'a Fault)>,
) -> Sections<'a> {
    let (weaknesses, faults): (Vec<_>, Vec<_>) = faults
        .into_iter()
        .partition(|(_, fault)| history.is_weakness(fault.case()));
    Sections {
        faults: group(faults),
        weaknesses: group(weaknesses),
    }
}

impl<'a> Sections<'a> {
    /// The weaknesses come last.
    pub fn into_groups(mut self) -> Vec<FaultGroup<'a>> {
        self.faults.append(&mut self.weaknesses);
        self.faults
    }
}

/// How many faults the groups hold.
pub fn count(groups: &[FaultGroup]) -> usize {
    groups.iter().map(|group| group.faults.len()).sum()
}

impl<'a> FaultGroup<'a> {
    pub fn first(&self) -> &'a Fault {
        self.faults[0]
    }
}

/// `broken by driver 10.3, still broken in 10.4, fixed by SDK 2.1`
pub fn story(lineage: &Lineage, fault: &Fault) -> String {
    let (first, last) = (fault.first_bad(), fault.last_bad());
    let label = |point: &ColumnCell| lineage.label(&point.column);
    let start = match fault.breaking_step() {
        Some(step) => format!("broken {}", blame(lineage, step)),
        None => format!("broken in {}, the first version tried", label(first)),
    };
    let worse = fault
        .worse_in()
        .map(|it| format!("worse in {} ({})", label(it), fault.status()));
    let told = fault.worse_in().unwrap_or(first);
    let still = (last.column.no != told.column.no).then(|| {
        let is_plain = last.column.differences(&told.column) == [Cause::Driver];
        format!(
            "still broken in {}",
            if is_plain {
                last.column.version()
            } else {
                label(last)
            }
        )
    });
    let end = fault
        .fixing_step()
        .map(|step| format!("fixed {}", blame(lineage, step)));
    [Some(start), worse, still, end]
        .into_iter()
        .flatten()
        .join(", ")
}

/// `by driver 7.1 or a change of conditions (stack limit 64 MiB to 8 MiB)`
fn blame(lineage: &Lineage, step: StackStep) -> String {
    let StackStep { from, to } = step;
    let versions = step.causes().into_iter().filter_map(|cause| match cause {
        Cause::Driver => Some(format!("driver {}", to.version())),
        Cause::Sdk => Some(format!("SDK {}", to.sdk().unwrap_or("none"))),
        Cause::Os => Some(format!("OS {}", to.system())),
        Cause::Limits | Cause::Variables | Cause::Layers | Cause::Files => None,
    });
    let versions = versions.collect_vec().join(" or ");
    let conditions = from
        .conditions_in_words(to)
        .map(|words| format!("a change of conditions ({words})"));
    match conditions {
        None if versions.is_empty() => format!("on {} with no known cause", lineage.label(to)),
        None => format!("by {versions}"),
        Some(conditions) if versions.is_empty() => {
            format!("on {} by {conditions}", lineage.versions_label(to))
        }
        Some(conditions) => format!("by {versions} or {conditions}"),
    }
}
