//! A scalar or a vector, and facts about the types of its lanes.

use std::ops::RangeInclusive;

use crate::model::plan::{Element, ValueType};

pub const INT: ValueType = ValueType(Element::Int, 1);
pub const UINT: ValueType = ValueType(Element::Uint, 1);
/// A scalar has the width 1.
pub const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
const MAX_WIDTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    pub ty: ValueType,
    lanes: [u64; MAX_WIDTH],
}

impl Value {
    /// Makes a value from the bits of its lanes.
    pub fn of_bits(element: Element, bits: impl IntoIterator<Item = u64>) -> Self {
        let mut lanes = [0; MAX_WIDTH];
        let mut width = 0;
        for lane_bits in bits {
            lanes[width] = lane_bits;
            width += 1;
        }
        Self {
            ty: ValueType(element, width),
            lanes,
        }
    }

    /// Returns the value that has this number in every lane.
    pub fn splat(ty: ValueType, number: i128) -> Self {
        let bits = ty.element().bits_of_integer(number);
        Self::of_bits(ty.element(), (0..ty.width()).map(|_| bits))
    }

    pub fn element(&self) -> Element {
        self.ty.element()
    }

    pub fn bits(&self) -> &[u64] {
        &self.lanes[..self.ty.width()]
    }

    pub fn integer(&self, lane: usize) -> i128 {
        self.element().integer_of_bits(self.lanes[lane])
    }

    pub fn float(&self, lane: usize) -> f64 {
        self.element().float_of_bits(self.lanes[lane])
    }

    /// Returns whether an integer scalar counts as true in a condition.
    pub fn is_true(&self) -> bool {
        self.lanes[0] != 0
    }

    pub fn has_top_bit(&self, lane: usize) -> bool {
        self.lanes[lane] >> (bit_count(self.element()) - 1) == 1
    }

    /// Returns the lanes as a little-endian device stores them, without padding.
    pub fn to_bytes(self) -> Vec<u8> {
        let size = self.element().size();
        let bytes_of = |bits: &u64| bits.to_le_bytes().into_iter().take(size);
        self.bits().iter().flat_map(bytes_of).collect()
    }

    pub fn of_bytes(element: Element, bytes: &[u8]) -> Self {
        let lanes = bytes.chunks(element.size());
        Self::of_bits(element, lanes.map(|lane| element.bits_at_start_of(lane)))
    }

    /// Returns the same numbers in another type, with lanes cut off or repeated.
    pub fn retyped(&self, ty: ValueType) -> Self {
        let element = ty.element();
        let lanes = (0..ty.width()).map(|lane| lane % self.ty.width());
        let convert = |lane: usize| {
            if element == self.element() {
                self.lanes[lane]
            } else if self.element().is_float() {
                element.bits_of_integer(self.float(lane) as i128)
            } else {
                element.bits_of_integer(self.integer(lane))
            }
        };
        Self::of_bits(element, lanes.map(convert))
    }
}

pub fn bit_count(element: Element) -> u32 {
    8 * element.size() as u32
}

/// Returns the integer type of this many bytes, if there is one.
pub fn integer_element(size: usize, is_signed: bool) -> Option<Element> {
    Some(match (size, is_signed) {
        (1, true) => Element::Char,
        (1, false) => Element::Uchar,
        (2, true) => Element::Short,
        (2, false) => Element::Ushort,
        (4, true) => Element::Int,
        (4, false) => Element::Uint,
        (8, true) => Element::Long,
        (8, false) => Element::Ulong,
        _ => return None,
    })
}

/// Returns the unsigned type of the same size and width.
pub fn unsigned(ty: ValueType) -> ValueType {
    let element = integer_element(ty.element().size(), false);
    ValueType(element.expect("every size has an integer type"), ty.width())
}

/// Returns the numbers that an integer type holds.
pub fn range_of(element: Element) -> RangeInclusive<i128> {
    let count = 1_i128 << bit_count(element);
    if element.is_signed() {
        -count / 2..=count / 2 - 1
    } else {
        0..=count - 1
    }
}
