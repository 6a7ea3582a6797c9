//! Draws variables, and places in them.

use itertools::Itertools;

use super::{
    builder::{Builder, Reach},
    mix::Storage,
};
use crate::{
    agent::hunting::kernel::{
        Expr, Item, Operator, Place, Space, Swizzle, UINT, Variable, VariableId, WIDTHS,
        integer_element,
    },
    model::plan::ValueType,
};

/// The host's arguments are short, so that several fit.
const MAX_ARGUMENT_WIDTH: usize = 4;

impl Builder {
    /// Returns a plain item of that type, or else a struct or a union that starts with it.
    pub fn item_with(&mut self, ty: ValueType, allows_union: bool) -> Item {
        let is_known = |variable: &Variable| {
            let is_allowed = allows_union || !matches!(variable.item, Item::Union(_));
            is_allowed && !variable.item.is_plain() && variable.item.members()[0] == ty
        };
        if self.rng.bool()
            && let Some(id) = self.pick_variable(is_known)
        {
            return self.kernel.variables[id].item.clone();
        }

        if allows_union && ty.width() != 3 && self.wants(Storage::Union) {
            let other_count = self.rng.usize(1..=2);
            let others = (0..other_count).map(|_| self.type_of_same_size(ty));
            Item::Union([ty].into_iter().chain(others).collect())
        } else if self.wants(Storage::Struct) {
            let other_count = self.rng.usize(1..=3);
            let others = (0..other_count).map(|_| self.any_type());
            Item::Struct([ty].into_iter().chain(others).collect())
        } else {
            Item::Plain(ty)
        }
    }

    fn type_of_same_size(&mut self, ty: ValueType) -> ValueType {
        let bytes = ty.element().size() * ty.width();
        let is_signed = self.rng.bool();
        let widths = WIDTHS
            .into_iter()
            .filter(|width| bytes.is_multiple_of(*width));
        let types = widths
            .filter_map(|width| Some(ValueType(integer_element(bytes / width, is_signed)?, width)));
        self.pick(&types.collect_vec())
    }

    pub fn new_private(&mut self, ty: ValueType) -> VariableId {
        let item = self.item_with(ty, true);
        let len = self.wants(Storage::Array).then(|| self.rng.usize(2..=5));
        self.add_filled(Space::Private, item, len)
    }

    /// Returns a place of about that type, whose value the host or a table gives.
    pub fn input(&mut self, ty: ValueType, reach: Reach) -> Place {
        if self.wants(Storage::Table) {
            let space = self.pick(&[Space::Table, Space::Table, Space::ConstantArgument]);
            let id = self.reuse_or_add(space, ty, |builder| {
                let item = builder.item_with(ty, space == Space::Table);
                let len = builder.rng.usize(2..=4);
                builder.add_filled(space, item, Some(len))
            });
            return self.place_in(id, reach);
        }

        if reach == Reach::Uniform || self.chance(0.25) {
            let ty = ValueType(ty.element(), ty.width().min(MAX_ARGUMENT_WIDTH));
            let id = self.reuse_or_add(Space::Argument, ty, |builder| {
                let item = builder.item_with(ty, false);
                builder.add_filled(Space::Argument, item, None)
            });
            return self.place_in(id, reach);
        }

        let item_count = self.kernel.range.item_count();
        if ty.width() > 1 && self.wants(Storage::Span) {
            let item = Item::Plain(ValueType(ty.element(), 1));
            let id = self.add_filled(Space::Global, item, Some(item_count + ty.width()));
            return Place {
                span: Some(ty.width()),
                ..Place::own_item(id)
            };
        }
        let id = self.reuse_or_add(Space::Global, ty, |builder| {
            let item = builder.item_with(ty, false);
            builder.add_filled(Space::Global, item, Some(item_count))
        });
        self.place_in(id, reach)
    }

    fn reuse_or_add(
        &mut self,
        space: Space,
        ty: ValueType,
        add: impl FnOnce(&mut Self) -> VariableId,
    ) -> VariableId {
        let fits =
            |variable: &Variable| variable.space == space && variable.item.members().contains(&ty);
        match self.pick_variable(fits) {
            Some(id) if self.chance(0.5) => id,
            _ => add(self),
        }
    }

    /// Returns the work-item's own place in a new buffer.
    pub fn output(&mut self, ty: ValueType) -> Place {
        let item_count = self.kernel.range.item_count();
        if ty.width() == 1 || !self.wants(Storage::Span) {
            let id = self
                .kernel
                .add_variable(Variable::array(Space::Global, ty, item_count));
            return Place::own_item(id);
        }

        let scalars = Variable::array(
            Space::Global,
            ValueType(ty.element(), 1),
            item_count * ty.width(),
        );
        let id = self.kernel.add_variable(scalars);
        self.reserved.insert(id);
        let index = Expr::binary(Self::slot(), Operator::Multiply, Expr::uint(ty.width()));
        Place {
            span: Some(ty.width()),
            ..Place::item(id, index)
        }
    }

    /// Returns one item of a variable. In a buffer, that is the work-item's own.
    pub fn item_in(&mut self, id: VariableId, reach: Reach) -> Place {
        let variable = &self.kernel.variables[id];
        match variable.len {
            None => Place::whole(id),
            Some(_) if variable.space == Space::Global => Place::own_item(id),
            Some(len) => Place::item(id, self.index_below(len, reach)),
        }
    }

    /// Returns a scalar or a vector in a variable.
    pub fn place_in(&mut self, id: VariableId, reach: Reach) -> Place {
        let place = self.item_in(id, reach);
        self.with_member(place)
    }

    pub fn with_member(&mut self, mut place: Place) -> Place {
        let item = &self.kernel.variables[place.variable].item;
        if !item.is_plain() {
            place.member = Some(self.rng.usize(..item.members().len()));
        }
        place
    }

    pub fn type_at(&self, place: &Place) -> ValueType {
        place
            .ty(&self.kernel.variables)
            .expect("the generator makes well-formed places")
    }

    /// Returns a swizzle without a repeated lane, as the target of an assignment needs.
    pub fn target_swizzle(&mut self, width: usize) -> Swizzle {
        if width != 3 && self.chance(0.4) {
            return self.half_swizzle();
        }
        let mut lanes = (0..width).collect_vec();
        self.rng.shuffle(&mut lanes);
        let widths = WIDTHS
            .into_iter()
            .filter(|other| *other <= width)
            .collect_vec();
        lanes.truncate(self.pick(&widths));
        Swizzle::Lanes(lanes)
    }

    pub fn half_swizzle(&mut self) -> Swizzle {
        let halves = [Swizzle::Low, Swizzle::High, Swizzle::Even, Swizzle::Odd];
        self.rng.choice(halves).expect("the list is not empty")
    }

    pub fn index_below(&mut self, len: usize, reach: Reach) -> Expr {
        if self.chance(0.25) {
            return Expr::uint(self.rng.usize(..len));
        }
        let number = if self.chance(0.6) {
            self.id_or_counter(reach)
        } else {
            self.plain_leaf(UINT, reach)
        };
        Expr::binary(number, Operator::Remainder, Expr::uint(len))
    }
}
