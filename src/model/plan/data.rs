//! Typed values, and how they lie in a device's memory.

use half::f16;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// A scalar type of OpenCL C. A value of it is held as its bits, zero-extended to a `u64`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Element {
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl Element {
    pub fn size(self) -> usize {
        match self {
            Self::Char | Self::Uchar => 1,
            Self::Short | Self::Ushort | Self::Half => 2,
            Self::Int | Self::Uint | Self::Float => 4,
            Self::Long | Self::Ulong | Self::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// How many of a `u64`'s high bits a value leaves unused.
    fn unused_bits(self) -> usize {
        64 - 8 * self.size()
    }

    /// The bits of a whole number: wrapped for an integer type, rounded for a float.
    pub fn bits_of_integer(self, value: i128) -> u64 {
        if self.is_float() {
            return self.bits_of_float(value as f64);
        }
        value as u64 & (u64::MAX >> self.unused_bits())
    }

    /// The bits of the nearest value of a float type.
    pub fn bits_of_float(self, value: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// The value of an integer type's bits.
    pub fn integer(self, bits: u64) -> i128 {
        if self.is_signed() {
            ((bits << self.unused_bits()) as i64 >> self.unused_bits()).into()
        } else {
            bits.into()
        }
    }

    /// The value of a float type's bits.
    pub fn float(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The shortest text that names the value.
    pub fn show(self, bits: u64) -> String {
        match self {
            Self::Half | Self::Float => format!("{:?}", self.float(bits) as f32),
            Self::Double => format!("{:?}", self.float(bits)),
            _ => self.integer(bits).to_string(),
        }
    }
}

/// A scalar or a vector: `float`, `int3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member(pub Element, pub usize);

impl Member {
    /// Also its alignment. A 3-vector takes the room of four.
    fn size(self) -> usize {
        self.0.size() * self.1.next_power_of_two()
    }
}

impl std::fmt::Display for Member {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self(element, width) = self;
        if *width > 1 {
            write!(f, "{element}{width}")
        } else {
            write!(f, "{element}")
        }
    }
}

impl std::str::FromStr for Member {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
        match (name.parse(), &text[name.len()..]) {
            (Ok(element), "") => Ok(Self(element, 1)),
            (Ok(element), width @ ("2" | "3" | "4" | "8" | "16")) => {
                Ok(Self(element, width.parse().expect("digits")))
            }
            _ => Err(format!(
                "`{text}` is not a type: use {}, or a vector such as float4",
                itertools::join(Element::VARIANTS, ", ")
            )),
        }
    }
}

/// The type of one item of a buffer: a single member, or a struct of several, naturally aligned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout(pub Vec<Member>);

impl Layout {
    pub fn scalar(element: Element) -> Self {
        Self(vec![Member(element, 1)])
    }

    /// The scalars of one item, each with its offset. Padding is not among them.
    pub fn slots(&self) -> Vec<(Element, usize)> {
        let mut slots = Vec::new();
        let mut end = 0_usize;
        for member @ &Member(element, width) in &self.0 {
            let start = end.next_multiple_of(member.size());
            slots.extend((0..width).map(|lane| (element, start + lane * element.size())));
            end = start + member.size();
        }
        slots
    }

    /// The bytes of one item, with padding.
    pub fn size(&self) -> usize {
        let end = self.0.iter().fold(0_usize, |end, member| {
            end.next_multiple_of(member.size()) + member.size()
        });
        end.next_multiple_of(self.0.iter().map(|member| member.size()).max().unwrap_or(1))
    }

    /// How many scalars one item has.
    pub fn scalars(&self) -> usize {
        self.0.iter().map(|member| member.1).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Data {
    pub layout: Layout,
    /// How many items.
    pub len: usize,
    pub values: Values,
}

/// The scalars of all items, in order, without padding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    /// These bits, over and over. None means zeros.
    Cycle(Vec<u64>),
    /// `start + step * index`, converted to each scalar's type.
    Ramp { start: i64, step: i64 },
}

impl Data {
    pub fn size(&self) -> usize {
        self.len * self.layout.size()
    }

    /// Whether some of its scalars are of this type.
    pub fn holds(&self, element: Element) -> bool {
        self.layout.0.iter().any(|member| member.0 == element)
    }

    /// The scalars of this type that the case lists one by one, each once however often they repeat.
    pub fn listed_bits(&self, element: Element) -> impl Iterator<Item = u64> {
        let listed = if let Values::Cycle(cycle) = &self.values {
            cycle.len()
        } else {
            0
        };
        let scalars = self.scalars().take(listed);
        scalars
            .filter(move |(own, ..)| *own == element)
            .map(|(.., bits)| bits)
    }

    /// The same scalars, each an item of its own. Only for one type with no padding, as in an image.
    pub fn flattened(&self) -> Self {
        let layout = Layout::scalar(self.layout.0[0].0);
        Self {
            layout,
            len: self.len * self.layout.scalars(),
            values: self.values.clone(),
        }
    }

    /// The size as a 3-vector, if these are three scalars.
    pub fn padded_size(&self) -> Option<usize> {
        (self.len == 3 && self.layout.scalars() == 1).then(|| 4 * self.layout.size())
    }

    /// Each scalar's type, offset and bits.
    pub fn scalars(&self) -> impl Iterator<Item = (Element, usize, u64)> {
        let slots = self.layout.slots();
        let stride = self.layout.size();
        (0..self.len * slots.len()).map(move |index| {
            let (element, offset) = slots[index % slots.len()];
            let bits = match &self.values {
                Values::Cycle(cycle) if cycle.is_empty() => 0,
                Values::Cycle(cycle) => cycle[index % cycle.len()],
                Values::Ramp { start, step } => {
                    element.bits_of_integer(i128::from(*start) + i128::from(*step) * index as i128)
                }
            };
            (element, index / slots.len() * stride + offset, bits)
        })
    }

    /// As a little-endian device holds it, with padding as zeros.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        if self.values != Values::Cycle(Vec::new()) {
            for (element, offset, bits) in self.scalars() {
                bytes[offset..][..element.size()]
                    .copy_from_slice(&bits.to_le_bytes()[..element.size()]);
            }
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(names: &[&str]) -> Layout {
        Layout(names.iter().map(|name| name.parse().unwrap()).collect())
    }

    #[test]
    fn structs_are_laid_out_as_opencl_c_does() {
        let mixed = layout(&["char", "float3", "short"]);
        let offsets: Vec<_> = mixed.slots().iter().map(|slot| slot.1).collect();
        assert_eq!(offsets, [0, 16, 20, 24, 32]);
        assert_eq!(mixed.size(), 48);
        assert_eq!(layout(&["long", "char"]).size(), 16);
    }

    #[test]
    fn a_ramp_wraps_and_skips_padding() {
        let data = Data {
            layout: layout(&["uchar3"]),
            len: 2,
            values: Values::Ramp {
                start: 254,
                step: 1,
            },
        };
        assert_eq!(data.to_bytes(), [254, 255, 0, 0, 1, 2, 3, 0]);
    }

    #[test]
    fn values_are_shown_in_their_own_type() {
        assert_eq!(Element::Char.show(0xff), "-1");
        assert_eq!(Element::Ulong.show(u64::MAX), "18446744073709551615");
        assert_eq!(
            Element::Float.show(Element::Float.bits_of_float(0.1)),
            "0.1"
        );
    }
}
