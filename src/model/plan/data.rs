//! The typed values that a device is given, or must give back.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Element, Layout, RawBytes};

/// The contents of a buffer, an image or an argument: `len` items of the type `layout`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Data {
    pub layout: Layout,
    /// The length counts items, not scalars or bytes.
    pub len: usize,
    pub values: Values,
}

/// The rule that gives the scalars of all items, in order. Padding is not counted among them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// The scalars have these bits, repeated as often as needed. An empty list means zeros.
    Cycle(Vec<u64>),
    /// Each scalar is `start + step * index`, converted to its type.
    Ramp { start: i64, step: i64 },
    /// A data file has given these bytes, which hold each item once.
    Raw(RawBytes),
}

impl Values {
    /// Returns the bits of the scalar at `index`, which starts at the byte `offset`.
    fn bits_at(&self, index: usize, offset: usize, element: Element) -> u64 {
        match self {
            Self::Cycle(cycle) if cycle.is_empty() => 0,
            Self::Cycle(cycle) => cycle[index % cycle.len()],
            Self::Ramp { start, step } => {
                let value = i128::from(*start) + i128::from(*step) * index as i128;
                element.bits_of_integer(value)
            }
            Self::Raw(bytes) => element.bits_at_start_of(&bytes[offset..]),
        }
    }
}

/// One number of some [`Data`].
pub struct Scalar {
    pub element: Element,
    /// It starts this many bytes into the data.
    pub offset: usize,
    pub bits: u64,
}

impl Data {
    /// Returns the size in bytes, with padding.
    pub fn size(&self) -> usize {
        self.len * self.layout.size()
    }

    /// Returns whether some of the scalars have this type.
    pub fn has_element(&self, element: Element) -> bool {
        let members = self.layout.members();
        members.iter().any(|member| member.element() == element)
    }

    /// Returns the bits of the scalars of this type that the case lists one by one. A list that
    /// repeats is gone through only once.
    pub fn listed_bits(&self, element: Element) -> impl Iterator<Item = u64> {
        let listed_count = match &self.values {
            Values::Cycle(cycle) => cycle.len(),
            Values::Ramp { .. } => 0,
            Values::Raw(_) => self.len * self.layout.scalar_count(),
        };
        self.scalars()
            .take(listed_count)
            .filter(move |scalar| scalar.element == element)
            .map(|scalar| scalar.bits)
    }

    /// Returns the same scalars, each as an item of its own. They must have one type and no
    /// padding, as in an image.
    pub fn flattened(&self) -> Self {
        Self {
            layout: Layout::scalar(self.layout.first_element()),
            len: self.len * self.layout.scalar_count(),
            values: self.values.clone(),
        }
    }

    /// If the data is three scalars, returns their size as a 3-vector, which is that of four.
    pub fn size_as_3_vector(&self) -> Option<usize> {
        let is_three_scalars = self.len == 3 && self.layout.scalar_count() == 1;
        if is_three_scalars {
            Some(4 * self.layout.size())
        } else {
            None
        }
    }

    /// Returns the usual size of the floats in `bytes`, which have this data's layout. Unlike the
    /// largest size, it is not swayed by bytes that nothing has written.
    pub fn median_float_size(&self, bytes: &[u8]) -> f64 {
        let item_count = self.len.min(bytes.len() / self.layout.size());
        let mut sizes = Vec::new();
        for Scalar {
            element, offset, ..
        } in self.scalars_of(0..item_count)
        {
            if element.is_float() {
                let bits = element.bits_at_start_of(&bytes[offset..]);
                sizes.push(element.float_of_bits(bits).abs());
            }
        }
        sizes.retain(|size| size.is_normal());
        if sizes.is_empty() {
            return 0.0;
        }
        let middle = (sizes.len() - 1) / 2;
        *sizes.select_nth_unstable_by(middle, f64::total_cmp).1
    }

    /// Returns the scalars of all items, in order.
    pub fn scalars(&self) -> impl Iterator<Item = Scalar> {
        self.scalars_of(0..self.len)
    }

    /// Returns the scalars of these items, in order.
    pub fn scalars_of(&self, items: Range<usize>) -> impl Iterator<Item = Scalar> {
        let slots = self.layout.scalar_slots();
        let item_size = self.layout.size();
        let indexes = items.start * slots.len()..items.end * slots.len();

        indexes.map(move |index| {
            let item = index / slots.len();
            let slot = slots[index % slots.len()];
            let offset = item * item_size + slot.offset;
            Scalar {
                element: slot.element,
                offset,
                bits: self.values.bits_at(index, offset, slot.element),
            }
        })
    }
}
