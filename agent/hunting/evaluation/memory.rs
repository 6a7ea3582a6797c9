//! Holds the variables of all work-items, and finds races and reads of what was never written.

use std::ops::Range;

use super::{
    operations::require_ordinary,
    undefined::{Undefined, require},
};
use crate::{
    agent::hunting::kernel::{
        AtomicFunction, Fence, Item, Place, Space, Value, Variable, VariableId, WorkRange,
    },
    model::plan::ValueType,
};

#[derive(Clone)]
pub struct Memory {
    /// Each work-item is in this group.
    group_of: Vec<usize>,
    /// Each group has passed this many barriers.
    barrier_counts: Vec<BarrierCounts>,
    /// A variable gets its storage when it is first used.
    storage: Vec<Option<Storage>>,
}

#[derive(Clone, Copy, Default)]
struct BarrierCounts {
    local: usize,
    global: usize,
}

#[derive(Clone)]
struct Storage {
    /// There is one for each work-item, one for each group, or one for all.
    copies: Vec<Contents>,
    touched_items: usize,
}

#[derive(Clone)]
struct Contents {
    /// A byte with no defined value is `None`. There is no padding.
    bytes: Vec<Option<u8>>,
    /// For each item of shared memory, this has each work-item's latest access of each kind.
    accesses: Vec<Vec<Access>>,
}

#[derive(Clone, Copy)]
struct Access {
    slot: usize,
    kind: AccessKind,
    barriers_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    /// Several of these give the same value in any order.
    Commuting(AtomicFunction),
}

/// A place as one work-item sees it, with its index worked out.
#[derive(Clone, Copy)]
pub struct Address<'a> {
    pub variable: &'a Variable,
    pub place: &'a Place,
    pub index: usize,
    pub slot: usize,
    /// This is the type that is stored there, or `None` for a whole struct or union.
    pub ty: Option<ValueType>,
}

impl Memory {
    pub fn new(range: &WorkRange) -> Self {
        Self {
            group_of: (0..range.item_count())
                .map(|slot| range.group_of(slot))
                .collect(),
            barrier_counts: vec![BarrierCounts::default(); range.group_count()],
            storage: Vec::new(),
        }
    }

    pub fn group_of(&self, slot: usize) -> usize {
        self.group_of[slot]
    }

    pub fn pass_barrier(&mut self, group: usize, fence: Fence) {
        let counts = &mut self.barrier_counts[group];
        counts.local += usize::from(fence != Fence::Global);
        counts.global += usize::from(fence != Fence::Local);
    }

    pub fn load(&mut self, address: Address, kind: AccessKind) -> Result<Value, Undefined> {
        let ty = address.ty.ok_or(Undefined::IllFormed)?;
        let bytes: Option<Vec<u8>> = self.bytes(address, kind)?[..size_of(ty)]
            .iter()
            .copied()
            .collect();
        require_ordinary(Value::of_bytes(
            ty.element(),
            &bytes.ok_or(Undefined::Uninitialised)?,
        ))
    }

    pub fn store(
        &mut self,
        address: Address,
        value: Value,
        kind: AccessKind,
    ) -> Result<(), Undefined> {
        let bytes = self.bytes(address, kind)?;
        // A store to one member of a union leaves the rest of it unspecified (C99 6.2.6.1).
        bytes.fill(None);
        write(bytes, value);
        Ok(())
    }

    pub fn copy(&mut self, source: Address, target: Address) -> Result<(), Undefined> {
        let bytes = self.bytes(source, AccessKind::Read)?.to_vec();
        require(bytes[0].is_some(), Undefined::Uninitialised)?;
        self.bytes(target, AccessKind::Write)?
            .copy_from_slice(&bytes);
        Ok(())
    }

    pub fn touched_items(&self, id: VariableId) -> usize {
        self.storage_of(id)
            .map_or(0, |storage| storage.touched_items)
    }

    /// Returns the members of all items of a global buffer.
    pub fn buffer_contents(&self, variables: &[Variable], id: VariableId) -> Vec<Value> {
        let variable = &variables[id];
        let bytes = match self.storage_of(id) {
            Some(storage) => storage.copies[0].bytes.clone(),
            None => initial_bytes(variable),
        };
        let mut bytes = bytes.into_iter().flatten();
        let members = (0..variable.item_count()).flat_map(|_| variable.item.members());
        let take = |ty: &ValueType| {
            let member_bytes: Vec<u8> = bytes.by_ref().take(size_of(*ty)).collect();
            Value::of_bytes(ty.element(), &member_bytes)
        };
        members.map(take).collect()
    }

