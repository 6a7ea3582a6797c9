//! Draws expressions of a given type.

use itertools::Itertools;
use strum::VariantArray;

use super::{
    builder::{Builder, Reach},
    mix::{ExpressionKind, pick},
};
use crate::{
    agent::hunting::kernel::{
        Builtin, Conversion, Expr, Id, Operation, Operator, Place, Rounding, Space, Swizzle, UINT,
        WIDTHS, bit_count, integer_element, unsigned,
    },
    model::plan::{Element, ValueType},
};

/// An operation that does not suit the type is drawn again, this many times at most.
const MAX_DRAWS: usize = 8;

impl Builder {
    pub fn slot() -> Expr {
        Expr::Id(Id::Slot, Element::Uint)
    }

    pub fn local_slot() -> Expr {
        Expr::Id(Id::LocalSlot, Element::Uint)
    }

    /// Returns an expression as deep as the mix has them.
    pub fn full_expression(&mut self, ty: ValueType) -> Expr {
        self.expression(ty, self.mix.expression_depth, Reach::Any)
    }

    pub fn expression(&mut self, ty: ValueType, depth: usize, reach: Reach) -> Expr {
        if depth > 0 && self.chance(0.85) {
            for _ in 0..MAX_DRAWS {
                if let Some(expr) = self.operation(ty, depth - 1, reach) {
                    return expr;
                }
            }
        }
        self.leaf(ty, reach)
    }

    fn operation(&mut self, ty: ValueType, depth: usize, reach: Reach) -> Option<Expr> {
        let operation = match pick(&mut self.rng, &self.mix.expressions) {
            ExpressionKind::Operator => {
                Operation::Operator(pick(&mut self.rng, &self.mix.operators))
            }
            ExpressionKind::Builtin => Operation::Builtin(pick(&mut self.rng, &self.mix.builtins)),
            ExpressionKind::Helper => Operation::Helper(pick(&mut self.rng, &self.mix.linkages)),
            ExpressionKind::Conversion => return Some(self.conversion(ty, depth, reach)),
            ExpressionKind::Swizzle => return Some(self.swizzle(ty, depth, reach)),
            ExpressionKind::Composition => return self.composition(ty, depth, reach),
            ExpressionKind::Reinterpretation if ty.element().is_float() => return None,
            ExpressionKind::Reinterpretation => Operation::Reinterpret(ty),
            ExpressionKind::Conditional => {
                let condition = self.condition(reach);
                let branches = [
                    self.expression(ty, depth, reach),
                    self.expression(ty, depth, reach),
                ];
                let operands = [condition].into_iter().chain(branches).collect();
                return Some(Expr::Apply(Operation::Conditional, operands));
            }
        };

        let types = self.operand_types(&operation, ty)?;
        let operands = types
            .iter()
            .map(|ty| self.expression(*ty, depth, reach))
            .collect();
        if self.takes_risk() {
            return Some(Expr::Apply(operation, operands));
        }
        Some(self.kept_in_range(operation, operands, types[0]))
    }

    /// Returns types for which the operation gives `result`, if the mix has any.
    fn operand_types(
        &mut self,
        operation: &Operation,
        result: ValueType,
    ) -> Option<Vec<ValueType>> {
        let ValueType(element, width) = result;
        let count = match operation {
            Operation::Operator(operator) => operator.operand_count(),
            Operation::Builtin(builtin) => builtin.operand_count(),
            _ => 1,
        };
        let mask = ValueType(integer_element(element.size(), self.rng.bool())?, width);
        let other = self.any_type();
        let source = ValueType(element, self.pick(&[2, 4, 8, 16]));

        let mut candidates = vec![
            vec![result; count],
            vec![mask; count],
            vec![other; count],
            vec![ValueType(other.element(), width); count],
            vec![result, result, mask],
            vec![source, unsigned(result)],
            vec![source, source, unsigned(result)],
        ];
        if let Some(half) = integer_element(element.size() / 2, element.is_signed()) {
            let half = ValueType(half, width);
            candidates.push(vec![half, unsigned(half)]);
        }
        candidates.retain(|types| operation.result_type(types) == Some(result));
        self.rng.choice(candidates)
    }

