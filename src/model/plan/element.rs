//! The scalar types of OpenCL C, and the conversions between their values and their bits.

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
    /// Returns the size of one value in bytes.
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

    /// Returns whether this is a signed integer type. It is false for a float type.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// Returns how many of a `u64`'s high bits a value leaves unused.
    fn unused_bits(self) -> usize {
        64 - 8 * self.size()
    }

    /// Returns the bits of the little-endian value with which the bytes start.
    pub fn bits_at_start_of(self, bytes: &[u8]) -> u64 {
        let mut widened = [0; size_of::<u64>()];
        widened[..self.size()].copy_from_slice(&bytes[..self.size()]);
        u64::from_le_bytes(widened)
    }

    /// Converts a whole number to this type's bits. An integer type wraps it, and a float type
    /// rounds it.
    pub fn bits_of_integer(self, value: i128) -> u64 {
        if self.is_float() {
            return self.bits_of_float(value as f64);
        }
        let mask = u64::MAX >> self.unused_bits();
        value as u64 & mask
    }

    /// Returns the bits of the nearest value of this type, which must be a float type.
    pub fn bits_of_float(self, value: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// Returns the value that the bits have in this type, which must be an integer type.
    pub fn integer_of_bits(self, bits: u64) -> i128 {
        if !self.is_signed() {
            return bits.into();
        }
        // Shifting the sign bit to the top and back again extends it over the unused bits.
        let at_top = (bits << self.unused_bits()).cast_signed();
        (at_top >> self.unused_bits()).into()
    }

    /// Returns the value that the bits have in this type, which must be a float type.
    pub fn float_of_bits(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// Returns the shortest text that names the value.
    pub fn format_value(self, bits: u64) -> String {
        match self {
            Self::Half | Self::Float => format!("{:?}", self.float_of_bits(bits) as f32),
            Self::Double => format!("{:?}", self.float_of_bits(bits)),
            _ => self.integer_of_bits(bits).to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_shown_in_their_own_type() {
        assert_eq!(Element::Char.format_value(0xff), "-1");
        assert_eq!(
            Element::Ulong.format_value(u64::MAX),
            "18446744073709551615"
        );
        assert_eq!(
            Element::Float.format_value(Element::Float.bits_of_float(0.1)),
            "0.1"
        );
    }
}
