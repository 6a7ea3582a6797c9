//! Runs statements for all work-items in lockstep.
//!
//! A kernel without a race gives the same result in any order, so this one will do.

use std::ptr;

use itertools::Itertools;

use super::{
    form::{FormChecker, Jumps},
    integers,
    memory::{AccessKind, Address, Memory},
    operations, printf,
    undefined::{Undefined, require},
};
use crate::agent::hunting::kernel::{
    Arm, Atomic, AtomicFunction, Builtin, Expr, Fence, Field, Id, Loop, LoopForm, Operation,
    Operator, Place, Statement, Value, Variable, WorkRange,
};

/// All loops of a kernel together make at most this many rounds.
const MAX_ROUNDS: usize = 400;

/// A set of work-items has one bit for each slot.
type Items = u128;

/// The state of a kernel between two of its outermost statements.
#[derive(Clone)]
pub struct Machine {
    range: WorkRange,
    memory: Memory,
    /// These work-items have not returned.
    running: Items,
    rounds: usize,
    printed: String,
    /// Only one work-item may print, since the output of several has no order.
    printing_slot: Option<usize>,
}

/// The work-items that have left a block early, by the jump that they took.
#[derive(Default)]
struct Exits {
    broken: Items,
    continued: Items,
    returned: Items,
}

struct Run<'a> {
    machine: &'a mut Machine,
    variables: &'a [Variable],
    watched: Option<&'a Expr>,
    watched_values: Vec<Option<Value>>,
}

impl Machine {
    /// The range has at most 128 work-items.
    pub fn new(range: WorkRange) -> Self {
        Self {
            memory: Memory::new(&range),
            running: Items::MAX >> (Items::BITS as usize - range.item_count()),
            range,
            rounds: 0,
            printed: String::new(),
            printing_slot: None,
        }
    }

    /// Runs more statements at the kernel's outermost level. After an error, the state is useless.
    pub fn run(
        &mut self,
        variables: &[Variable],
        statements: &[Statement],
    ) -> Result<(), Undefined> {
        self.run_watching(variables, statements, None).map(drop)
    }

    pub(super) fn trace(
        mut self,
        variables: &[Variable],
        statements: &[Statement],
        watched: &Expr,
    ) -> Result<Vec<Option<Value>>, Undefined> {
        self.run_watching(variables, statements, Some(watched))
    }

    pub fn has_running_items(&self) -> bool {
        self.running != 0
    }

    pub(super) fn memory(&self) -> &Memory {
        &self.memory
    }

    pub(super) fn printed(&self) -> &str {
        &self.printed
    }

    fn run_watching(
        &mut self,
        variables: &[Variable],
        statements: &[Statement],
        watched: Option<&Expr>,
    ) -> Result<Vec<Option<Value>>, Undefined> {
        let checker = FormChecker {
            variables,
            range: &self.range,
        };
        require(
            checker.accepts(statements, Jumps::default()),
            Undefined::IllFormed,
        )?;

        let running = self.running;
        let mut run = Run {
            watched_values: vec![None; self.range.item_count()],
            machine: self,
            variables,
            watched,
        };
        run.machine.running = run.block(statements, running, &mut Exits::default())?;
        Ok(run.watched_values)
    }
}

fn slots(items: Items) -> impl Iterator<Item = usize> {
    let end = (Items::BITS - items.leading_zeros()) as usize;
    (0..end).filter(move |slot| items >> slot & 1 == 1)
}

// Each of these methods returns the work-items that go on to the next statement.
impl<'a> Run<'a> {
    fn block(
        &mut self,
        block: &'a [Statement],
        mut active: Items,
        exits: &mut Exits,
    ) -> Result<Items, Undefined> {
        for statement in block {
            if active != 0 {
                active = self.statement(statement, active, exits)?;
            }
        }
        Ok(active)
    }

