//! The passes that put something smaller in the place of an expression.

use itertools::Itertools;

use super::editing::{Stretch, blocks, with_expression};
use crate::{
    agent::hunting::{
        evaluation::trace,
        kernel::{Expr, Id, Kernel, Linkage, Operation, Place, Space, Statement, Value, Variable},
        writing::SolvedKernel,
    },
    model::plan::ValueType,
};

/// Compares a part of a stored expression in place of the whole, whatever its type.
pub fn check_a_part(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let stretch = Stretch::of_each_statement(kernel).into_iter().nth(site)?;
    let statement = &blocks(kernel)[stretch.block][stretch.positions.start];
    let parts = match statement {
        Statement::Assign { target, value }
            if kernel.variables[target.variable].space != Space::Global =>
        {
            vec![value]
        }
        Statement::Assign { value, .. } => value.children(),
        Statement::Print(fields) => fields.iter().map(|field| &field.value).collect(),
        _ => statement.parts().values,
    };

    let check = |part: &Expr| {
        let mut copy = kernel.clone();
        let ty = part.ty(&kernel.variables)?;
        let output = copy.add_variable(Variable::array(
            Space::Global,
            ty,
            kernel.range.item_count(),
        ));
        let check = Statement::Assign {
            target: Place::own_item(output),
            value: part.clone(),
        };
        Some(stretch.replaced(&copy, vec![check]))
    };
    let is_worth_it = |part: &&Expr| !matches!(part, Expr::Literal(_) | Expr::Id(..));
    Some(
        parts
            .into_iter()
            .filter(is_worth_it)
            .filter_map(check)
            .collect(),
    )
}

/// Replaces an expression with a part of it, or with the values that it had.
pub fn simplify(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let expr = *kernel.expressions().get(site)?;
    if matches!(
        expr,
        Expr::Literal(_) | Expr::Id(Id::Slot | Id::LocalSlot, _)
    ) {
        return Some(Vec::new());
    }
    let ty = expr.ty(&kernel.variables)?;
    let values = trace(kernel, expr).unwrap_or_default();
    let first_value = values
        .iter()
        .flatten()
        .next()
        .copied()
        .unwrap_or(Value::splat(ty, 0));

    let children = expr.children();
    let grandchildren = children
        .iter()
        .flat_map(|child| child.children())
        .collect_vec();
    let parts = grandchildren
        .into_iter()
        .chain(children)
        .filter(|part| part.ty(&kernel.variables) == Some(ty));
    let mut replacements = vec![Expr::Literal(first_value)];
    replacements.extend(parts.cloned());
    replacements.extend(plainer_forms(expr, ty));

    let mut candidates = replacements
        .iter()
        .map(|other| with_expression(kernel, site, other))
        .collect_vec();
    if !is_input(expr, kernel) {
        let values = values
            .iter()
            .map(|value| value.unwrap_or(first_value))
            .collect();
        candidates.push(with_input(kernel, site, values));
    }
    Some(candidates)
}

fn plainer_forms(expr: &Expr, ty: ValueType) -> Vec<Expr> {
    let id = Expr::Id(Id::LocalSlot, ty.element());
    match expr {
        Expr::Apply(Operation::Helper(_), operands) => {
            vec![Expr::Apply(
                Operation::Helper(Linkage::Plain),
                operands.clone(),
            )]
        }
        Expr::Apply(Operation::Convert(conversion), operands) => {
            vec![operands[0].clone().cast(conversion.to), id]
        }
        _ => vec![id],
    }
}

/// Returns whether the expression is as plain as what [`with_input`] would make of it.
fn is_input(expr: &Expr, kernel: &Kernel) -> bool {
    let Expr::Read(place) = expr else {
        return matches!(expr, Expr::Id(..));
    };
    let id = place.variable;
    match kernel.variables[id].space {
        Space::Argument => *place == Place::whole(id),
        Space::Global => *place == Place::own_item(id) && !kernel.outputs().contains(&id),
        _ => false,
    }
}

/// Has the host pass each work-item's value, which hides it from the compiler.
fn with_input(kernel: &Kernel, site: usize, values: Vec<Value>) -> Kernel {
    let mut copy = kernel.clone();
    let ty = values[0].ty;
    let place = if values.iter().all_equal() {
        let argument = Variable {
            initial: vec![values[0]],
            ..Variable::single(Space::Argument, ty)
        };
        Place::whole(copy.add_variable(argument))
    } else {
        let buffer = Variable::array(Space::Global, ty, values.len());
        Place::own_item(copy.add_variable(Variable {
            initial: values,
            ..buffer
        }))
    };
    with_expression(&copy, site, &Expr::Read(place))
}
