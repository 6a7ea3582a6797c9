//! Plans that do less: fewer steps, comparisons and options.

use std::ops::Range;

use itertools::Itertools;

use super::{change::Changes, source::cuts};
use crate::model::{
    Plan,
    plan::{Arg, Data, Launch, Memory, Step, Values, options},
};

/// Lists the larger changes first. Unless Oclgrind is watching, no step goes that a kernel's
/// addresses may depend on.
pub fn add_fewer_steps(changes: &mut Changes, is_watched: bool) {
    let plan = changes.plan;
    changes.add("all steps", |plan| {
        plan.setup.clear();
        plan.steps.clear();
        plan.repeats = 0;
    });
    changes.add("all checks", |plan| {
        plan.steps.retain(|step| !is_check(step))
    });

    // Through a named buffer, a step can give a later kernel the indexes that it uses.
    let may_remove_any = is_watched || plan.setup.is_empty();
    let is_removable =
        |step: &Step| created_name(step).is_none() && (may_remove_any || is_check(step));
    let removable = plan.steps.iter().positions(is_removable).collect_vec();
    for run in cuts::runs(&removable).map(Vec::from) {
        // Runs are tried from the end, so their distance from it stays the same.
        let description = (plan.steps.len() - run[0], run.len());
        changes.add(description, move |plan| remove_steps(plan, &run));
    }

    for (index, step) in plan.steps.iter().enumerate().rev() {
        if let Step::Launch(launch) = step {
            let mut add = |description, simpler| {
                let simpler = Step::Launch(simpler);
                changes.add(description, move |plan| plan.steps[index] = simpler.clone());
            };
            if launch.stdout.is_some() {
                add(
                    "stdout",
                    Launch {
                        stdout: None,
                        ..launch.clone()
                    },
                );
            }
            if launch.repeats > 0 {
                add(
                    "launch repeats",
                    Launch {
                        repeats: 0,
                        ..launch.clone()
                    },
                );
            }
        }
    }
    changes.add("repeats", |plan| plan.repeats = 0);
}

pub fn add_simpler_builds(changes: &mut Changes) {
    let build = &changes.plan.build;
    changes.add("reload", |plan| plan.build.reload = false);
    for options in build.options_of_each_pass() {
        changes.add(options.clone(), move |plan| {
            plan.build.options.clone_from(&options);
            plan.build.option_sets.clear();
        });
    }
    for run in cuts::runs(&options::split(&build.options).collect_vec()).map(Vec::from) {
        changes.add(run.clone(), move |plan| {
            let kept = options::split(&build.options).filter(|option| !run.contains(option));
            plan.build.options = kept.collect_vec().join(" ");
        });
    }

    for (index, unit) in build.units.iter().enumerate() {
        changes.add(&unit[..], move |plan| {
            plan.build.units.remove(index);
        });
    }
    changes.add("library", |plan| plan.build.library.clear());
    changes.add("headers", |plan| plan.build.headers.clear());
    changes.add("includes", |plan| plan.build.includes.clear());

    for text in build
        .expected_log
        .has
        .iter()
        .chain(&build.expected_log.lacks)
    {
        changes.add(("log", text), move |plan| {
            plan.build.expected_log.has.retain(|other| other != text);
            plan.build.expected_log.lacks.retain(|other| other != text);
        });
    }
}

/// `wrong_scalar` is the index of the first scalar that the driver gets wrong.
pub fn add_narrower_checks(changes: &mut Changes, wrong_scalar: usize) {
    for index in changes.plan.steps.iter().positions(is_check) {
        changes.add("narrow", move |plan| {
            check_only_the_wrong_item(plan, index, wrong_scalar)
        });
    }
}

pub fn is_check(step: &Step) -> bool {
    matches!(step, Step::Check { .. })
}

/// The indexes are in rising order. A launch takes its memory and its comparisons along.
fn remove_steps(plan: &mut Plan, indexes: &[usize]) {
    for &index in indexes.iter().rev() {
        let mut end = index + 1;
        if matches!(plan.steps[index], Step::Launch(_)) {
            let of_launch = |step: &&Step| matches!(step, Step::Check { name, .. } if !is_named_buffer(plan, name));
            end += plan.steps[end..].iter().take_while(of_launch).count();
        }
        plan.steps.drain(index..end);
    }
    remove_unused_memory(plan);
}

