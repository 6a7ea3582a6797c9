//! Draws statements.

use itertools::Itertools;
use strum::VariantArray;

use super::{
    builder::{Builder, Reach},
    mix::{StatementKind, pick},
};
use crate::{
    agent::hunting::kernel::{
        Arm, Atomic, AtomicFunction, Block, Expr, Fence, Field, INT, Id, Item, Loop, LoopForm,
        Operator, Place, Space, Statement, UINT, Variable, VariableId,
    },
    model::plan::Element,
};

const MAX_NESTING: usize = 3;
const MAX_DRAWS: usize = 8;

/// Where a statement will stand.
#[derive(Clone, Copy)]
struct Context {
    nesting: usize,
    /// All of a group get here together, most likely. So a barrier may stand here.
    is_uniform: bool,
    is_in_loop: bool,
}

impl Context {
    fn nested(self, reach: Reach) -> Self {
        Self {
            nesting: self.nesting + 1,
            is_uniform: self.is_uniform && reach == Reach::Uniform,
            ..self
        }
    }
}

impl Builder {
    pub fn new_private_value(&mut self) -> Block {
        let ty = self.any_type();
        let value = self.expression(ty, 1, Reach::Any);
        let id = self.new_private(ty);
        let mut target = self.item_in(id, Reach::Uniform);
        target.member = (!self.kernel.variables[id].item.is_plain()).then_some(0);
        vec![Statement::Assign { target, value }]
    }

    pub fn outermost_statements(&mut self) -> Block {
        self.statements(Context {
            nesting: 0,
            is_uniform: true,
            is_in_loop: false,
        })
    }

    /// Stores a part of a private variable for the host to compare.
    pub fn final_check(&mut self, id: VariableId) -> Block {
        let place = self.place_in(id, Reach::Any);
        let target = self.output(self.type_at(&place));
        vec![Statement::Assign {
            target,
            value: Expr::Read(place),
        }]
    }

    pub fn check(&mut self) -> Statement {
        let is_sum = |variable: &Variable| {
            variable.space == Space::Global
                && variable.item == Item::Plain(UINT)
                && variable.initial.is_empty()
        };
        // A sum shows how often the statement has run.
        if let Some(id) = self.pick_variable(is_sum)
            && self.chance(0.4)
        {
            let target = Place::own_item(id);
            let value = Expr::binary(
                Expr::Read(target.clone()),
                Operator::Add,
                self.full_expression(UINT),
            );
            return Statement::Assign { target, value };
        }
        let ty = self.any_type();
        let value = self.full_expression(ty);
        Statement::Assign {
            target: self.output(ty),
            value,
        }
    }

    fn block(&mut self, context: Context) -> Block {
        (0..self.rng.usize(1..=3))
            .flat_map(|_| self.statements(context))
            .collect()
    }

    fn statements(&mut self, context: Context) -> Block {
        for _ in 0..MAX_DRAWS {
            let kind = pick(&mut self.rng, &self.mix.statements);
            if let Some(statements) = self.statements_of_kind(kind, context) {
                return statements;
            }
        }
        vec![self.check()]
    }

    /// Returns `None` if such a statement cannot stand there.
    fn statements_of_kind(&mut self, kind: StatementKind, context: Context) -> Option<Block> {
        use StatementKind as Kind;
        let statement = match kind {
            Kind::If | Kind::Loop | Kind::Switch | Kind::Helper
                if context.nesting == MAX_NESTING =>
            {
                return None;
            }
            Kind::Barrier | Kind::Exchange if !context.is_uniform => return None,
            Kind::Jump if !context.is_in_loop => return None,
            Kind::Assign => self.assignment()?,
            Kind::Check => self.check(),
            Kind::Copy => self.copy()?,
            Kind::If => self.branch(context),
            Kind::Loop => self.repetition(context),
            Kind::Switch => self.switch(context),
            Kind::Helper => Statement::Helper {
                linkage: pick(&mut self.rng, &self.mix.linkages),
                body: self.block(Context {
                    is_in_loop: false,
                    ..context.nested(Reach::Uniform)
                }),
            },
            Kind::Jump if self.rng.bool() => self.conditional_jump(Statement::Break, context),
            Kind::Jump => self.conditional_jump(Statement::Continue, context),
            Kind::Return => self.conditional_jump(Statement::Return, context),
            Kind::Barrier => Statement::Barrier(self.pick(&[
                Fence::Local,
                Fence::Local,
                Fence::Global,
                Fence::Both,
            ])),
            Kind::Exchange => return self.exchange(),
            Kind::Atomic => return Some(self.atomics(context)),
            Kind::Print => self.print(),
        };
        Some(vec![statement])
    }