    fn statement(
        &mut self,
        statement: &'a Statement,
        active: Items,
        exits: &mut Exits,
    ) -> Result<Items, Undefined> {
        match statement {
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let taking = self.filter(active, |run, slot| {
                    Ok(run.value(condition, slot)?.is_true())
                })?;
                return Ok(self.block(then, taking, exits)?
                    | self.block(otherwise, active & !taking, exits)?);
            }
            Statement::Loop(header) => return self.repeat(header, active, exits),
            Statement::Switch { value, arms } => return self.switch(value, arms, active, exits),
            Statement::Helper { body, .. } => {
                self.block(body, active, &mut Exits::default())?;
            }
            Statement::Break | Statement::Continue | Statement::Return => {
                match statement {
                    Statement::Break => exits.broken |= active,
                    Statement::Continue => exits.continued |= active,
                    _ => exits.returned |= active,
                }
                return Ok(0);
            }
            Statement::Barrier(fence) => self.barrier(*fence, active)?,
            _ => slots(active).try_for_each(|slot| self.simple_statement(statement, slot))?,
        }
        Ok(active)
    }

    fn repeat(
        &mut self,
        header: &'a Loop,
        active: Items,
        exits: &mut Exits,
    ) -> Result<Items, Undefined> {
        for slot in slots(active) {
            let start = self.value(&header.start, slot)?;
            self.assign(&header.counter, start, slot)?;
        }
        let is_below_bound = |run: &mut Self, slot| {
            let counter = run.read(&header.counter, slot)?;
            Ok(counter.integer(0) < run.value(&header.bound, slot)?.integer(0))
        };

        let mut looping = match header.form {
            LoopForm::For => self.filter(active, is_below_bound)?,
            LoopForm::DoWhile => active,
        };
        let mut returned = 0;
        while looping != 0 {
            self.machine.rounds += 1;
            require(self.machine.rounds <= MAX_ROUNDS, Undefined::TooLong)?;

            let mut inner = Exits::default();
            looping = self.block(&header.body, looping, &mut inner)? | inner.continued;
            returned |= inner.returned;
            for slot in slots(looping) {
                let operands = [
                    self.read(&header.counter, slot)?,
                    self.value(&header.step, slot)?,
                ];
                let next = operations::apply(&Operation::Operator(Operator::Add), &operands)?;
                self.assign(&header.counter, next, slot)?;
            }
            looping = self.filter(looping, is_below_bound)?;
        }
        exits.returned |= returned;
        Ok(active & !returned)
    }

    fn switch(
        &mut self,
        value: &'a Expr,
        arms: &'a [Arm],
        active: Items,
        exits: &mut Exits,
    ) -> Result<Items, Undefined> {
        let mut entering: Vec<Items> = vec![0; arms.len()];
        for slot in slots(active) {
            let number = self.value(value, slot)?.integer(0);
            let labelled = arms
                .iter()
                .position(|arm| arm.label.map(i128::from) == Some(number));
            let default = arms.iter().position(|arm| arm.label.is_none());
            if let Some(arm_index) = labelled.or(default) {
                entering[arm_index] |= 1 << slot;
            }
        }

        let mut inner = Exits::default();
        let mut falling_through = 0;
        for (arm, entering) in arms.iter().zip(entering) {
            falling_through = self.block(&arm.body, falling_through | entering, &mut inner)?;
        }
        exits.continued |= inner.continued;
        exits.returned |= inner.returned;
        Ok(active & !inner.continued & !inner.returned)
    }

    fn filter(
        &mut self,
        active: Items,
        is_kept: impl Fn(&mut Self, usize) -> Result<bool, Undefined>,
    ) -> Result<Items, Undefined> {
        let mut kept = 0;
        for slot in slots(active) {
            kept |= Items::from(is_kept(self, slot)?) << slot;
        }
        Ok(kept)
    }
}

// These methods act for one work-item, or for one group.
impl<'a> Run<'a> {
    fn barrier(&mut self, fence: Fence, active: Items) -> Result<(), Undefined> {
        let Machine { memory, range, .. } = self.machine;
        for (group, arrived) in slots(active).counts_by(|slot| memory.group_of(slot)) {
            require(arrived == range.group_size(), Undefined::DivergentBarrier)?;
            memory.pass_barrier(group, fence);
        }
        Ok(())
    }

    fn simple_statement(&mut self, statement: &'a Statement, slot: usize) -> Result<(), Undefined> {
        match statement {
            Statement::Assign { target, value } => {
                let value = self.value(value, slot)?;
                self.assign(target, value, slot)
            }
            Statement::Copy { target, source } => {
                let source = self.address(source, slot)?;
                let target = self.address(target, slot)?;
                self.machine.memory.copy(source, target)
            }
            Statement::Atomic(atomic) => self.atomic(atomic, slot),
            Statement::Print(fields) => self.print(fields, slot),
            _ => Err(Undefined::IllFormed),
        }
    }

    fn atomic(&mut self, atomic: &'a Atomic, slot: usize) -> Result<(), Undefined> {
        // The order of the calls shows in their results, so a call with one is like any other store.
        let kind = if atomic.function.commutes() && atomic.result.is_none() {
            AccessKind::Commuting(atomic.function)
        } else {
            AccessKind::Write
        };
        let operands = self.values(&atomic.operands, slot)?;
        let address = self.address(&atomic.target, slot)?;
        let old = self.machine.memory.load(address, kind)?;
        let new = updated_value(atomic.function, old, &operands)?;
        self.machine.memory.store(address, new, kind)?;

        match &atomic.result {
            Some(result) => self.assign(result, old, slot),
            None => Ok(()),
        }
    }

