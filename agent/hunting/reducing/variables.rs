//! The passes that remove variables, or give them plainer types.

use itertools::Itertools;

use super::editing::{Stretch, blocks, edited};
use crate::{
    agent::hunting::{
        kernel::{
            Expr, Item, Kernel, Operation, Place, Space, Statement, UINT, Value, Variable,
            VariableId, unsigned,
        },
        writing::SolvedKernel,
    },
    model::plan::{Element, ValueType},
};

/// Removes an assignment to a variable, and puts its value wherever the variable is read.
pub fn inline(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let stretch = Stretch::of_each_statement(kernel).into_iter().nth(site)?;
    let Statement::Assign { target, value } =
        &blocks(kernel)[stretch.block][stretch.positions.start]
    else {
        return Some(Vec::new());
    };
    let id = target.variable;
    let needs_itself = value
        .mentions()
        .iter()
        .any(|mention| mention.variable == id);
    if needs_itself || kernel.variables[id].space == Space::Global {
        return Some(Vec::new());
    }

    let mut copy = stretch.replaced(kernel, Vec::new());
    copy.visit_expressions(&mut |expr| {
        if matches!(expr, Expr::Read(place) if place.variable == id) {
            expr.clone_from(value);
        }
    });
    Some(vec![copy])
}

/// Makes one variable plainer, or lets an earlier one stand for it.
pub fn simplify(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let used = kernel.used_variables();
    let id = *used.get(site)?;
    let variable = &kernel.variables[id];

    let mut candidates = Vec::new();
    let is_twin = |other: &&VariableId| {
        let other = &kernel.variables[**other];
        other.space == variable.space && other.item == variable.item && other.len == variable.len
    };
    for twin in used[..site].iter().filter(is_twin) {
        candidates.push(with_places(kernel, id, |place| place.variable = *twin));
    }
    if !variable.item.is_plain() {
        candidates.extend(
            (0..variable.item.members().len()).map(|member| with_only_member(kernel, id, member)),
        );
    }
    if variable.space == Space::Private && variable.len.is_some() {
        let mut copy = with_places(kernel, id, |place| place.index = None);
        copy.variables[id].shorten(1);
        copy.variables[id].len = None;
        candidates.push(copy);
    }
    if variable.space == Space::LocalArgument {
        candidates.push(edited(kernel, |copy| {
            copy.variables[id].space = Space::Local
        }));
    }
    let touched_items = solved.answer.touched_items(id).max(1);
    if touched_items < variable.item_count() {
        candidates.push(edited(kernel, |copy| {
            copy.variables[id].shorten(touched_items)
        }));
    }
    if variable.len.is_some() || variable.space == Space::Private {
        let plain_values = [Vec::new(), counting_up(variable)];
        let is_plain = plain_values.contains(&variable.initial);
        let others = plain_values.into_iter().filter(|_| !is_plain);
        candidates.extend(
            others.map(|values| edited(kernel, |copy| copy.variables[id].initial = values)),
        );
    }
    Some(candidates)
}

fn counting_up(variable: &Variable) -> Vec<Value> {
    let members = variable
        .item
        .initialised_members()
        .repeat(variable.item_count());
    members
        .into_iter()
        .zip(1..)
        .map(|(ty, number)| Value::splat(ty, number))
        .collect()
}

fn with_places(kernel: &Kernel, id: VariableId, edit: impl Fn(&mut Place)) -> Kernel {
    edited(kernel, |copy| {
        copy.visit_places(&mut |place| {
            if place.variable == id {
                edit(place);
            }
        });
    })
}

/// Turns a struct or a union into one of its members, in all variables that have its type.
fn with_only_member(kernel: &Kernel, id: VariableId, member: usize) -> Kernel {
    let record = &kernel.variables[id].item;
    let ty = record.members()[member];
    let mut copy = kernel.clone();
    for (other_id, other) in kernel
        .variables
        .iter()
        .enumerate()
        .filter(|(_, other)| other.item == *record)
    {
        let first_value = |index| {
            let values = other.initial_item(index);
            values.get(member).unwrap_or(&values[0]).retyped(ty)
        };
        copy = with_places(&copy, other_id, |place| place.member = None);
        copy.variables[other_id].item = Item::Plain(ty);
        copy.variables[other_id].initial = (0..other.item_count()).map(first_value).collect();
    }
    copy
}

