//! The shapes and formats of images, and the samplers that read them.

use serde::{Deserialize, Serialize};
use strum::{Display, FromRepr};

use super::Element;

/// How many dimensions an image has, and whether it is an array of images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageKind {
    #[serde(rename = "1d")]
    Image1d,
    #[serde(rename = "1d-array")]
    Image1dArray,
    #[serde(rename = "2d")]
    Image2d,
    #[serde(rename = "2d-array")]
    Image2dArray,
    #[serde(rename = "3d")]
    Image3d,
}

/// Which channels a pixel has, and in which order.
///
/// Each variant has the value of OpenCL's constant, and is displayed as its name without `CL_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, FromRepr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "UPPERCASE")]
pub enum ChannelOrder {
    R = 0x10B0,
    A = 0x10B1,
    Rg = 0x10B2,
    Ra = 0x10B3,
    Rgba = 0x10B5,
    Bgra = 0x10B6,
    Argb = 0x10B7,
    Intensity = 0x10B8,
    Luminance = 0x10B9,
}

impl ChannelOrder {
    /// Returns how many channels a pixel has.
    pub fn channel_count(self) -> usize {
        match self {
            Self::R | Self::A | Self::Intensity | Self::Luminance => 1,
            Self::Rg | Self::Ra => 2,
            Self::Rgba | Self::Bgra | Self::Argb => 4,
        }
    }
}

/// How one channel of a pixel is encoded.
///
/// Each variant has the value of OpenCL's constant, and is displayed as its name without `CL_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, FromRepr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ChannelType {
    SnormInt8 = 0x10D0,
    SnormInt16 = 0x10D1,
    UnormInt8 = 0x10D2,
    UnormInt16 = 0x10D3,
    SignedInt8 = 0x10D7,
    SignedInt16 = 0x10D8,
    SignedInt32 = 0x10D9,
    UnsignedInt8 = 0x10DA,
    UnsignedInt16 = 0x10DB,
    UnsignedInt32 = 0x10DC,
    HalfFloat = 0x10DD,
    Float = 0x10DE,
}

impl ChannelType {
    /// Returns the scalar type that holds one channel in memory.
    pub fn element(self) -> Element {
        match self {
            Self::SnormInt8 | Self::SignedInt8 => Element::Char,
            Self::UnormInt8 | Self::UnsignedInt8 => Element::Uchar,
            Self::SnormInt16 | Self::SignedInt16 => Element::Short,
            Self::UnormInt16 | Self::UnsignedInt16 => Element::Ushort,
            Self::SignedInt32 => Element::Int,
            Self::UnsignedInt32 => Element::Uint,
            Self::HalfFloat => Element::Half,
            Self::Float => Element::Float,
        }
    }
}

/// The arguments of `clCreateSampler`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampler {
    /// Normalised coordinates run from 0 to 1 across the image, and others count pixels.
    pub normalized: bool,
    pub addressing: Addressing,
    pub filter: Filter,
}

/// What a sampler reads at coordinates outside the image.
///
/// Each variant has the value of OpenCL's constant, and is displayed as its name
/// without `CL_ADDRESS_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, FromRepr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Addressing {
    None = 0x1130,
    ClampToEdge = 0x1131,
    Clamp = 0x1132,
    Repeat = 0x1133,
    MirroredRepeat = 0x1134,
}

/// What a sampler reads at coordinates between pixels.
///
/// Each variant has the value of OpenCL's constant, and is displayed as its name
/// without `CL_FILTER_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, FromRepr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Filter {
    Nearest = 0x1140,
    Linear = 0x1141,
}
