//! The kinds of parameter that a kernel can declare.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Access, ImageKind, ValueType};

/// What a kernel takes in one position. It is displayed for messages, as in `a read-only 2D image`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parameter {
    GlobalPointer,
    ConstantPointer,
    LocalPointer,
    Image(ImageKind, Access),
    Sampler,
    /// The parameter is passed by value. Its type is known only if it is one of OpenCL C's own.
    Value(Option<ValueType>),
}

impl Parameter {
    /// Returns the parameter that has this type, if that is a sampler, an image, a scalar or a
    /// vector. `access` matters only for an image.
    pub fn from_builtin_type(type_name: &str, access: Access) -> Option<Self> {
        let image_kind = match type_name {
            "sampler_t" => return Some(Self::Sampler),
            "image1d_t" => ImageKind::Image1d,
            "image1d_array_t" => ImageKind::Image1dArray,
            "image2d_t" => ImageKind::Image2d,
            "image2d_array_t" => ImageKind::Image2dArray,
            "image3d_t" => ImageKind::Image3d,
            _ => {
                let value_type = type_name.parse().ok()?;
                return Some(Self::Value(Some(value_type)));
            }
        };
        Some(Self::Image(image_kind, access))
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GlobalPointer | Self::ConstantPointer => f.write_str("a buffer"),
            Self::LocalPointer => f.write_str("local memory"),
            Self::Sampler => f.write_str("a sampler"),
            Self::Value(None) => f.write_str("a value"),
            Self::Value(Some(value_type)) => write!(f, "a value of type {value_type}"),
            Self::Image(kind, access) => {
                let access = match access {
                    Access::ReadOnly => "read-only",
                    Access::WriteOnly => "write-only",
                    Access::ReadWrite => "read-write",
                };
                let kind = match kind {
                    ImageKind::Image1d => "1D image",
                    ImageKind::Image1dArray => "array of 1D images",
                    ImageKind::Image2d => "2D image",
                    ImageKind::Image2dArray => "array of 2D images",
                    ImageKind::Image3d => "3D image",
                };
                write!(f, "a {access} {kind}")
            }
        }
    }
}
