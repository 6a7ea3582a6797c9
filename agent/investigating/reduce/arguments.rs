//! Takes parameters out of kernels, and their arguments out of the launches.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{
    change::Changes,
    source::{
        cautious_cuts::may_be_written,
        cuts,
        edit::{Edit, Replacement},
        unused::{self, Parameter},
    },
    sources::{MAIN_SOURCE, editable_source, with_edited_source},
    steps::remove_unused_memory,
};
use crate::{
    model::{
        Plan,
        plan::{Arg, Element, Step},
    },
    opencl_c::statements::Syntax,
};

/// Turns arguments into constants: all of a kernel at once, then by halves. Then drops each alone.
pub fn add_changes(changes: &mut Changes) {
    let plan = changes.plan;
    let Some(source) = editable_source(plan, MAIN_SOURCE) else {
        return;
    };
    let syntax = Syntax::parse(source);
    for kernel in launched_kernels(plan) {
        let parameters = unused::parameters(&syntax, kernel).unwrap_or_default();
        let is_constant = |index: &usize| {
            let is_written = |at: &usize| may_be_written(&syntax.tokens, *at);
            literal(plan, kernel, *index).is_some()
                && !parameters[*index].uses.iter().any(is_written)
        };
        let constants = (0..parameters.len()).filter(is_constant).collect_vec();
        let unused = (0..parameters.len()).filter(|index| parameters[*index].uses.is_empty());

        let runs = cuts::runs(&constants).map(Vec::from);
        for indexes in runs.chain(unused.map(|index| vec![index])) {
            let declaration =
                |index: &usize| &source[syntax.span(parameters[*index].tokens.clone())];
            let description = (kernel, indexes.iter().map(declaration).collect_vec());
            changes.add_candidate(description, move |plan| {
                without_parameters(plan, kernel, &indexes)
            });
        }
    }
}

pub fn without_unused_parameters(plan: &Plan) -> Plan {
    let syntax = Syntax::parse(&plan.build.source);
    let mut smaller = plan.clone();
    for kernel in launched_kernels(plan) {
        let parameters = unused::parameters(&syntax, kernel).unwrap_or_default();
        let indexes = parameters
            .iter()
            .positions(|parameter| parameter.uses.is_empty())
            .collect_vec();
        if !indexes.is_empty() {
            smaller = without_parameters(&smaller, kernel, &indexes).unwrap_or(smaller);
        }
    }
    smaller
}

fn launched_kernels(plan: &Plan) -> BTreeSet<&str> {
    plan.launches()
        .map(|launch| launch.kernel.as_str())
        .collect()
}

/// Where the kernel uses one of these parameters, it gets the argument's value instead.
fn without_parameters(plan: &Plan, kernel: &str, indexes: &[usize]) -> Option<Plan> {
    let syntax = Syntax::parse(&plan.build.source);
    let parameters = unused::parameters(&syntax, kernel)?;

    let mut edit = Edit::default();
    for &index in indexes {
        for &at in &parameters.get(index)?.uses {
            let text = literal(plan, kernel, index)?;
            edit.0
                .push(Replacement::of_tokens(&syntax, at..at + 1, text));
        }
    }
    let text_of = |parameter: &Parameter| &plan.build.source[syntax.span(parameter.tokens.clone())];
    let kept = without_indexes(parameters.iter().map(text_of), indexes);
    let list = parameters.first()?.tokens.start..parameters.last()?.tokens.end;
    edit.0
        .push(Replacement::of_tokens(&syntax, list, kept.join(&b", "[..])));

    let mut smaller = with_edited_source(plan, MAIN_SOURCE, |source| edit.apply(source));
    for step in &mut smaller.steps {
        if let Step::Launch(launch) = step
            && launch.kernel == kernel
        {
            launch.args = without_indexes(launch.args.drain(..), indexes);
        }
    }
    remove_unused_memory(&mut smaller);
    Some(smaller)
}

fn without_indexes<Item>(items: impl Iterator<Item = Item>, indexes: &[usize]) -> Vec<Item> {
    let kept = items
        .enumerate()
        .filter(|(index, _)| !indexes.contains(index));
    kept.map(|(_, item)| item).collect()
}

/// Returns the argument as OpenCL C, if it is the same scalar in every launch of the kernel.
fn literal(plan: &Plan, kernel: &str, index: usize) -> Option<String> {
    let launches = plan.launches().filter(|launch| launch.kernel == kernel);
    let argument = launches
        .map(|launch| launch.args.get(index))
        .all_equal_value()
        .ok()?;
    let Arg::Value(data) = argument? else {
        return None;
    };
    let scalar = data.scalars().exactly_one().ok()?;
    let element = scalar.element;
    if element.is_float() && !element.float_of_bits(scalar.bits).is_finite() {
        return None;
    }

    let number = element.format_value(scalar.bits);
    let text = match element {
        Element::Int | Element::Double => number,
        Element::Uint => format!("{number}u"),
        Element::Long => format!("{number}L"),
        Element::Ulong => format!("{number}UL"),
        Element::Float => format!("{number}f"),
        _ => format!("({element}){number}"),
    };
    if text.starts_with(['-', '(']) {
        Some(format!("({text})"))
    } else {
        Some(text)
    }
}
