//! The kinds of thing that a kernel can take.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Access, ImageKind, Member};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parameter {
    GlobalPointer,
    ConstantPointer,
    LocalPointer,
    Image(ImageKind, Access),
    Sampler,
    /// The type is given where it is one of OpenCL C's own.
    Value(Option<Member>),
}

impl Parameter {
    /// A parameter that is no pointer, by the name of its type. `access` matters to an image only.
    pub fn of_builtin_type(name: &str, access: Access) -> Option<Self> {
        let kind = match name {
            "sampler_t" => return Some(Self::Sampler),
            "image1d_t" => ImageKind::Line,
            "image1d_array_t" => ImageKind::LineArray,
            "image2d_t" => ImageKind::Plane,
            "image2d_array_t" => ImageKind::PlaneArray,
            "image3d_t" => ImageKind::Volume,
            _ => return name.parse().ok().map(|member| Self::Value(Some(member))),
        };
        Some(Self::Image(kind, access))
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GlobalPointer | Self::ConstantPointer => f.write_str("a buffer"),
            Self::LocalPointer => f.write_str("local memory"),
            Self::Sampler => f.write_str("a sampler"),
            Self::Value(None) => f.write_str("a value"),
            Self::Value(Some(member)) => write!(f, "a value of type {member}"),
            Self::Image(kind, access) => {
                let access = match access {
                    Access::ReadOnly => "read-only",
                    Access::WriteOnly => "write-only",
                    Access::ReadWrite => "read-write",
                };
                let kind = match kind {
                    ImageKind::Line => "1D image",
                    ImageKind::LineArray => "array of 1D images",
                    ImageKind::Plane => "2D image",
                    ImageKind::PlaneArray => "array of 2D images",
                    ImageKind::Volume => "3D image",
                };
                write!(f, "a {access} {kind}")
            }
        }
    }
}
