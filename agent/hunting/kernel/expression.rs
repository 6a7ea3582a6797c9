//! Expressions, and the places in memory that they read. No expression has a side effect.

use itertools::Itertools;

use super::{
    operation::{Builtin, Conversion, Operation, Operator, Swizzle},
    value::{UINT, Value},
    variable::{Item, Variable, VariableId},
};
use crate::model::plan::{Element, ValueType};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Literal(Value),
    Read(Place),
    /// The id is cast to this integer type.
    Id(Id, Element),
    Apply(Operation, Vec<Expr>),
}

/// A number is a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    /// This is the work-item's number in the whole range.
    Slot,
    /// This is the work-item's number in its group.
    LocalSlot,
    Global(usize),
    Local(usize),
    Group(usize),
    LocalSize(usize),
    GlobalSize(usize),
}

/// A variable or a part of it, as in `table[i].m1.xy`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub variable: VariableId,
    /// An array needs this.
    pub index: Option<Box<Expr>>,
    /// Without this, a struct or a union is meant as a whole.
    pub member: Option<usize>,
    pub swizzle: Option<Swizzle>,
    /// If this is set, that many scalars of an array are one vector, for `vloadn` and `vstoren`.
    pub span: Option<usize>,
}

/// One appearance of a variable in the source.
#[derive(Clone, Copy)]
pub struct Mention {
    pub variable: VariableId,
    pub is_write: bool,
}

impl Place {
    pub fn whole(variable: VariableId) -> Self {
        Self {
            variable,
            index: None,
            member: None,
            swizzle: None,
            span: None,
        }
    }

    pub fn item(variable: VariableId, index: Expr) -> Self {
        Self {
            index: Some(Box::new(index)),
            ..Self::whole(variable)
        }
    }

    /// Returns the item of a buffer that belongs to the work-item.
    pub fn own_item(variable: VariableId) -> Self {
        Self::item(variable, Expr::Id(Id::Slot, Element::Uint))
    }

    /// Returns whether an array has an index that is an integer, and anything else has none.
    pub fn has_fitting_index(&self, variables: &[Variable]) -> bool {
        match &self.index {
            Some(index) => {
                variables[self.variable].len.is_some() && index.is_integer_scalar(variables)
            }
            None => variables[self.variable].len.is_none(),
        }
    }

    /// Returns the type without the swizzle, or `None` for a whole struct or union.
    pub fn stored_type(&self, variables: &[Variable]) -> Option<ValueType> {
        match (&variables[self.variable].item, self.member, self.span) {
            (Item::Plain(ty), None, None) => Some(*ty),
            (Item::Plain(ValueType(element, 1)), None, Some(span @ 2..)) => {
                Some(ValueType(*element, span))
            }
            (Item::Struct(members) | Item::Union(members), Some(member), None) => {
                members.get(member).copied()
            }
            _ => None,
        }
    }

    /// Returns `None` if the place is ill-formed, or a whole struct or union.
    pub fn ty(&self, variables: &[Variable]) -> Option<ValueType> {
        let has_stray_span =
            self.span.is_some() && (self.index.is_none() || self.swizzle.is_some());
        if has_stray_span || !self.has_fitting_index(variables) {
            return None;
        }
        let stored = self.stored_type(variables)?;
        match &self.swizzle {
            Some(swizzle) => Operation::Swizzle(swizzle.clone()).result_type(&[stored]),
            None => Some(stored),
        }
    }

    pub(super) fn add_mentions(&self, is_write: bool, mentions: &mut Vec<Mention>) {
        mentions.push(Mention {
            variable: self.variable,
            is_write,
        });
        if let Some(index) = &self.index {
            index.add_mentions(mentions);
        }
    }
}

impl Expr {
    pub fn number(ty: ValueType, number: i128) -> Self {
        Self::Literal(Value::splat(ty, number))
    }

    pub fn uint(number: usize) -> Self {
        Self::number(UINT, number as i128)
    }

    pub fn unary(operation: Operation, operand: Self) -> Self {
        Self::Apply(operation, vec![operand])
    }

    pub fn binary(left: Self, operator: Operator, right: Self) -> Self {
        Self::Apply(Operation::Operator(operator), vec![left, right])
    }

    pub fn call(builtin: Builtin, operands: Vec<Self>) -> Self {
        Self::Apply(Operation::Builtin(builtin), operands)
    }

    pub fn equals(self, other: Self) -> Self {
        Self::binary(self, Operator::Equal, other)
    }

    pub fn negated(self) -> Self {
        Self::unary(Operation::Operator(Operator::Not), self)
    }

    pub fn cast(self, to: Element) -> Self {
        Self::unary(Operation::Convert(Conversion::plain(to)), self)
    }

    /// Returns `None` if the expression is ill-formed.
    pub fn ty(&self, variables: &[Variable]) -> Option<ValueType> {
        match self {
            Self::Literal(value) => Some(value.ty),
            Self::Read(place) => place.ty(variables),
            Self::Id(_, element) => (!element.is_float()).then_some(ValueType(*element, 1)),
            Self::Apply(operation, operands) => {
                let types: Option<Vec<_>> = operands
                    .iter()
                    .map(|operand| operand.ty(variables))
                    .collect();
                operation.result_type(&types?)
            }
        }
    }

    pub fn is_integer_scalar(&self, variables: &[Variable]) -> bool {
        self.ty(variables)
            .is_some_and(|ty| ty.width() == 1 && !ty.element().is_float())
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Literal(_) | Self::Id(..) => Vec::new(),
            Self::Read(place) => Vec::from_iter(place.index.as_deref()),
            Self::Apply(_, operands) => operands.iter().collect(),
        }
    }

    /// Calls `visit` on the expression, and then on whatever it holds afterwards.
    pub fn visit_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        visit(self);
        let children = match self {
            Self::Literal(_) | Self::Id(..) => Vec::new(),
            Self::Read(place) => Vec::from_iter(place.index.as_deref_mut()),
            Self::Apply(_, operands) => operands.iter_mut().collect_vec(),
        };
        for child in children {
            child.visit_mut(visit);
        }
    }

    /// Returns the expression and all in it, in the order of [`Self::visit_mut`].
    pub fn nodes(&self) -> Vec<&Self> {
        let mut nodes = vec![self];
        nodes.extend(self.children().into_iter().flat_map(Self::nodes));
        nodes
    }

    pub fn mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        self.add_mentions(&mut mentions);
        mentions
    }

    pub(super) fn add_mentions(&self, mentions: &mut Vec<Mention>) {
        match self {
            Self::Literal(_) | Self::Id(..) => {}
            Self::Read(place) => place.add_mentions(false, mentions),
            Self::Apply(_, operands) => {
                for operand in operands {
                    operand.add_mentions(mentions);
                }
            }
        }
    }
}
