//! Faults that began at the same step with the same message, so that one driver bug is one entry.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Cause, Fault, Lineage, Point, logs};

pub struct Group<'a> {
    pub lineage: &'a Lineage,
    /// Never empty.
    pub faults: Vec<&'a Fault>,
}

/// Those of current revisions first, then open ones, then the user's own, then the newest step.
pub fn group<'a>(faults: impl IntoIterator<Item = (&'a Lineage, &'a Fault)>) -> Vec<Group<'a>> {
    let no = |point: &Option<Point>| point.as_ref().map(|point| point.column.no);
    let groups = faults.into_iter().into_group_map_by(|(_, fault)| {
        let steps = (no(&fault.last_good), fault.first_bad().column.no, no(&fault.fixed_in));
        // With no message there is nothing to tie two cases together.
        let alone = Some(fault.case()).filter(|_| fault.message().is_empty());
        (steps, fault.status(), fault.outdated, logs::without_noise(fault.message()), alone)
    });
    let groups = groups.into_values().map(|members| Group {
        lineage: members[0].0,
        faults: members.into_iter().map(|member| member.1).collect(),
    });
    let sorted = groups.sorted_by_cached_key(|group| {
        let (first, lineage) = (group.first(), group.lineage);
        let step = &first.fixed_in.as_ref().unwrap_or(first.first_bad()).column;
        let place = lineage.columns.iter().rev().position(|column| column.no == step.no);
        let state =
            (first.outdated, !first.is_open(), !first.is_regression(), lineage.key.reference);
        let recency = (Reverse(step.first_seen.date_naive()), place, lineage.no());
        (state, recency, Reverse(group.faults.len()), first.case().clone())
    });
    sorted.collect()
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Fault {
        self.faults[0]
    }
}

/// `broken by driver 10.3, still broken in 10.4, fixed by SDK 2.1`
pub fn story(lineage: &Lineage, fault: &Fault) -> String {
    let (first, last) = (fault.first_bad(), fault.last_bad());
    let label = |point: &Point| lineage.label(&point.column);
    let step = |verb: &str, causes: Vec<Cause>, point: &Point| {
        let column = &point.column;
        let named = |cause: &Cause| match cause {
            Cause::Driver => format!("driver {}", column.version()),
            Cause::Sdk => format!("SDK {}", column.sdk().unwrap_or("none")),
            Cause::Os => format!("OS {}", column.system()),
        };
        match causes.as_slice() {
            [] => format!("{verb} on {} with no known cause", label(point)),
            causes => format!("{verb} by {}", causes.iter().map(named).join(" or ")),
        }
    };
    let start = match fault.last_good {
        Some(_) => step("broken", fault.cause(), first),
        None => format!("broken in {}, the first version tried", label(first)),
    };
    let worse = fault.worse_in().map(|it| format!("worse in {} ({})", label(it), fault.status()));
    let told = fault.worse_in().unwrap_or(first);
    let still = (last.column.no != told.column.no).then(|| {
        let is_plain = last.column.differences(&told.column) == [Cause::Driver];
        format!("still broken in {}", if is_plain { last.column.version() } else { label(last) })
    });
    let end = fault.fixed_in.as_ref().map(|fixed| step("fixed", fault.fixed_by(), fixed));
    [Some(start), worse, still, end].into_iter().flatten().join(", ")
}
