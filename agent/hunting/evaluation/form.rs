//! Checks what a compiler would check, also in code that never runs.

use itertools::Itertools;

use super::printf;
use crate::{
    agent::hunting::kernel::{
        Atomic, Expr, INT, Id, Item, Place, Space, Statement, UINT, Variable, WorkRange,
    },
    model::plan::ValueType,
};

pub struct FormChecker<'a> {
    pub variables: &'a [Variable],
    pub range: &'a WorkRange,
}

/// The jumps that have a target where a statement stands.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    can_break: bool,
    can_continue: bool,
}

impl FormChecker<'_> {
    pub fn accepts(&self, statements: &[Statement], jumps: Jumps) -> bool {
        statements.iter().all(|statement| {
            let inner_jumps = match statement {
                Statement::Loop(_) => Jumps {
                    can_break: true,
                    can_continue: true,
                },
                Statement::Switch { .. } => Jumps {
                    can_break: true,
                    ..jumps
                },
                Statement::Helper { .. } => Jumps::default(),
                _ => jumps,
            };
            let mut nodes = statement.expressions().into_iter().flat_map(Expr::nodes);
            let mut blocks = statement.parts().blocks.into_iter();
            self.accepts_own_parts(statement, jumps)
                && nodes.all(|node| self.has_dimension_for(node))
                && blocks.all(|block| self.accepts(block, inner_jumps))
        })
    }

    fn accepts_own_parts(&self, statement: &Statement, jumps: Jumps) -> bool {
        let variables = self.variables;
        match statement {
            Statement::Assign { target, value } => {
                let ty = self.target_type(target);
                ty.is_some() && ty == value.ty(variables)
            }
            Statement::Copy { target, source } => {
                let item = self.whole_item(target);
                let is_writable = !variables[target.variable].space.is_constant();
                is_writable && item.is_some() && item == self.whole_item(source)
            }
            Statement::If { condition, .. } => condition.is_integer_scalar(variables),
            Statement::Switch { value, .. } => value.ty(variables) == Some(UINT),
            Statement::Loop(header) => {
                let values = [&header.start, &header.bound, &header.step];
                let are_uints = values.iter().all(|value| value.ty(variables) == Some(UINT));
                are_uints && self.target_type(&header.counter) == Some(UINT)
            }
            Statement::Break => jumps.can_break,
            Statement::Continue => jumps.can_continue,
            Statement::Atomic(atomic) => self.accepts_atomic(atomic),
            Statement::Print(fields) => fields.iter().all(|field| {
                let ty = field.value.ty(variables);
                ty.is_some_and(|ty| printf::suits(field, ty.element()))
            }),
            Statement::Helper { .. } | Statement::Return | Statement::Barrier(_) => true,
        }
    }

    fn accepts_atomic(&self, atomic: &Atomic) -> bool {
        let ty = self.target_type(&atomic.target);
        let space = self.variables[atomic.target.variable].space;
        let is_shared = space == Space::Global || space.is_local();
        let has_address = atomic.target.swizzle.is_none();

        let operand_types = atomic
            .operands
            .iter()
            .map(|operand| operand.ty(self.variables));
        let result_type = atomic.result.iter().map(|result| self.target_type(result));
        let have_one_type = operand_types.chain(result_type).all(|other| other == ty);
        is_shared && has_address && have_one_type && matches!(ty, Some(INT | UINT))
    }

    /// Returns `None` if the place cannot be assigned to.
    fn target_type(&self, target: &Place) -> Option<ValueType> {
        if self.variables[target.variable].space.is_constant() {
            return None;
        }
        if let Some(swizzle) = &target.swizzle {
            let lanes = swizzle.lanes(target.stored_type(self.variables)?.width())?;
            if !lanes.iter().all_unique() {
                return None;
            }
        }
        target.ty(self.variables)
    }

    fn whole_item(&self, place: &Place) -> Option<&Item> {
        let item = &self.variables[place.variable].item;
        let is_whole = place.member.is_none() && place.swizzle.is_none() && place.span.is_none();
        (is_whole && place.has_fitting_index(self.variables)).then_some(item)
    }

    fn has_dimension_for(&self, expr: &Expr) -> bool {
        use Id::*;
        match expr {
            Expr::Id(Global(dimension) | Local(dimension) | Group(dimension), _)
            | Expr::Id(LocalSize(dimension) | GlobalSize(dimension), _) => {
                *dimension < self.range.dimensions()
            }
            _ => true,
        }
    }
}
