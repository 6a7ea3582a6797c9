//! The variables, buffers and tables of a kernel.

use super::value::Value;
use crate::model::plan::ValueType;

/// This is a position in the kernel's list of variables.
pub type VariableId = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub space: Space,
    pub item: Item,
    /// An array has this many items. Only a private variable or an argument can be no array.
    pub len: Option<usize>,
    /// These are the first values of each item's [`Item::initialised_members`], in order. An empty
    /// list means zeros. Local memory starts with no value at all.
    pub initial: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Private,
    /// The host passes it by value, and each work-item has its own copy.
    Argument,
    Local,
    /// The host asks for it with a size.
    LocalArgument,
    Global,
    ConstantArgument,
    /// It is a constant at program scope.
    Table,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Plain(ValueType),
    Struct(Vec<ValueType>),
    Union(Vec<ValueType>),
}

impl Space {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::LocalArgument)
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Self::ConstantArgument | Self::Table)
    }

    pub fn is_kernel_parameter(self) -> bool {
        !matches!(self, Self::Private | Self::Local | Self::Table)
    }
}

impl Item {
    /// A plain item is its own only member.
    pub fn members(&self) -> &[ValueType] {
        match self {
            Self::Plain(ty) => std::slice::from_ref(ty),
            Self::Struct(members) | Self::Union(members) => members,
        }
    }

    pub fn members_mut(&mut self) -> &mut [ValueType] {
        match self {
            Self::Plain(ty) => std::slice::from_mut(ty),
            Self::Struct(members) | Self::Union(members) => members,
        }
    }

    /// An initialiser of a union gives a value only to its first member.
    pub fn initialised_members(&self) -> &[ValueType] {
        match self {
            Self::Union(members) => &members[..1],
            _ => self.members(),
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Plain(_))
    }
}

impl Variable {
    /// Returns a variable that is no array, and starts as zero.
    pub fn single(space: Space, ty: ValueType) -> Self {
        Self {
            space,
            item: Item::Plain(ty),
            len: None,
            initial: Vec::new(),
        }
    }

    /// Returns an array that starts as zeros.
    pub fn array(space: Space, ty: ValueType, len: usize) -> Self {
        Self {
            len: Some(len),
            ..Self::single(space, ty)
        }
    }

    pub fn item_count(&self) -> usize {
        self.len.unwrap_or(1)
    }

    /// Returns the first values of one item's initialised members.
    pub fn initial_item(&self, index: usize) -> Vec<Value> {
        let members = self.item.initialised_members();
        if self.initial.is_empty() {
            return members.iter().map(|ty| Value::splat(*ty, 0)).collect();
        }
        self.initial[index * members.len()..][..members.len()].to_vec()
    }

    /// Keeps the first `len` items of an array.
    pub fn shorten(&mut self, len: usize) {
        self.len = Some(len);
        let values_per_item = self.item.initialised_members().len();
        self.initial.truncate(len * values_per_item);
    }
}