/// Narrows the step, if it is a comparison that covers the wrong scalar, to the item that has it.
fn check_only_the_wrong_item(plan: &mut Plan, index: usize, wrong_scalar: usize) {
    // An image is always read whole.
    if plan.steps.iter().any(creates_an_image) {
        return;
    }
    let Step::Check {
        offset, expected, ..
    } = &mut plan.steps[index]
    else {
        return;
    };
    if expected.any_order || expected.data.len <= 1 {
        return;
    }

    let item_size = expected.data.layout.size();
    let first_item = *offset / item_size;
    let wrong_item = wrong_scalar / expected.data.layout.scalar_count();
    if !(first_item..first_item + expected.data.len).contains(&wrong_item) {
        return;
    }

    let items_skipped = wrong_item - first_item;
    *offset += items_skipped * item_size;
    expected.data = listed_items(&expected.data, items_skipped..items_skipped + 1);
    for alternative in &mut expected.alternatives {
        *alternative = listed_items(alternative, items_skipped..items_skipped + 1);
    }
}

pub fn creates_an_image(step: &Step) -> bool {
    matches!(step, Step::Create { memory, .. } if matches!(memory, Memory::Image(_)))
}

/// Returns these items, as a list that a case file spells out.
pub fn listed_items(data: &Data, items: Range<usize>) -> Data {
    Data {
        layout: data.layout.clone(),
        len: items.len(),
        values: Values::Cycle(data.scalars_of(items).map(|scalar| scalar.bits).collect()),
    }
}

/// Removes the memory that nothing uses any more, and the comparisons of it.
pub fn remove_unused_memory(plan: &mut Plan) {
    plan.steps = (0..plan.steps.len())
        .filter(|&index| is_step_needed(plan, index))
        .map(|index| plan.steps[index].clone())
        .collect();

    // A sub-buffer comes after its parent, so it has gone when the parent's turn comes.
    for index in (0..plan.setup.len()).rev() {
        let mut later_steps = plan.setup[index + 1..].iter().chain(&plan.steps);
        if let Some(name) = created_name(&plan.setup[index])
            && !later_steps.any(|step| uses_memory(step, name))
        {
            plan.setup.remove(index);
        }
    }
}

fn uses_memory(step: &Step, buffer: &str) -> bool {
    match step {
        Step::Create { memory, .. } => {
            matches!(memory, Memory::SubBuffer { parent, .. } if parent == buffer)
        }
        Step::Write { name, .. } | Step::Fill { name, .. } | Step::Check { name, .. } => {
            name == buffer
        }
        Step::Copy { from, to, .. } => from == buffer || to == buffer,
        Step::Launch(_) => passes_memory(step, buffer),
    }
}

fn is_named_buffer(plan: &Plan, name: &str) -> bool {
    plan.setup
        .iter()
        .any(|step| created_name(step) == Some(name))
}

fn is_step_needed(plan: &Plan, index: usize) -> bool {
    match &plan.steps[index] {
        Step::Create { name, .. } => {
            // A launch's memory is created right before it, and each name once.
            let creates_other_memory =
                |step: &&Step| created_name(step).is_some_and(|other| other != name);
            let mut later_steps = plan.steps[index + 1..].iter();
            let user = later_steps.find(|step| !creates_other_memory(step));
            user.is_some_and(|step| passes_memory(step, name))
        }
        Step::Check { name, .. } => {
            let mut earlier_steps = plan.steps[..index].iter();
            let last_launch = earlier_steps.rfind(|step| matches!(step, Step::Launch(_)));
            is_named_buffer(plan, name) || last_launch.is_some_and(|step| passes_memory(step, name))
        }
        _ => true,
    }
}

fn created_name(step: &Step) -> Option<&str> {
    match step {
        Step::Create { name, .. } => Some(name),
        _ => None,
    }
}

fn passes_memory(step: &Step, name: &str) -> bool {
    matches!(step, Step::Launch(launch) if launch.args.contains(&Arg::Memory(name.to_owned())))
}