    fn storage_of(&self, id: VariableId) -> Option<&Storage> {
        self.storage.get(id)?.as_ref()
    }

    /// Notes the access, and returns the bytes at the address. For a member of a union, that is all
    /// of the union.
    fn bytes(
        &mut self,
        address: Address,
        kind: AccessKind,
    ) -> Result<&mut [Option<u8>], Undefined> {
        let Address {
            variable,
            place,
            index,
            slot,
            ..
        } = address;
        let items = index..index.saturating_add(place.span.unwrap_or(1));
        require(items.end <= variable.item_count(), Undefined::OutOfBounds)?;

        let group = self.group_of[slot];
        let (copy_index, copy_count) = match variable.space {
            Space::Private | Space::Argument => (slot, self.group_of.len()),
            Space::Local | Space::LocalArgument => (group, self.barrier_counts.len()),
            Space::Global | Space::ConstantArgument | Space::Table => (0, 1),
        };
        if self.storage.len() <= place.variable {
            self.storage.resize(place.variable + 1, None);
        }
        let storage =
            self.storage[place.variable].get_or_insert_with(|| Storage::new(variable, copy_count));
        storage.touched_items = storage.touched_items.max(items.end);
        let contents = &mut storage.copies[copy_index];

        if is_shared(variable.space) {
            let counts = self.barrier_counts[group];
            let barriers_before = if variable.space.is_local() {
                counts.local
            } else {
                counts.global
            };
            let access = Access {
                slot,
                kind,
                barriers_before,
            };
            for accesses in &mut contents.accesses[items.clone()] {
                access.add_to(accesses, &self.group_of)?;
            }
        }
        Ok(&mut contents.bytes[byte_range(&variable.item, items, place.member)])
    }
}

impl Access {
    fn add_to(self, accesses: &mut Vec<Self>, group_of: &[usize]) -> Result<(), Undefined> {
        for other in accesses.iter().filter(|other| other.slot != self.slot) {
            let is_same_group = group_of[other.slot] == group_of[self.slot];
            let is_ordered = is_same_group && other.barriers_before < self.barriers_before;
            let is_harmless = other.kind == self.kind && self.kind != AccessKind::Write;
            require(is_ordered || is_harmless, Undefined::Race)?;
        }
        accesses.retain(|other| other.slot != self.slot || other.kind != self.kind);
        accesses.push(self);
        Ok(())
    }
}

impl Storage {
    fn new(variable: &Variable, copy_count: usize) -> Self {
        let watched_items = if is_shared(variable.space) {
            variable.item_count()
        } else {
            0
        };
        let contents = Contents {
            bytes: initial_bytes(variable),
            accesses: vec![Vec::new(); watched_items],
        };
        Self {
            copies: vec![contents; copy_count],
            touched_items: 0,
        }
    }
}

fn is_shared(space: Space) -> bool {
    space == Space::Global || space.is_local()
}

fn initial_bytes(variable: &Variable) -> Vec<Option<u8>> {
    let item = &variable.item;
    let mut bytes = vec![None; variable.item_count() * item_size(item)];
    if variable.space.is_local() {
        return bytes;
    }
    for index in 0..variable.item_count() {
        for (member, value) in variable.initial_item(index).into_iter().enumerate() {
            write(
                &mut bytes[byte_range(item, index..index + 1, Some(member))],
                value,
            );
        }
    }
    bytes
}

fn write(bytes: &mut [Option<u8>], value: Value) {
    for (place, byte) in bytes.iter_mut().zip(value.to_bytes()) {
        *place = Some(byte);
    }
}

fn byte_range(item: &Item, items: Range<usize>, member: Option<usize>) -> Range<usize> {
    let item_size = item_size(item);
    match (item, member) {
        (Item::Struct(members), Some(member)) => {
            let offset: usize = members[..member].iter().copied().map(size_of).sum();
            let start = items.start * item_size + offset;
            start..start + size_of(members[member])
        }
        _ => items.start * item_size..items.end * item_size,
    }
}

fn item_size(item: &Item) -> usize {
    let sizes = item.members().iter().copied().map(size_of);
    match item {
        Item::Union(_) => sizes.max().unwrap_or(0),
        _ => sizes.sum(),
    }
}

fn size_of(ty: ValueType) -> usize {
    ty.element().size() * ty.width()
}
