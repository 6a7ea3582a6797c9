//! How scalars, vectors and structs lie in a device's memory.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Element;

/// A scalar or vector type, as its element and its width. `int3` has the width 3, and a scalar has
/// the width 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValueType(pub Element, pub usize);

impl ValueType {
    pub fn element(self) -> Element {
        self.0
    }

    pub fn width(self) -> usize {
        self.1
    }

    /// Returns the size in bytes, which is also the alignment. A 3-vector takes the room of four.
    fn size(self) -> usize {
        self.element().size() * self.width().next_power_of_two()
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(element, width) = self;
        if *width > 1 {
            write!(f, "{element}{width}")
        } else {
            write!(f, "{element}")
        }
    }
}

impl FromStr for ValueType {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown_type = || {
            let elements = Element::VARIANTS.iter().join(", ");
            format!("`{text}` is not a type: use {elements}, or a vector such as float4")
        };

        let element_name = text.trim_end_matches(|character: char| character.is_ascii_digit());
        let element = element_name.parse().map_err(|_| unknown_type())?;
        let width = match &text[element_name.len()..] {
            "" => 1,
            "2" => 2,
            "3" => 3,
            "4" => 4,
            "8" => 8,
            "16" => 16,
            _ => return Err(unknown_type()),
        };
        Ok(Self(element, width))
    }
}

/// The type of one item of a buffer: a single member, or a naturally aligned struct of several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout(pub Vec<ValueType>);

/// The place of one scalar in an item.
#[derive(Clone, Copy)]
pub struct ScalarSlot {
    pub element: Element,
    /// It starts this many bytes into the item.
    pub offset: usize,
}

impl Layout {
    /// Creates the layout of an item that is a single scalar.
    pub fn scalar(element: Element) -> Self {
        Self(vec![ValueType(element, 1)])
    }

    pub fn members(&self) -> &[ValueType] {
        &self.0
    }

    /// Returns the type of the first scalar. Unless the item is a struct, all scalars have it.
    pub fn first_element(&self) -> Element {
        self.members()[0].element()
    }

    /// Returns the place of each scalar of one item. Padding is left out.
    pub fn scalar_slots(&self) -> Vec<ScalarSlot> {
        let mut slots = Vec::new();
        let mut end = 0_usize;
        for member in self.members() {
            let element = member.element();
            let start = end.next_multiple_of(member.size());
            for lane in 0..member.width() {
                let offset = start + lane * element.size();
                slots.push(ScalarSlot { element, offset });
            }
            end = start + member.size();
        }
        slots
    }

    /// Returns the size of one item in bytes, with its padding.
    pub fn size(&self) -> usize {
        let mut end = 0_usize;
        let mut alignment = 1;
        for member in self.members() {
            end = end.next_multiple_of(member.size()) + member.size();
            alignment = alignment.max(member.size());
        }
        end.next_multiple_of(alignment)
    }

    /// Returns how many scalars one item has.
    pub fn scalar_count(&self) -> usize {
        self.members().iter().map(|member| member.width()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn struct_of(types: &[&str]) -> Layout {
        Layout(types.iter().map(|name| name.parse().unwrap()).collect())
    }

    #[test]
    fn structs_are_laid_out_as_opencl_c_does() {
        let mixed = struct_of(&["char", "float3", "short"]);
        let offsets: Vec<_> = mixed
            .scalar_slots()
            .iter()
            .map(|slot| slot.offset)
            .collect();
        assert_eq!(offsets, [0, 16, 20, 24, 32]);
        assert_eq!(mixed.size(), 48);
        assert_eq!(struct_of(&["long", "char"]).size(), 16);
    }
}
