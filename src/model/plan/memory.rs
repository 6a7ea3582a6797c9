//! The buffers and images that a Plan creates.

use serde::{Deserialize, Serialize};

use super::{ChannelOrder, ChannelType, Data, ImageKind};
use crate::model::is_default;

/// An OpenCL memory object, with the contents that it starts with.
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
    /// A sub-buffer is a part of the buffer named `parent`. Its offset and size are in bytes.
    SubBuffer {
        parent: String,
        offset: usize,
        size: usize,
    },
    Image(Image),
}

impl Memory {
    /// Returns how many bytes the object allocates. A sub-buffer allocates none.
    pub fn allocated_size(&self) -> usize {
        match self.initial_data() {
            Some(data) => data.size(),
            None => 0,
        }
    }

    /// Returns whether the object is created empty, and then written in pieces.
    pub fn is_large(&self) -> bool {
        self.initial_data().is_some_and(Data::is_large)
    }

    pub fn initial_data(&self) -> Option<&Data> {
        match self {
            Self::Buffer { data, .. } => Some(data),
            Self::SubBuffer { .. } => None,
            Self::Image(image) => Some(&image.data),
        }
    }
}

/// What kernels may do with a buffer or an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    #[default]
    ReadWrite,
    ReadOnly,
    WriteOnly,
}

/// How a buffer gets its first contents from the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HostMemory {
    /// The buffer is created with `CL_MEM_COPY_HOST_PTR`.
    #[default]
    Copy,
    /// The buffer is created with `CL_MEM_USE_HOST_PTR`, on page-aligned memory.
    Use,
    /// The buffer is created with `CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR`.
    Alloc,
}

/// An image with its shape, its format and its pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub kind: ImageKind,
    /// The size is the region of the whole image, as `clEnqueueReadImage` takes it. An array's
    /// length follows the image's last dimension, and an unused entry is 1.
    pub size: [usize; 3],
    #[serde(rename = "order")]
    pub channel_order: ChannelOrder,
    #[serde(rename = "channel")]
    pub channel_type: ChannelType,
    pub access: Access,
    /// The data holds every pixel, with no padding.
    pub data: Data,
}

impl Image {
    /// Returns the size in bytes of one row of pixels. In a 1D array, each image is a row.
    pub fn row_size(&self) -> usize {
        let pixel_size = self.channel_order.channel_count() * self.channel_type.element().size();
        self.size[0] * pixel_size
    }

    /// Returns the width, the height, the depth and the array size, as `cl_image_desc` takes them.
    pub fn dimensions(&self) -> [usize; 4] {
        let [x, y, z] = self.size;
        match self.kind {
            ImageKind::Image1d => [x, 0, 0, 0],
            ImageKind::Image1dArray => [x, 0, 0, y],
            ImageKind::Image2d => [x, y, 0, 0],
            ImageKind::Image2dArray => [x, y, 0, z],
            ImageKind::Image3d => [x, y, z, 0],
        }
    }
}
