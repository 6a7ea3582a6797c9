//! Draws the tests of branches, and guards on ids.

use super::builder::{Builder, Reach};
use crate::{
    agent::hunting::kernel::{
        Builtin, Expr, Id, Operator, Place, Space, Statement, UINT, Value, Variable,
    },
    model::plan::{Element, ValueType},
};

/// Ids are most often compared as one of the first two.
const GUARD_ELEMENTS: [Element; 11] = [
    Element::Int,
    Element::Int,
    Element::Int,
    Element::Uint,
    Element::Uint,
    Element::Uint,
    Element::Ulong,
    Element::Long,
    Element::Uchar,
    Element::Ushort,
    Element::Short,
];

impl Builder {
    pub fn condition(&mut self, reach: Reach) -> Expr {
        if reach == Reach::Any && self.chance(0.3) {
            return self.guard();
        }
        let ty = ValueType(self.any_type().element(), 1);
        let depth = self.rng.usize(0..=1);
        let left = self.expression(ty, depth, reach);
        let right = self.leaf(ty, reach);
        Expr::binary(left, self.pick(&Operator::COMPARISONS), right)
    }

    /// Returns a test of data that most likely fails for every work-item. A compiler cannot know
    /// that, and has to provide for a path on which they part.
    pub fn unlikely_condition(&mut self) -> Expr {
        let value = self.leaf(UINT, Reach::Any);
        Expr::binary(
            value,
            Operator::Equal,
            Expr::uint(self.rng.usize(100..1000)),
        )
    }

    /// Returns a comparison of an id with a bound.
    pub fn guard(&mut self) -> Expr {
        let element = self.pick(&GUARD_ELEMENTS);
        let id = self.id(Reach::Any);
        let mut tested = Expr::Id(id, element);
        if self.chance(0.45) {
            let other = self.bound_for(id, element);
            tested = match self.rng.usize(..7) {
                0 | 1 => Expr::binary(tested, Operator::Add, other),
                2 => Expr::binary(tested, Operator::Subtract, other),
                3 => Expr::binary(other, Operator::Subtract, tested),
                4 => Expr::call(
                    self.pick(&[Builtin::Min, Builtin::Max]),
                    vec![tested, other],
                ),
                _ => {
                    let operators = [
                        Operator::ShiftLeft,
                        Operator::ShiftRight,
                        Operator::Multiply,
                        Operator::Divide,
                        Operator::Xor,
                    ];
                    let small = Expr::number(ValueType(element, 1), self.rng.i128(1..4));
                    Expr::binary(tested, self.pick(&operators), small)
                }
            };
        }

        let bound = self.bound_for(id, element);
        let comparison = self.pick(&Operator::COMPARISONS);
        let (left, right) = if self.chance(0.8) {
            (tested, bound)
        } else {
            (bound, tested)
        };
        Expr::binary(left, comparison, right)
    }

    /// Returns a value that lies among the ids, or at an end of its type.
    fn bound_for(&mut self, id: Id, element: Element) -> Expr {
        let ty = ValueType(element, 1);
        let range = &self.kernel.range;
        let first = if id == Id::Global(0) && self.rng.bool() {
            range.offset
        } else {
            0
        };
        let near = first as i128 + self.rng.i128(-2..range.item_count() as i128 + 2);
        let value = if self.chance(0.7) {
            Value::splat(ty, near)
        } else {
            self.value(ty)
        };
        if self.chance(0.2) {
            return Expr::Literal(value);
        }

        let argument = Variable {
            initial: vec![value],
            ..Variable::single(Space::Argument, ty)
        };
        Expr::Read(Place::whole(self.kernel.add_variable(argument)))
    }

    /// Returns a whole kernel's body. Compilers turn a guard around all of it into loop bounds.
    pub fn guarded_stores(&mut self) -> Vec<Statement> {
        let mut body = vec![self.check()];
        for _ in 0..self.pick(&[1, 1, 2, 2, 3]) {
            let mut guard = self.guard();
            if self.chance(0.25) {
                let joint = self.pick(&[Operator::Both, Operator::Either]);
                guard = Expr::binary(guard, joint, self.guard());
            }
            if self.rng.bool() {
                body = vec![Statement::when(guard, body)];
            } else {
                body.insert(0, Statement::when(guard, vec![Statement::Return]));
            }
        }
        body
    }
}
