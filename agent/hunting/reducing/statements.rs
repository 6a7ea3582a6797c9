//! The passes that remove statements, or make them plainer.

use std::{cmp::Reverse, slice};

use super::editing::{Stretch, blocks, edited};
use crate::agent::hunting::{
    kernel::{
        Atomic, Block, Expr, Fence, Field, Kernel, Linkage, Loop, LoopForm, Space, Statement,
        VariableId, mentions_in,
    },
    writing::SolvedKernel,
};

/// Keeps one of the buffers that are compared, and only the code that leads to it.
pub fn keep_one_output(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let outputs = solved.kernel.outputs();
    let kept = *outputs.get(site)?;
    Some(vec![edited(&solved.kernel, |kernel| {
        remove_idle_stores(kernel, kept)
    })])
}

fn remove_idle_stores(kernel: &mut Kernel, kept: VariableId) {
    loop {
        let mentions = mentions_in(&kernel.body);
        let variables = kernel.variables.clone();
        let is_idle = |statement: &Statement| {
            let (Statement::Assign { target, .. } | Statement::Copy { target, .. }) = statement
            else {
                return false;
            };
            let id = target.variable;
            let is_read = mentions
                .iter()
                .any(|mention| mention.variable == id && !mention.is_write);
            let own_mentions = mentions_in(slice::from_ref(statement));
            let is_sum = variables[id].space == Space::Global
                && own_mentions
                    .iter()
                    .filter(|mention| mention.variable == id)
                    .count()
                    > 1;
            id != kept && (!is_read || is_sum)
        };

        let count_before = kernel.statements().len();
        kernel.body.retain(|statement| !is_idle(statement));
        kernel.visit_statements(&mut |statement| {
            for block in statement.parts_mut().blocks {
                block.retain(|inner| !is_idle(inner));
            }
        });
        if kernel.statements().len() == count_before {
            return;
        }
    }
}

/// Removes stretches of statements, the longest first.
pub fn remove(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let mut stretches = Stretch::of_each_statement(kernel);
    for (block, statements) in blocks(kernel).into_iter().enumerate() {
        let count = statements.len();
        // An exchange between barriers has three or four statements, which can only go together.
        for (len, step) in [(count / 2, count / 2), (4, 1), (3, 1), (2, 1)] {
            if (2..=count).contains(&len) {
                let starts = (0..=count - len).step_by(step);
                stretches.extend(starts.map(|start| Stretch {
                    block,
                    positions: start..start + len,
                }));
            }
        }
    }
    stretches.sort_by_key(|stretch| Reverse(stretch.positions.len()));
    Some(vec![stretches.get(site)?.replaced(kernel, Vec::new())])
}

/// Puts in a statement's place what it holds, or a plainer form of it.
pub fn simplify(solved: &SolvedKernel, site: usize) -> Option<Vec<Kernel>> {
    let kernel = &solved.kernel;
    let stretch = Stretch::of_each_statement(kernel).into_iter().nth(site)?;
    let statement = &blocks(kernel)[stretch.block][stretch.positions.start];

    let contents = statement
        .parts()
        .blocks
        .into_iter()
        .map(without_final_break);
    let plainer = plainer_forms(statement).into_iter().map(|form| vec![form]);
    Some(
        contents
            .chain(plainer)
            .map(|block| stretch.replaced(kernel, block))
            .collect(),
    )
}

fn without_final_break(block: &Block) -> Block {
    let mut block = block.clone();
    block.pop_if(|last| *last == Statement::Break);
    block
}

fn plainer_forms(statement: &Statement) -> Vec<Statement> {
    match statement.clone() {
        Statement::If {
            condition,
            otherwise,
            ..
        } if !otherwise.is_empty() => {
            vec![Statement::when(condition.negated(), otherwise)]
        }
        Statement::Loop(header) => vec![
            Statement::Loop(Loop {
                form: LoopForm::For,
                ..header.clone()
            }),
            Statement::Loop(Loop {
                start: Expr::uint(0),
                bound: Expr::uint(2),
                step: Expr::uint(1),
                ..header
            }),
        ],
        Statement::Switch { value, arms } => {
            let branches = arms.iter().map(|arm| {
                let label = Expr::uint(arm.label.unwrap_or(0).into());
                let test = value.clone().equals(label);
                let test = if arm.label.is_some() {
                    test
                } else {
                    test.negated()
                };
                Statement::when(test, without_final_break(&arm.body))
            });
            let with_fewer_arms = without_one(&arms).map(|arms| Statement::Switch {
                value: value.clone(),
                arms,
            });
            branches.chain(with_fewer_arms).collect()
        }
        Statement::Helper { body, .. } => vec![Statement::Helper {
            linkage: Linkage::Plain,
            body,
        }],
        Statement::Barrier(_) => vec![Statement::Barrier(Fence::Local)],
        Statement::Continue => vec![Statement::Break],
        Statement::Atomic(atomic) => {
            let store = |value: &Expr| Statement::Assign {
                target: atomic.target.clone(),
                value: value.clone(),
            };
            let without_result = Statement::Atomic(Atomic {
                result: None,
                ..atomic.clone()
            });
            atomic
                .operands
                .iter()
                .map(store)
                .chain([without_result])
                .collect()
        }
        Statement::Print(fields) => without_one(&fields)
            .chain(plainer_fields(&fields))
            .map(Statement::Print)
            .collect(),
        _ => Vec::new(),
    }
}

/// Returns the list without each of its entries in turn.
fn without_one<T: Clone>(entries: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..entries.len()).map(|position| [&entries[..position], &entries[position + 1..]].concat())
}

fn plainer_fields(fields: &[Field]) -> Vec<Vec<Field>> {
    let edits: [fn(&mut Field); 6] = [
        |field| field.text = "",
        |field| field.flags = field.flags.get(1..).unwrap_or_default(),
        |field| field.flags = field.flags.get(..1).unwrap_or_default(),
        |field| field.width = None,
        |field| field.precision = None,
        |field| {
            field.conversion = if "di".contains(field.conversion) {
                'd'
            } else {
                'u'
            }
        },
    ];
    let mut variants = Vec::new();
    for position in 0..fields.len() {
        for edit in edits {
            let mut variant = fields.to_vec();
            edit(&mut variant[position]);
            variants.push(variant);
        }
    }
    variants
}
