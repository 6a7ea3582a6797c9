//! The kernel that is being generated, and the dice that are thrown for it.

use std::collections::HashSet;

use fastrand::Rng;

use super::{
    mix::{Mix, Storage, Theme, pick},
    values,
};
use crate::{
    agent::hunting::kernel::{Item, Kernel, Space, Value, Variable, VariableId},
    model::plan::{Layout, ValueType},
};

const UNOPTIMISED_SHARE: f64 = 0.07;
/// Every device has room for at least this many constant arguments and tables.
const MAX_CONSTANTS: usize = 8;
/// Every device takes 1,024 bytes of arguments. This leaves some for their alignment.
const MAX_ARGUMENT_BYTES: usize = 640;
const POINTER_BYTES: usize = 8;

pub struct Builder {
    pub kernel: Kernel,
    pub mix: Mix,
    pub rng: Rng,
    /// This share of the operations goes without what would keep its operands in range.
    pub risk: f64,
    /// Only their own loops and exchanges write to these.
    pub reserved: HashSet<VariableId>,
}

/// What an expression may depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It has the same value throughout a group.
    Uniform,
    Any,
}

impl Builder {
    pub fn new(theme: Theme, mut rng: Rng) -> Self {
        let mix = Mix::draw(theme, &mut rng);
        Self {
            kernel: Kernel {
                range: mix.range(&mut rng),
                is_optimised: rng.f64() >= UNOPTIMISED_SHARE,
                variables: Vec::new(),
                body: Vec::new(),
            },
            mix,
            rng,
            risk: 0.0,
            reserved: HashSet::new(),
        }
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.rng.f64() < probability
    }

    pub fn takes_risk(&mut self) -> bool {
        self.chance(self.risk)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    pub fn any_type(&mut self) -> ValueType {
        let element = pick(&mut self.rng, &self.mix.elements);
        ValueType(element, pick(&mut self.rng, &self.mix.widths))
    }

    pub fn value(&mut self, ty: ValueType) -> Value {
        values::draw(&mut self.rng, ty)
    }

    /// Returns whether to use this kind of storage now. It has to be in the mix.
    pub fn wants(&mut self, storage: Storage) -> bool {
        self.mix.storage.contains(&storage) && self.rng.bool()
    }

    /// Adds a variable with random first values.
    pub fn add_filled(&mut self, space: Space, item: Item, len: Option<usize>) -> VariableId {
        let members = item.initialised_members().repeat(len.unwrap_or(1));
        let initial = members.into_iter().map(|ty| self.value(ty)).collect();
        self.kernel.add_variable(Variable {
            space,
            item,
            len,
            initial,
        })
    }

    pub fn variables_where(&self, is_wanted: impl Fn(&Variable) -> bool) -> Vec<VariableId> {
        let ids = 0..self.kernel.variables.len();
        ids.filter(|id| !self.reserved.contains(id) && is_wanted(&self.kernel.variables[*id]))
            .collect()
    }

    pub fn pick_variable(&mut self, is_wanted: impl Fn(&Variable) -> bool) -> Option<VariableId> {
        let candidates = self.variables_where(is_wanted);
        self.rng.choice(candidates)
    }

    pub fn private_variables(&self) -> Vec<VariableId> {
        self.variables_where(|variable| variable.space == Space::Private)
    }

    pub fn forget_variables_from(&mut self, first: VariableId) {
        self.kernel.variables.truncate(first);
        self.reserved.retain(|id| *id < first);
    }

    pub fn is_within_device_limits(&self) -> bool {
        let variables = &self.kernel.variables;
        let bytes_of = |variable: &Variable| match variable.space {
            Space::Argument => Layout(variable.item.members().to_vec()).size(),
            space if space.is_kernel_parameter() => POINTER_BYTES,
            _ => 0,
        };
        let argument_bytes: usize = variables.iter().map(bytes_of).sum();
        argument_bytes <= MAX_ARGUMENT_BYTES && self.constant_count() <= MAX_CONSTANTS
    }

    /// A shared program has the tables of all its kernels, but a kernel counts only its own.
    fn constant_count(&self) -> usize {
        let variables = self.kernel.variables.iter();
        variables
            .filter(|variable| variable.space.is_constant())
            .count()
    }
}