    fn private_target(&mut self) -> Option<Place> {
        // An argument that is changed is no longer uniform, so that is seldom done.
        let space = if self.chance(0.1) {
            Space::Argument
        } else {
            Space::Private
        };
        let id = self.pick_variable(|variable| variable.space == space)?;
        let mut target = self.place_in(id, Reach::Any);
        let width = self.type_at(&target).width();
        if width > 1 && self.chance(0.4) {
            target.swizzle = Some(self.target_swizzle(width));
        }
        Some(target)
    }

    fn assignment(&mut self) -> Option<Statement> {
        let target = self.private_target()?;
        let value = self.full_expression(self.type_at(&target));
        Some(Statement::Assign { target, value })
    }

    fn copy(&mut self) -> Option<Statement> {
        let source_id = self.pick_variable(|variable| !variable.item.is_plain())?;
        let item = self.kernel.variables[source_id].item.clone();
        let is_target =
            |variable: &Variable| variable.item == item && !variable.space.is_constant();
        let target_id = match self.pick_variable(is_target) {
            Some(id) if id != source_id => id,
            _ if matches!(item, Item::Struct(_)) && self.rng.bool() => {
                self.add_filled(Space::Global, item, Some(self.kernel.range.item_count()))
            }
            _ => self.add_filled(Space::Private, item, None),
        };
        Some(Statement::Copy {
            target: self.item_in(target_id, Reach::Any),
            source: self.item_in(source_id, Reach::Any),
        })
    }

    fn reach_in(&mut self, context: Context) -> Reach {
        let has_barriers = self.mix.statements.contains(&StatementKind::Exchange);
        let uniform_share = if has_barriers && context.is_uniform {
            0.7
        } else {
            0.2
        };
        if self.chance(uniform_share) {
            Reach::Uniform
        } else {
            Reach::Any
        }
    }

    fn branch(&mut self, context: Context) -> Statement {
        let reach = self.reach_in(context);
        let inner = context.nested(reach);
        Statement::If {
            condition: self.condition(reach),
            then: self.block(inner),
            otherwise: if self.chance(0.35) {
                self.block(inner)
            } else {
                Vec::new()
            },
        }
    }

    fn conditional_jump(&mut self, jump: Statement, context: Context) -> Statement {
        let condition = match self.reach_in(context) {
            Reach::Uniform if self.rng.bool() => self.unlikely_condition(),
            reach => self.condition(reach),
        };
        let mut then = if self.chance(0.3) {
            vec![self.check()]
        } else {
            Vec::new()
        };
        then.push(jump);
        Statement::when(condition, then)
    }

    fn repetition(&mut self, context: Context) -> Statement {
        let reach = self.reach_in(context);
        let group_size = self.kernel.range.group_size();
        let (start, bound, step) = if self.chance(0.2) {
            // The work-items of a group share out a range between them.
            let remainder = if reach == Reach::Uniform {
                0
            } else {
                self.rng.usize(..group_size)
            };
            let bound = group_size * self.rng.usize(1..=2) + remainder;
            (
                Self::local_slot(),
                Expr::uint(bound),
                Expr::uint(group_size),
            )
        } else if self.chance(0.25) {
            (
                Expr::uint(0),
                Expr::uint(self.rng.usize(1..=4)),
                Expr::uint(1),
            )
        } else {
            let bound = Expr::binary(self.leaf(UINT, reach), Operator::Remainder, Expr::uint(5));
            (Expr::uint(0), bound, Expr::uint(1))
        };

        let counter = self
            .kernel
            .add_variable(Variable::single(Space::Private, UINT));
        self.reserved.insert(counter);
        Statement::Loop(Loop {
            form: if self.chance(0.2) {
                LoopForm::DoWhile
            } else {
                LoopForm::For
            },
            counter: Place::whole(counter),
            start,
            bound,
            step,
            body: self.block(Context {
                is_in_loop: true,
                ..context.nested(reach)
            }),
        })
    }

    fn switch(&mut self, context: Context) -> Statement {
        let reach = self.reach_in(context);
        let value = Expr::binary(self.leaf(UINT, reach), Operator::And, Expr::uint(3));
        let mut labels = [Some(0), Some(1), Some(2), Some(3), None];
        self.rng.shuffle(&mut labels);

        let arm_count = self.rng.usize(2..=4);
        let arm = |label: &Option<u8>| {
            let mut body = self.statements(context.nested(reach));
            if self.chance(0.75) {
                body.push(Statement::Break);
            }
            Arm {
                label: *label,
                body,
            }
        };
        let arms = labels[..arm_count].iter().map(arm).collect();
        Statement::Switch { value, arms }
    }

