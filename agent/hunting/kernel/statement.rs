//! Statements, and ways to walk through them.

use strum::{Display, VariantArray};

use super::{
    expression::{Expr, Mention, Place},
    operation::Linkage,
};

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
#[expect(
    clippy::large_enum_variant,
    reason = "a kernel has only some dozens of statements"
)]
pub enum Statement {
    Assign {
        target: Place,
        value: Expr,
    },
    /// This assigns a whole struct or union.
    Copy {
        target: Place,
        source: Place,
    },
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Loop(Loop),
    Switch {
        value: Expr,
        arms: Vec<Arm>,
    },
    /// The block stands in a function of its own, which gets the variables that it needs. So it
    /// does what it would do in place, except that a `return` ends only the block.
    Helper {
        linkage: Linkage,
        body: Block,
    },
    Break,
    Continue,
    Return,
    Barrier(Fence),
    Atomic(Atomic),
    Print(Vec<Field>),
}

/// The counter, which is a private `uint`, goes from `start` up to `bound`.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub form: LoopForm,
    pub counter: Place,
    pub start: Expr,
    pub bound: Expr,
    pub step: Expr,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    DoWhile,
}

/// An arm falls through to the next unless it has a `break`.
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    /// The default arm has no label.
    pub label: Option<u8>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    Local,
    Global,
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Atomic {
    pub function: AtomicFunction,
    pub target: Place,
    pub operands: Vec<Expr>,
    /// The target's earlier value is stored here.
    pub result: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase", prefix = "atomic_")]
pub enum AtomicFunction {
    Add,
    Sub,
    Inc,
    Dec,
    Min,
    Max,
    And,
    Or,
    Xor,
    Xchg,
    Cmpxchg,
}

/// One conversion of a `printf`, with the text before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub text: &'static str,
    pub flags: &'static str,
    pub width: Option<usize>,
    pub precision: Option<usize>,
    /// This is one of `d`, `i`, `u`, `o`, `x`, `X` and `f`.
    pub conversion: char,
    pub value: Expr,
}

impl AtomicFunction {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Inc | Self::Dec => 0,
            Self::Cmpxchg => 2,
            _ => 1,
        }
    }

    /// Returns whether the order of several calls makes no difference to the target.
    pub fn commutes(self) -> bool {
        !matches!(self, Self::Xchg | Self::Cmpxchg)
    }
}

/// What a statement holds directly.
pub struct Parts<Place, Expr, Block> {
    pub targets: Vec<Place>,
    /// A copy reads this.
    pub source: Option<Place>,
    /// These leave out the indexes of the targets and of the source.
    pub values: Vec<Expr>,
    pub blocks: Vec<Block>,
}

/// Takes a statement apart. It serves shared and mutable references alike.
macro_rules! parts {
    ($statement:expr, $($mut:ident)?) => {{
        let mut parts = Parts { targets: Vec::new(), source: None, values: Vec::new(), blocks: Vec::new() };
        match $statement {
            Statement::Assign { target, value } => {
                parts.targets.push(target);
                parts.values.push(value);
            }
            Statement::Copy { target, source } => {
                parts.targets.push(target);
                parts.source = Some(source);
            }
            Statement::If { condition, then, otherwise } => {
                parts.values.push(condition);
                parts.blocks.extend([then, otherwise]);
            }
            Statement::Loop(Loop { counter, start, bound, step, body, .. }) => {
                parts.targets.push(counter);
                parts.values.extend([start, bound, step]);
                parts.blocks.push(body);
            }
            Statement::Switch { value, arms } => {
                parts.values.push(value);
                for arm in arms {
                    parts.blocks.push(&$($mut)? arm.body);
                }
            }
            Statement::Helper { body, .. } => parts.blocks.push(body),
            Statement::Atomic(Atomic { target, operands, result, .. }) => {
                parts.targets.push(target);
                parts.targets.extend(result);
                parts.values.extend(operands);
            }
            Statement::Print(fields) => {
                for field in fields {
                    parts.values.push(&$($mut)? field.value);
                }
            }
            Statement::Break | Statement::Continue | Statement::Return | Statement::Barrier(_) => {}
        }
        parts
    }};
}

impl Statement {
    /// Returns an `if` without an `else`.
    pub fn when(condition: Expr, then: Block) -> Self {
        Self::If {
            condition,
            then,
            otherwise: Vec::new(),
        }
    }

    pub fn parts(&self) -> Parts<&Place, &Expr, &Block> {
        parts!(self,)
    }

    pub fn parts_mut(&mut self) -> Parts<&mut Place, &mut Expr, &mut Block> {
        parts!(self, mut)
    }

    /// Returns the statement's own expressions, with the indexes of its places.
    pub fn expressions(&self) -> Vec<&Expr> {
        let parts = self.parts();
        let places = parts.targets.into_iter().chain(parts.source);
        let indexes = places.filter_map(|place| place.index.as_deref());
        parts.values.into_iter().chain(indexes).collect()
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        let parts = self.parts_mut();
        let places = parts.targets.into_iter().chain(parts.source);
        let indexes = places.filter_map(|place| place.index.as_deref_mut());
        parts.values.into_iter().chain(indexes).collect()
    }

    /// Returns the statement and all in it, each before those that it holds.
    pub fn nodes(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        let inner = self.parts().blocks.into_iter().flatten();
        nodes.extend(inner.flat_map(Self::nodes));
        nodes
    }
}

/// Returns every appearance of a variable in the statements, however deep.
pub fn mentions_in(statements: &[Statement]) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for statement in statements.iter().flat_map(Statement::nodes) {
        let parts = statement.parts();
        for value in parts.values {
            value.add_mentions(&mut mentions);
        }
        if let Some(source) = parts.source {
            source.add_mentions(false, &mut mentions);
        }
        for target in parts.targets {
            target.add_mentions(true, &mut mentions);
        }
    }
    mentions
}
