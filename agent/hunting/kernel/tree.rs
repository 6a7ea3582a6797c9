//! A whole kernel, with the launch and the data that it is run with.

use itertools::Itertools;

use super::{
    expression::{Expr, Place},
    range::WorkRange,
    statement::{Block, Statement, mentions_in},
    variable::{Space, Variable, VariableId},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub range: WorkRange,
    /// If this is not set, the kernel is built with `-cl-opt-disable`.
    pub is_optimised: bool,
    /// Those that the body does not mention are no part of the kernel.
    pub variables: Vec<Variable>,
    pub body: Block,
}

impl Kernel {
    pub fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.variables.push(variable);
        self.variables.len() - 1
    }

    /// Returns the variables that the body mentions, in the order in which it first does.
    pub fn used_variables(&self) -> Vec<VariableId> {
        let mentions = mentions_in(&self.body).into_iter();
        mentions.map(|mention| mention.variable).unique().collect()
    }

    /// Returns the variables that the host passes, in the order of the kernel's parameters.
    pub fn parameters(&self) -> Vec<VariableId> {
        let mut parameters = self.used_variables();
        parameters.retain(|id| self.variables[*id].space.is_kernel_parameter());
        parameters
    }

    /// Returns the buffers that the body has a store to, in the order of the parameters.
    pub fn outputs(&self) -> Vec<VariableId> {
        let mentions = mentions_in(&self.body);
        let is_written = |id| {
            mentions
                .iter()
                .any(|mention| mention.variable == id && mention.is_write)
        };
        let mut outputs = self.parameters();
        outputs.retain(|id| self.variables[*id].space == Space::Global && is_written(*id));
        outputs
    }

    pub fn statements(&self) -> Vec<&Statement> {
        self.body.iter().flat_map(Statement::nodes).collect()
    }

    /// Returns every expression, in the order of [`Self::visit_expressions`].
    pub fn expressions(&self) -> Vec<&Expr> {
        let roots = self
            .statements()
            .into_iter()
            .flat_map(Statement::expressions);
        roots.flat_map(Expr::nodes).collect()
    }

    /// Calls `visit` on each statement, in the order of [`Self::statements`].
    pub fn visit_statements(&mut self, visit: &mut dyn FnMut(&mut Statement)) {
        visit_block(&mut self.body, visit);
    }

    pub fn visit_expressions(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.visit_statements(&mut |statement| {
            for root in statement.expressions_mut() {
                root.visit_mut(visit);
            }
        });
    }

    /// Calls `visit` on each place that is read or written.
    pub fn visit_places(&mut self, visit: &mut dyn FnMut(&mut Place)) {
        self.visit_statements(&mut |statement| {
            let parts = statement.parts_mut();
            for place in parts.targets.into_iter().chain(parts.source) {
                visit(place);
            }
        });
        self.visit_expressions(&mut |expr| {
            if let Expr::Read(place) = expr {
                visit(place);
            }
        });
    }
}

fn visit_block(block: &mut Block, visit: &mut dyn FnMut(&mut Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.parts_mut().blocks {
            visit_block(inner, visit);
        }
    }
}
