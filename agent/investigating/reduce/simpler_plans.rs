//! Plans that do less: fewer steps, comparisons, arguments and options.

use itertools::Itertools;

use super::{
    cautious_cuts::Safeguard,
    cuts,
    sources::{MAIN_SOURCE, with_edited_source},
};
use crate::{
    model::{
        Plan,
        plan::{Arg, Data, Launch, Memory, Step, Values},
    },
    opencl_c::statements::Syntax,
};

/// Lists the larger changes first. Without Oclgrind, nothing is changed that a kernel's addresses
/// may depend on. `wrong_scalar` is the index of the first scalar that the driver gets wrong.
pub fn simpler_plans(plan: &Plan, wrong_scalar: Option<usize>, safeguard: Safeguard) -> Vec<Plan> {
    let mut candidates = Candidates {
        original: plan,
        plans: Vec::new(),
    };
    candidates.add(|plan| {
        plan.steps.clear();
        plan.repeats = 0;
    });
    candidates.add(|plan| plan.steps.retain(|step| !is_check(step)));
    for index in (0..plan.steps.len()).rev() {
        candidates.add_for_step(index, safeguard);
        candidates.add(|plan| {
            if let Some(wrong_scalar) = wrong_scalar {
                check_only_the_wrong_item(plan, index, wrong_scalar);
            }
        });
    }
    candidates.add(|plan| plan.repeats = 0);
    candidates.add_for_build();
    candidates.add_for_arguments();

    candidates.plans.retain(|simpler| simpler != plan);
    candidates.plans
}

struct Candidates<'a> {
    original: &'a Plan,
    plans: Vec<Plan>,
}

impl Candidates<'_> {
    fn add(&mut self, edit: impl FnOnce(&mut Plan)) {
        let mut simpler = self.original.clone();
        edit(&mut simpler);
        self.plans.push(without_unused_memory(simpler));
    }

    fn add_for_launch(&mut self, index: usize, edit: impl FnOnce(&mut Launch)) {
        self.add(|plan| {
            if let Step::Launch(launch) = &mut plan.steps[index] {
                edit(launch);
            }
        });
    }

    fn add_for_step(&mut self, index: usize, safeguard: Safeguard) {
        let has_oclgrind = safeguard == Safeguard::Oclgrind;
        // Through a named buffer, a step can give a later kernel the indexes that it uses.
        let may_feed_a_kernel =
            !self.original.setup.is_empty() && !is_check(&self.original.steps[index]);
        if has_oclgrind || !may_feed_a_kernel {
            self.add(|plan| remove_step(plan, index));
        }
        self.add_for_launch(index, |launch| launch.stdout = None);
        self.add_for_launch(index, |launch| launch.repeats = 0);
        if has_oclgrind {
            self.add_for_launch(index, shrink_to_one_work_group);
        }
    }

    fn add_for_build(&mut self) {
        self.add(|plan| plan.build.reload = false);
        self.add(|plan| plan.build.options.clear());
        for options in self.original.build.options_of_each_pass() {
            self.add(|plan| {
                plan.build.options = options;
                plan.build.option_sets.clear();
            });
        }
        for index in 0..self.original.build.units.len() {
            self.add(|plan| {
                plan.build.units.remove(index);
            });
        }
        self.add(|plan| plan.build.library.clear());
        self.add(|plan| plan.build.headers.clear());
        self.add(|plan| plan.build.includes.clear());

        let expected_log = &self.original.build.expected_log;
        for text in expected_log.has.iter().chain(&expected_log.lacks) {
            self.add(|plan| {
                plan.build.expected_log.has.retain(|other| other != text);
                plan.build.expected_log.lacks.retain(|other| other != text);
            });
        }
    }

    fn add_for_arguments(&mut self) {
        let plan = self.original;
        for launch in plan.launches().unique_by(|launch| &launch.kernel) {
            for index in (0..launch.args.len()).rev() {
                let simpler = without_argument(plan, &launch.kernel, index);
                self.plans.extend(simpler);
            }
        }
    }
}

fn is_check(step: &Step) -> bool {
    matches!(step, Step::Check { .. })
}

fn shrink_to_one_work_group(launch: &mut Launch) {
    launch.global = match &launch.local {
        Some(local) => local.clone(),
        None => vec![1; launch.global.len()],
    };
}

/// A launch takes its comparisons along. Memory is left to [`without_unused_memory`].
fn remove_step(plan: &mut Plan, index: usize) {
    match plan.steps[index] {
        Step::Create { .. } => {}
        Step::Launch(_) => {
            let later_steps = plan.steps[index + 1..].iter();
            let checks = later_steps.take_while(|step| is_check(step)).count();
            plan.steps.drain(index..=index + checks);
        }
        _ => {
            plan.steps.remove(index);
        }
    }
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
    expected.data = single_item(&expected.data, items_skipped);
    for alternative in &mut expected.alternatives {
        *alternative = single_item(alternative, items_skipped);
    }
}

fn creates_an_image(step: &Step) -> bool {
    matches!(step, Step::Create { memory, .. } if matches!(memory, Memory::Image(_)))
}

fn single_item(data: &Data, index: usize) -> Data {
    let bits = data.scalars_of(index..index + 1).map(|scalar| scalar.bits);
    Data {
        layout: data.layout.clone(),
        len: 1,
        values: Values::Cycle(bits.collect()),
    }
}

/// Takes one parameter out of a kernel's source, and its argument out of each launch.
fn without_argument(plan: &Plan, kernel: &str, index: usize) -> Option<Plan> {
    let syntax = Syntax::parse(&plan.build.source);
    let parameters = syntax.parameters(kernel)?;
    let spans = parameters
        .into_iter()
        .map(|tokens| syntax.span(tokens))
        .collect_vec();

    // The cut reaches to a neighbour, so that it takes one comma along.
    let mut cut = spans.get(index)?.clone();
    if index > 0 {
        cut.start = spans[index - 1].end;
    } else if let Some(next) = spans.get(1) {
        cut.end = next.start;
    }

    let mut plan = with_edited_source(plan, MAIN_SOURCE, |source| cuts::apply(source, &[cut]));
    for step in &mut plan.steps {
        if let Step::Launch(launch) = step
            && launch.kernel == kernel
            && index < launch.args.len()
        {
            launch.args.remove(index);
        }
    }
    Some(without_unused_memory(plan))
}

/// Removes the memory that nothing uses any more, and the comparisons of it.
fn without_unused_memory(mut plan: Plan) -> Plan {
    plan.steps = (0..plan.steps.len())
        .filter(|&index| is_step_needed(&plan, index))
        .map(|index| plan.steps[index].clone())
        .collect();
    if plan.steps.is_empty() {
        plan.setup.clear();
    }
    plan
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
            let is_named_buffer = plan
                .setup
                .iter()
                .any(|step| created_name(step) == Some(name));
            let mut earlier_steps = plan.steps[..index].iter();
            let last_launch = earlier_steps.rfind(|step| matches!(step, Step::Launch(_)));
            is_named_buffer || last_launch.is_some_and(|step| passes_memory(step, name))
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