    /// Returns the operation with masks and shifts that make it defined for all operands.
    fn kept_in_range(
        &mut self,
        operation: Operation,
        mut operands: Vec<Expr>,
        ty: ValueType,
    ) -> Expr {
        use Operator::*;
        let element = ty.element();
        if element.is_float() {
            return Expr::Apply(operation, operands);
        }
        let with = |operand: &Expr, operator, number: u32| {
            Expr::binary(operand.clone(), operator, Expr::number(ty, number.into()))
        };
        let all_shifted = |operands: &[Expr], bits| {
            operands
                .iter()
                .map(|operand| with(operand, ShiftRight, bits))
                .collect_vec()
        };
        let is_signed = element.is_signed();
        let is_promoted = ty.width() == 1 && element.size() < 4;

        match operation {
            Operation::Operator(Add | Subtract | Negate)
            | Operation::Builtin(Builtin::Abs | Builtin::MadHi)
                if is_signed =>
            {
                operands = all_shifted(&operands, 1);
            }
            Operation::Operator(Multiply)
                if is_signed || (is_promoted && element == Element::Ushort) =>
            {
                operands = all_shifted(&operands, bit_count(element) / 2);
            }
            Operation::Operator(Divide | Remainder) => {
                let divisor = if is_signed {
                    with(&operands[1], And, 63)
                } else {
                    operands[1].clone()
                };
                operands[1] = with(&divisor, Or, 1);
            }
            Operation::Operator(ShiftLeft) if is_signed => {
                operands = vec![with(&operands[0], And, 15), with(&operands[1], And, 3)];
            }
            Operation::Operator(ShiftLeft) if is_promoted => {
                operands[1] = with(&operands[1], And, 7)
            }
            Operation::Builtin(Builtin::Mul24 | Builtin::Mad24) => {
                operands = all_shifted(&operands, 17)
            }
            Operation::Builtin(Builtin::Clamp) => {
                operands[2] = Expr::call(Builtin::Max, operands[1..].to_vec());
            }
            _ => {}
        }
        Expr::Apply(operation, operands)
    }

    fn conversion(&mut self, ty: ValueType, depth: usize, reach: Reach) -> Expr {
        let from = ValueType(self.any_type().element(), ty.width());
        let operand = self.expression(from, depth, reach);
        let may_overflow = ty.element().is_signed() || from.element().is_float();
        let wants_saturation = self.rng.bool() || (may_overflow && !self.takes_risk());
        let involves_floats = ty.element().is_float() || from.element().is_float();
        let rounding = self.pick(Rounding::VARIANTS);

        let conversion = Conversion {
            to: ty.element(),
            saturates: wants_saturation && !ty.element().is_float(),
            rounding: (involves_floats && self.chance(0.7)).then_some(rounding),
        };
        Expr::unary(Operation::Convert(conversion), operand)
    }

    fn swizzle(&mut self, ty: ValueType, depth: usize, reach: Reach) -> Expr {
        let (width, swizzle) = if WIDTHS.contains(&(2 * ty.width())) && self.rng.bool() {
            (2 * ty.width(), self.half_swizzle())
        } else {
            let width = self.pick(&WIDTHS[1..]);
            (width, self.random_lanes(width, ty.width()))
        };
        let operand = self.expression(ValueType(ty.element(), width), depth, reach);
        Expr::unary(Operation::Swizzle(swizzle), operand)
    }

    fn random_lanes(&mut self, from_width: usize, count: usize) -> Swizzle {
        Swizzle::Lanes((0..count).map(|_| self.rng.usize(..from_width)).collect())
    }