/// Changes one type into a plainer one, throughout the kernel. So a type that stays is needed.
pub fn retype(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let expressions = kernel.expressions().into_iter();
    let types = expressions.filter_map(|expr| expr.ty(&kernel.variables));
    let from = types.unique_by(ToString::to_string).nth(site)?;
    let ValueType(element, width) = from;

    let as_uint = |ty: ValueType| if ty == from { UINT } else { ty };
    let mut candidates = vec![retyped(kernel, &as_uint)];
    for narrower in [1, 2, 4].into_iter().filter(|narrower| *narrower < width) {
        let narrowed = |ty: ValueType| {
            ValueType(
                ty.element(),
                if ty.width() == width {
                    narrower
                } else {
                    ty.width()
                },
            )
        };
        candidates.push(retyped(kernel, &narrowed));
    }
    let plainer_elements = match element {
        Element::Uint => vec![],
        Element::Int | Element::Float => vec![Element::Uint],
        Element::Double => vec![Element::Uint, Element::Float],
        _ => vec![Element::Uint, Element::Int, unsigned(from).element()],
    };
    for plainer in plainer_elements {
        let changed = |ty: ValueType| {
            ValueType(
                if ty.element() == element {
                    plainer
                } else {
                    ty.element()
                },
                ty.width(),
            )
        };
        candidates.push(retyped(kernel, &changed));
    }
    Some(candidates)
}

fn retyped(kernel: &Kernel, change: &dyn Fn(ValueType) -> ValueType) -> Kernel {
    let mut copy = kernel.clone();
    for variable in &mut copy.variables {
        for ty in variable.item.members_mut() {
            *ty = change(*ty);
        }
        for value in &mut variable.initial {
            *value = value.retyped(change(value.ty));
        }
    }
    let old_types = kernel
        .expressions()
        .into_iter()
        .map(|expr| expr.ty(&kernel.variables));
    let mut new_types = old_types.map(|ty| change(ty.expect("the kernel is well-formed")));
    copy.visit_expressions(&mut |expr| {
        let ty = new_types.next().expect("the copy has the same expressions");
        match expr {
            Expr::Literal(value) => *value = value.retyped(ty),
            Expr::Id(_, element) => *element = ty.element(),
            Expr::Apply(Operation::Convert(conversion), _) => conversion.to = ty.element(),
            Expr::Apply(Operation::Reinterpret(to), _) => *to = ty,
            Expr::Apply(Operation::Compose(width), _) => *width = ty.width(),
            _ => {}
        }
    });
    remove_scalar_lane_operations(&mut copy);
    fit_conversions_of_printf(&mut copy);
    copy
}

/// A vector that has become a scalar is neither made of parts nor taken apart.
fn remove_scalar_lane_operations(kernel: &mut Kernel) {
    let variables = kernel.variables.clone();
    let is_scalar = |ty: Option<ValueType>| ty.is_some_and(|ty| ty.width() == 1);
    kernel.visit_expressions(&mut |expr| {
        while let Expr::Apply(operation, operands) = expr {
            match operation {
                Operation::Compose(1) => *expr = operands.remove(0),
                Operation::Swizzle(_) if is_scalar(operands[0].ty(&variables)) => {
                    *expr = operands.remove(0)
                }
                _ => break,
            }
        }
    });
    kernel.visit_places(&mut |place| {
        if is_scalar(place.stored_type(&variables)) {
            place.swizzle = None;
        }
    });
}

fn fit_conversions_of_printf(kernel: &mut Kernel) {
    let variables = kernel.variables.clone();
    kernel.visit_statements(&mut |statement| {
        let Statement::Print(fields) = statement else {
            return;
        };
        for field in fields {
            let is_unsigned = field
                .value
                .ty(&variables)
                .is_some_and(|ty| ty == unsigned(ty));
            if is_unsigned && "dif".contains(field.conversion) {
                field.conversion = 'u';
            }
        }
    });
}