    /// Each work-item stores a value, and after a barrier reads that of another.
    fn exchange(&mut self) -> Option<Block> {
        let target = self.private_target()?;
        let ty = self.type_at(&target);
        let range = self.kernel.range.clone();
        let group_size = range.group_size();
        let partner = if self.rng.bool() {
            Expr::binary(
                Expr::uint(group_size - 1),
                Operator::Subtract,
                Self::local_slot(),
            )
        } else {
            self.index_below(group_size, Reach::Any)
        };

        let (own, other, fence) = if range.dimensions() == 1 && self.chance(0.15) {
            let id = self.shared_array(Variable::array(Space::Global, ty, range.item_count()));
            let group_start = Expr::binary(
                Expr::Id(Id::Group(0), Element::Uint),
                Operator::Multiply,
                Expr::uint(group_size),
            );
            let other = Place::item(id, Expr::binary(group_start, Operator::Add, partner));
            (Place::own_item(id), other, Fence::Global)
        } else {
            let space = if self.chance(0.2) {
                Space::LocalArgument
            } else {
                Space::Local
            };
            let id = self.shared_array(Variable::array(space, ty, group_size));
            (
                Place::item(id, Self::local_slot()),
                Place::item(id, partner),
                Fence::Local,
            )
        };

        let mut statements = vec![
            Statement::Assign {
                target: own,
                value: self.full_expression(ty),
            },
            Statement::Barrier(fence),
            Statement::Assign {
                target,
                value: Expr::Read(other),
            },
        ];
        if !self.takes_risk() {
            statements.push(Statement::Barrier(fence));
        }
        Some(statements)
    }

    /// Most often returns an earlier array that is just like this one.
    fn shared_array(&mut self, array: Variable) -> VariableId {
        let earlier = self
            .reserved
            .iter()
            .copied()
            .filter(|id| self.kernel.variables[*id] == array)
            .min();
        let id = match earlier {
            Some(id) if self.chance(0.8) => id,
            _ => self.kernel.add_variable(array),
        };
        self.reserved.insert(id);
        id
    }

    fn atomics(&mut self, context: Context) -> Block {
        use AtomicFunction::*;
        let function = self.pick(AtomicFunction::VARIANTS);
        // Whether a signed sum overflows would depend on the order of the work-items.
        let ty = if matches!(function, Add | Sub | Inc | Dec) {
            UINT
        } else {
            self.pick(&[INT, UINT])
        };
        let operands = (0..function.operand_count())
            .map(|_| self.full_expression(ty))
            .collect_vec();
        let atomic = |target, result| {
            Statement::Atomic(Atomic {
                function,
                target,
                operands,
                result,
            })
        };

        if !function.commutes() || self.chance(0.2) {
            let id = self.add_filled(
                Space::Global,
                Item::Plain(ty),
                Some(self.kernel.range.item_count()),
            );
            return vec![atomic(Place::own_item(id), Some(self.output(ty)))];
        }
        let counter_count = self.rng.usize(1..=2);
        let index = self.index_below(counter_count, Reach::Any);
        if !context.is_uniform || self.rng.bool() {
            let id = self.add_filled(Space::Global, Item::Plain(ty), Some(counter_count));
            self.reserved.insert(id);
            return vec![atomic(Place::item(id, index), None)];
        }

        let id = self
            .kernel
            .add_variable(Variable::array(Space::Local, ty, counter_count));
        self.reserved.insert(id);
        let is_setter = Expr::binary(
            Self::local_slot(),
            Operator::Less,
            Expr::uint(counter_count),
        );
        let reset = Statement::Assign {
            target: Place::item(id, Self::local_slot()),
            value: Expr::Literal(self.value(ty)),
        };
        let total = Expr::Read(Place::item(id, self.index_below(counter_count, Reach::Any)));
        vec![
            Statement::when(is_setter, vec![reset]),
            Statement::Barrier(Fence::Local),
            atomic(Place::item(id, index), None),
            Statement::Barrier(Fence::Local),
            Statement::Assign {
                target: self.output(ty),
                value: total,
            },
            Statement::Barrier(Fence::Local),
        ]
    }

    fn print(&mut self) -> Statement {
        let fields = (0..self.rng.usize(1..=3)).map(|_| self.field()).collect();
        let is_printer = Expr::binary(Self::slot(), Operator::Equal, Expr::uint(0));
        Statement::when(is_printer, vec![Statement::Print(fields)])
    }

    fn field(&mut self) -> Field {
        let ty = self.any_type();
        let element = ty.element();
        let conversion = match element {
            _ if element.is_float() => 'f',
            _ if element.is_signed() => self.pick(&['d', 'i']),
            _ => self.pick(&['u', 'x', 'X', 'o']),
        };
        let flags = match conversion {
            _ if self.chance(0.6) => "",
            'u' => self.pick(&["-", "0"]),
            'x' | 'X' | 'o' => self.pick(&["-", "0", "#", "#0"]),
            _ => self.pick(&["-", "0", "+", " ", "+0", "-+"]),
        };
        Field {
            text: self.pick(&["", " ", " ", "|", " x=", "% "]),
            flags,
            width: self.chance(0.4).then(|| self.rng.usize(1..=14)),
            precision: self.chance(0.3).then(|| self.rng.usize(0..=6)),
            conversion,
            value: self.leaf(ty, Reach::Any),
        }
    }
}
