//! Plans that do less: fewer steps, comparisons, arguments and options.

use itertools::Itertools;

use super::{cuts, syntax::Syntax, with_text};
use crate::model::{
    Plan,
    plan::{Arg, Data, Launch, Memory, Step, Values},
};

/// The larger changes come first. `wrong` is the index of the first wrong scalar. Without a
/// `watched` run, nothing is changed that a kernel's addresses may depend on.
pub fn plans(plan: &Plan, wrong: Option<usize>, watched: bool) -> Vec<Plan> {
    let mut all = Vec::new();
    let mut add = |edit: &dyn Fn(&mut Plan)| {
        let mut simpler = plan.clone();
        edit(&mut simpler);
        all.push(tidied(simpler));
    };
    add(&|it| (it.steps, it.repeats) = Default::default());
    add(&|it| it.steps.retain(|step| !matches!(step, Step::Check { .. })));
    for (index, step) in plan.steps.iter().enumerate().rev() {
        if watched || plan.setup.is_empty() || matches!(step, Step::Check { .. }) {
            add(&|it| remove(it, index));
        }
        add(&|it| with_launch(it, index, |launch| launch.stdout = None));
        add(&|it| with_launch(it, index, |launch| launch.repeats = 0));
        if watched {
            let one_group = |launch: &mut Launch| {
                launch.global = launch.local.clone().unwrap_or(vec![1; launch.global.len()])
            };
            add(&|it| with_launch(it, index, one_group));
        }
        add(&|it| wrong.into_iter().for_each(|wrong| narrow(it, index, wrong)));
    }
    add(&|it| it.repeats = 0);
    add(&|it| it.build.reload = false);
    add(&|it| it.build.options.clear());
    for options in plan.build.passes() {
        add(&|it| (it.build.options, it.build.option_sets) = (options.clone(), Vec::new()));
    }
    for index in 0..plan.build.units.len() {
        add(&|it| drop(it.build.units.remove(index)));
    }
    add(&|it| it.build.library.clear());
    add(&|it| it.build.headers.clear());
    add(&|it| it.build.includes.clear());
    let arguments = plan
        .launches()
        .unique_by(|launch| &launch.kernel)
        .flat_map(|launch| {
            (0..launch.args.len())
                .rev()
                .filter_map(|index| without_argument(plan, &launch.kernel, index))
        });
    all.into_iter()
        .chain(arguments)
        .filter(|simpler| simpler != plan)
        .collect()
}

fn with_launch(plan: &mut Plan, index: usize, edit: impl FnOnce(&mut Launch)) {
    if let Step::Launch(launch) = &mut plan.steps[index] {
        edit(launch);
    }
}

/// A launch takes its comparisons along. Memory is left to [`tidied`].
fn remove(plan: &mut Plan, index: usize) {
    let checks = plan.steps[index + 1..]
        .iter()
        .take_while(|step| matches!(step, Step::Check { .. }))
        .count();
    match plan.steps[index] {
        Step::Create { .. } => {}
        Step::Launch(_) => drop(plan.steps.drain(index..=index + checks)),
        _ => drop(plan.steps.remove(index)),
    }
}

/// Compares only the item that has the wrong scalar.
fn narrow(plan: &mut Plan, index: usize, wrong: usize) {
    let has_images = plan.steps.iter().any(|it| {
        matches!(
            it,
            Step::Create {
                memory: Memory::Image(_),
                ..
            }
        )
    });
    let Step::Check {
        offset, expected, ..
    } = &mut plan.steps[index]
    else {
        return;
    };
    let (stride, scalars) = (expected.data.layout.size(), expected.data.layout.scalars());
    let item = (wrong / scalars)
        .checked_sub(*offset / stride)
        .filter(|item| *item < expected.data.len);
    let Some(item) = item.filter(|_| !has_images && !expected.any_order && expected.data.len > 1)
    else {
        return;
    };
    *offset += item * stride;
    for data in [&mut expected.data]
        .into_iter()
        .chain(&mut expected.alternatives)
    {
        let values = Values::Cycle(
            data.scalars()
                .skip(item * scalars)
                .take(scalars)
                .map(|it| it.2)
                .collect(),
        );
        *data = Data {
            layout: data.layout.clone(),
            len: 1,
            values,
        };
    }
}

fn without_argument(plan: &Plan, kernel: &str, index: usize) -> Option<Plan> {
    let syntax = Syntax::parse(&plan.build.source);
    let parameters = syntax.parameters(kernel)?;
    let own = syntax.span(parameters.get(index)?.clone());
    let neighbour = |index: usize| {
        parameters
            .get(index)
            .map(|tokens| syntax.span(tokens.clone()))
    };
    let cut = match (
        index.checked_sub(1).and_then(neighbour),
        neighbour(index + 1),
    ) {
        (Some(before), _) => before.end..own.end,
        (None, Some(after)) => own.start..after.start,
        (None, None) => own,
    };
    let mut plan = with_text(plan, 0, |text| cuts::apply(text, &[cut]));
    for step in &mut plan.steps {
        if let Step::Launch(launch) = step
            && launch.kernel == kernel
            && index < launch.args.len()
        {
            launch.args.remove(index);
        }
    }
    Some(tidied(plan))
}

/// Without the memory that nothing uses any more, nor the comparisons of it.
fn tidied(mut plan: Plan) -> Plan {
    let is_passed =
        |launch: &Launch, name: &String| launch.args.contains(&Arg::Memory(name.clone()));
    let is_named = |name: &String| {
        plan.setup
            .iter()
            .any(|it| matches!(it, Step::Create { name: own, .. } if own == name))
    };
    let launch = |step: &'_ Step| {
        if let Step::Launch(launch) = step {
            Some(launch.clone())
        } else {
            None
        }
    };
    let steps = plan
        .steps
        .iter()
        .enumerate()
        .filter(|(index, step)| match step {
            Step::Create { name, .. } => {
                // A launch's memory is created right before it, and each name once.
                let mut later = plan.steps[index + 1..].iter();
                let next = later
                    .find(|it| !matches!(it, Step::Create { name: other, .. } if other != name));
                next.and_then(launch).is_some_and(|it| is_passed(&it, name))
            }
            Step::Check { name, .. } if !is_named(name) => plan.steps[..*index]
                .iter()
                .rev()
                .find_map(launch)
                .is_some_and(|it| is_passed(&it, name)),
            _ => true,
        });
    plan.steps = steps.map(|(_, step)| step.clone()).collect();
    if plan.steps.is_empty() {
        plan.setup.clear();
    }
    plan
}
