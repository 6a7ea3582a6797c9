//! What the host does once the program is built. Offsets and sizes are in bytes.

use serde::{Deserialize, Serialize};
use strum::Display;

use super::{Data, Expected, ExpectedStdout};
use crate::model::is_default;

/// Each step has finished before the next begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Makes a memory object, and releases an earlier one of that name. Names are C identifiers;
    /// those that last for one launch are `arg0`, `arg1` and so on.
    Create {
        name: String,
        memory: Memory,
    },
    Write {
        name: String,
        offset: usize,
        data: Data,
        /// Through `clEnqueueMapBuffer`.
        map: bool,
    },
    Fill {
        name: String,
        offset: usize,
        size: usize,
        pattern: Data,
    },
    Copy {
        from: String,
        from_offset: usize,
        to: String,
        to_offset: usize,
        size: usize,
    },
    Launch(Launch),
    /// Reads a part of a buffer, or a whole image, and compares it.
    Check {
        name: String,
        /// For messages: `argument 1 of twice`.
        subject: String,
        offset: usize,
        expected: Expected,
        map: bool,
    },
}

impl Step {
    /// The values that it gives the device, or expects of it.
    pub fn data(&self) -> Vec<&Data> {
        match self {
            Self::Create {
                memory: Memory::Buffer { data, .. },
                ..
            }
            | Self::Create {
                memory: Memory::Image(Image { data, .. }),
                ..
            }
            | Self::Write { data, .. }
            | Self::Fill { pattern: data, .. } => vec![data],
            Self::Check { expected, .. } => vec![&expected.data],
            Self::Launch(launch) => {
                let values = launch.args.iter().filter_map(|arg| match arg {
                    Arg::Value(data) => Some(data),
                    _ => None,
                });
                values.collect()
            }
            Self::Create {
                memory: Memory::SubBuffer { .. },
                ..
            }
            | Self::Copy { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Memory {
    Buffer {
        data: Data,
        #[serde(default, skip_serializing_if = "is_default")]
        access: Access,
        #[serde(default, skip_serializing_if = "is_default")]
        host: HostMemory,
    },
    SubBuffer {
        parent: String,
        offset: usize,
        size: usize,
    },
    Image(Image),
}

impl Memory {
    /// The bytes that it takes. A sub-buffer takes none of its own.
    pub fn own_size(&self) -> usize {
        match self {
            Self::Buffer { data, .. } | Self::Image(Image { data, .. }) => data.size(),
            Self::SubBuffer { .. } => 0,
        }
    }
}

/// What kernels may do with a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    #[default]
    ReadWrite,
    ReadOnly,
    WriteOnly,
}

/// How a buffer gets its first contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HostMemory {
    /// `CL_MEM_COPY_HOST_PTR`
    #[default]
    Copy,
    /// `CL_MEM_USE_HOST_PTR`, with page-aligned memory.
    Use,
    /// `CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR`
    Alloc,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub kind: ImageKind,
    /// The region of the whole image, as `clEnqueueReadImage` takes it: an array's length follows
    /// its last dimension, and what is unused is 1.
    pub size: [usize; 3],
    pub order: ChannelOrder,
    pub channel: ChannelType,
    pub access: Access,
    /// Every pixel, with no padding.
    pub data: Data,
}

impl Image {
    /// Width, height, depth and array size, as `cl_image_desc` takes them.
    pub fn dimensions(&self) -> [usize; 4] {
        let [x, y, z] = self.size;
        match self.kind {
            ImageKind::Line => [x, 0, 0, 0],
            ImageKind::LineArray => [x, 0, 0, y],
            ImageKind::Plane => [x, y, 0, 0],
            ImageKind::PlaneArray => [x, y, 0, z],
            ImageKind::Volume => [x, y, z, 0],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageKind {
    #[serde(rename = "1d")]
    Line,
    #[serde(rename = "1d-array")]
    LineArray,
    #[serde(rename = "2d")]
    Plane,
    #[serde(rename = "2d-array")]
    PlaneArray,
    #[serde(rename = "3d")]
    Volume,
}

/// Shown as OpenCL's name without `CL_`, and numbered as OpenCL numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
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
    pub fn channels(self) -> usize {
        match self {
            Self::R | Self::A | Self::Intensity | Self::Luminance => 1,
            Self::Rg | Self::Ra => 2,
            Self::Rgba | Self::Bgra | Self::Argb => 4,
        }
    }
}

/// Shown as OpenCL's name without `CL_`, and numbered as OpenCL numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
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
    /// How one channel lies in memory.
    pub fn element(self) -> super::Element {
        use super::Element;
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    pub kernel: String,
    pub global: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub local: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    pub args: Vec<Arg>,
    /// How many more times the kernel is enqueued after the first, before the queue is finished.
    #[serde(skip_serializing_if = "is_default")]
    pub repeats: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub stdout: Option<ExpectedStdout>,
}

impl Launch {
    /// How many work-items a group must be able to have.
    pub fn group_size(&self) -> usize {
        self.local
            .iter()
            .flatten()
            .fold(1, |all, size| all.saturating_mul(*size))
    }

    /// Whether the last work-group of some dimension is smaller than the others.
    pub fn has_uneven_groups(&self) -> bool {
        let mut sizes = self.global.iter().zip(self.local.iter().flatten());
        sizes.any(|(global, local)| !global.is_multiple_of(*local))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arg {
    /// Three scalars are a 3-vector, and get a fourth as padding, if the kernel refuses them as a struct.
    Value(Data),
    Local(usize),
    Memory(String),
    /// A null value of the size of a memory handle.
    Null,
    Sampler(Sampler),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampler {
    pub normalized: bool,
    pub addressing: Addressing,
    pub filter: Filter,
}

/// Shown as OpenCL's name without `CL_ADDRESS_`, and numbered as OpenCL numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Addressing {
    None = 0x1130,
    ClampToEdge = 0x1131,
    Clamp = 0x1132,
    Repeat = 0x1133,
    MirroredRepeat = 0x1134,
}

/// Shown as OpenCL's name without `CL_FILTER_`, and numbered as OpenCL numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Filter {
    Nearest = 0x1140,
    Linear = 0x1141,
}