    fn print(&mut self, fields: &'a [Field], slot: usize) -> Result<(), Undefined> {
        require(
            *self.machine.printing_slot.get_or_insert(slot) == slot,
            Undefined::Race,
        )?;
        for field in fields {
            let value = self.value(&field.value, slot)?;
            self.machine.printed += &printf::format(field, &value)?;
        }
        self.machine.printed.push('\n');
        Ok(())
    }

    fn assign(
        &mut self,
        target: &'a Place,
        mut value: Value,
        slot: usize,
    ) -> Result<(), Undefined> {
        let address = self.address(target, slot)?;
        if let Some(swizzle) = &target.swizzle {
            let old = self.machine.memory.load(address, AccessKind::Write)?;
            let lanes = swizzle.lanes(old.ty.width()).ok_or(Undefined::IllFormed)?;
            let mut bits = old.bits().to_vec();
            for (lane, new_bits) in lanes.into_iter().zip(value.bits()) {
                bits[lane] = *new_bits;
            }
            value = Value::of_bits(old.element(), bits);
        }
        self.machine.memory.store(address, value, AccessKind::Write)
    }

    fn read(&mut self, place: &'a Place, slot: usize) -> Result<Value, Undefined> {
        let address = self.address(place, slot)?;
        let stored = self.machine.memory.load(address, AccessKind::Read)?;
        match &place.swizzle {
            Some(swizzle) => operations::apply(&Operation::Swizzle(swizzle.clone()), &[stored]),
            None => Ok(stored),
        }
    }

    fn address(&mut self, place: &'a Place, slot: usize) -> Result<Address<'a>, Undefined> {
        let index = match &place.index {
            Some(index) => self.value(index, slot)?.integer(0),
            None => 0,
        };
        Ok(Address {
            variable: &self.variables[place.variable],
            place,
            index: index.try_into().map_err(|_| Undefined::OutOfBounds)?,
            slot,
            ty: place.stored_type(self.variables),
        })
    }

    fn values(&mut self, exprs: &'a [Expr], slot: usize) -> Result<Vec<Value>, Undefined> {
        exprs.iter().map(|expr| self.value(expr, slot)).collect()
    }

    fn value(&mut self, expr: &'a Expr, slot: usize) -> Result<Value, Undefined> {
        let value = match expr {
            Expr::Literal(value) => operations::require_ordinary(*value)?,
            Expr::Read(place) => self.read(place, slot)?,
            Expr::Id(id, element) => {
                let number =
                    integers::fit(id_of(*id, &self.machine.range, slot) as i128, *element)?;
                Value::of_bits(*element, [element.bits_of_integer(number)])
            }
            Expr::Apply(Operation::Conditional, operands) => {
                let is_true = self.value(&operands[0], slot)?.is_true();
                self.value(&operands[if is_true { 1 } else { 2 }], slot)?
            }
            Expr::Apply(operation, operands) => {
                operations::apply(operation, &self.values(operands, slot)?)?
            }
        };
        if self.watched.is_some_and(|watched| ptr::eq(watched, expr)) {
            self.watched_values[slot].get_or_insert(value);
        }
        Ok(value)
    }
}

fn id_of(id: Id, range: &WorkRange, slot: usize) -> usize {
    match id {
        Id::Slot => slot,
        Id::LocalSlot => range.local_slot(slot),
        Id::Global(0) => range.position(slot, 0) + range.offset,
        Id::Global(dimension) => range.position(slot, dimension),
        Id::Local(dimension) => range.position(slot, dimension) % range.local[dimension],
        Id::Group(dimension) => range.position(slot, dimension) / range.local[dimension],
        Id::LocalSize(dimension) => range.local[dimension],
        Id::GlobalSize(dimension) => range.global()[dimension],
    }
}

/// Returns what an atomic function leaves in its target.
fn updated_value(
    function: AtomicFunction,
    old: Value,
    operands: &[Value],
) -> Result<Value, Undefined> {
    let operand = operands.last().copied().unwrap_or(Value::splat(old.ty, 1));
    let operation = match function {
        AtomicFunction::Add | AtomicFunction::Inc => Operation::Operator(Operator::Add),
        AtomicFunction::Sub | AtomicFunction::Dec => Operation::Operator(Operator::Subtract),
        AtomicFunction::Min => Operation::Builtin(Builtin::Min),
        AtomicFunction::Max => Operation::Builtin(Builtin::Max),
        AtomicFunction::And => Operation::Operator(Operator::And),
        AtomicFunction::Or => Operation::Operator(Operator::Or),
        AtomicFunction::Xor => Operation::Operator(Operator::Xor),
        AtomicFunction::Cmpxchg if old != operands[0] => return Ok(old),
        AtomicFunction::Xchg | AtomicFunction::Cmpxchg => return Ok(operand),
    };
    operations::apply(&operation, &[old, operand])
}