    fn composition(&mut self, ty: ValueType, depth: usize, reach: Reach) -> Option<Expr> {
        let part_widths: &[usize] = match ty.width() {
            1 => return None,
            2 => &[1, 1],
            3 => self.pick(&[&[2, 1][..], &[1, 2], &[1, 1, 1]]),
            4 => self.pick(&[&[2, 2][..], &[1, 3], &[3, 1], &[1, 2, 1]]),
            8 => self.pick(&[&[4, 4][..], &[3, 2, 3], &[1, 4, 3]]),
            _ => self.pick(&[&[8, 8][..], &[4, 8, 4], &[3, 8, 1, 4]]),
        };
        let part = |width: &usize| self.expression(ValueType(ty.element(), *width), depth, reach);
        Some(Expr::Apply(
            Operation::Compose(ty.width()),
            part_widths.iter().map(part).collect(),
        ))
    }

    pub fn leaf(&mut self, ty: ValueType, reach: Reach) -> Expr {
        let private = self.pick_variable(|variable| variable.space == Space::Private);
        let place = match (self.rng.usize(..10), private) {
            (0..=3, Some(id)) if reach == Reach::Any => self.place_in(id, reach),
            (0..=6, _) => self.input(ty, reach),
            (7, _) => {
                let id = self.id_or_counter(reach);
                return self.adapted(id, ty);
            }
            _ => return Expr::Literal(self.value(ty)),
        };
        self.adapted(Expr::Read(place), ty)
    }

    /// Returns a leaf that needs no index of its own.
    pub fn plain_leaf(&mut self, ty: ValueType, reach: Reach) -> Expr {
        let space = if reach == Reach::Any {
            Space::Private
        } else {
            Space::Argument
        };
        let leaf = match self
            .pick_variable(|variable| variable.space == space && variable.len.is_none())
        {
            Some(id) => Expr::Read(self.place_in(id, reach)),
            None => self.id_or_counter(reach),
        };
        self.adapted(leaf, ty)
    }

    /// Returns a `uint`.
    pub fn id_or_counter(&mut self, reach: Reach) -> Expr {
        let is_counter = |id: &usize| self.kernel.variables[*id].space == Space::Private;
        let counter = self.reserved.iter().copied().filter(is_counter).max();
        match counter {
            Some(counter) if reach == Reach::Any && self.chance(0.3) => {
                Expr::Read(Place::whole(counter))
            }
            _ => Expr::Id(self.id(reach), UINT.element()),
        }
    }

    pub fn id(&mut self, reach: Reach) -> Id {
        let dimension = self.rng.usize(..self.kernel.range.dimensions());
        if reach == Reach::Uniform || self.chance(0.15) {
            self.pick(&[
                Id::Group(dimension),
                Id::LocalSize(dimension),
                Id::GlobalSize(dimension),
            ])
        } else {
            self.pick(&[Id::Global(dimension), Id::Local(dimension)])
        }
    }

    /// Brings an expression to another type, in a way that is defined for all values.
    pub fn adapted(&mut self, mut expr: Expr, to: ValueType) -> Expr {
        let from = expr
            .ty(&self.kernel.variables)
            .expect("the generator makes well-formed expressions");
        if from.width() != to.width() {
            let operation = match from.width() {
                1 => Operation::Compose(to.width()),
                width => Operation::Swizzle(self.random_lanes(width, to.width())),
            };
            expr = Expr::unary(operation, expr);
        }

        let (from, to_element) = (from.element(), to.element());
        if from == to_element {
            expr
        } else if from.is_float() {
            let saturates = !to_element.is_float();
            Expr::unary(
                Operation::Convert(Conversion {
                    saturates,
                    ..Conversion::plain(to_element)
                }),
                expr,
            )
        } else if to_element.is_float() {
            let mask = Expr::number(ValueType(from, to.width()), 63);
            Expr::binary(expr, Operator::And, mask).cast(to_element)
        } else if to_element.is_signed() && to_element.size() <= from.size() {
            Expr::unary(
                Operation::Reinterpret(to),
                expr.cast(unsigned(to).element()),
            )
        } else {
            expr.cast(to_element)
        }
    }
}
