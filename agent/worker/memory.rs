//! Creates the buffers and images of a pass, and holds them by name.

use std::{collections::HashMap, ptr::null_mut};

use opencl_sys::*;

use super::{
    api::{ClError, Mem, query_list},
    channel::Channel,
};
use crate::{
    agent::protocol::stop::{CallPurpose, Stop},
    model::plan::{Access, Data, HostMemory, Image, ImageKind, Memory},
};

const PAGE_BYTES: usize = 4096;

#[derive(Default)]
pub struct MemoryObjects {
    by_name: HashMap<String, MemoryObject>,
    /// The driver uses this memory for buffers with `CL_MEM_USE_HOST_PTR`. It is declared last, so
    /// that it outlives the buffers.
    host_allocations: Vec<Vec<u8>>,
}

struct MemoryObject {
    mem: Mem,
    /// This is `None` for a buffer.
    image_size: Option<ImageSize>,
}

/// The size of a whole image.
#[derive(Clone, Copy)]
pub struct ImageSize {
    pub pixels: [usize; 3],
    pub bytes: usize,
    pub row_bytes: usize,
    /// A large image is written and read by rows.
    pub is_large: bool,
}

impl MemoryObjects {
    pub fn handle(&self, name: &str) -> cl_mem {
        self.by_name[name].mem.handle()
    }

    /// Returns `None` if the object is a buffer.
    pub fn image_size(&self, name: &str) -> Option<ImageSize> {
        self.by_name[name].image_size
    }

    pub fn release(&mut self, name: &str) {
        self.by_name.remove(name);
    }

    /// Creates a memory object, and then releases an earlier one of the same name. A large object
    /// has no contents yet.
    pub fn create(
        &mut self,
        channel: &Channel,
        context: cl_context,
        name: &str,
        memory: &Memory,
    ) -> Result<(), Stop> {
        let mut image_size = None;
        let created = match memory {
            Memory::Buffer { data, access, host } => {
                self.create_buffer(channel, context, data, *access, *host)
            }
            Memory::SubBuffer {
                parent,
                offset,
                size,
            } => create_sub_buffer(self.handle(parent), *offset, *size),
            Memory::Image(image) => {
                check_image_format(context, image)?;
                image_size = Some(ImageSize {
                    pixels: image.size,
                    bytes: image.data.size(),
                    row_bytes: image.row_size(),
                    is_large: image.data.is_large(),
                });
                create_image(channel, context, image)
            }
        };

        let handle = created.map_err(|error| error.into_stop(CallPurpose::CreateMemory))?;
        let object = MemoryObject {
            mem: Mem::own(handle),
            image_size,
        };
        self.by_name.insert(name.to_owned(), object);
        Ok(())
    }

    fn create_buffer(
        &mut self,
        channel: &Channel,
        context: cl_context,
        data: &Data,
        access: Access,
        host_memory: HostMemory,
    ) -> Result<cl_mem, ClError> {
        if data.is_large() {
            let placement = host_memory_flags(host_memory) & CL_MEM_ALLOC_HOST_PTR;
            let flags = access_flags(access) | placement;
            return create!(clCreateBuffer(context, flags, data.size(), null_mut()));
        }

        let mut bytes = channel.own_work(|| data.to_bytes());
        let contents = match host_memory {
            HostMemory::Copy | HostMemory::Alloc => bytes.as_mut_ptr(),
            HostMemory::Use => channel.own_work(|| self.keep_page_aligned_copy(&bytes)),
        };
        let flags = access_flags(access) | host_memory_flags(host_memory);
        create!(clCreateBuffer(context, flags, bytes.len(), contents.cast()))
    }

    /// Returns the address of a copy that stays valid as long as the memory objects do.
    fn keep_page_aligned_copy(&mut self, bytes: &[u8]) -> *mut u8 {
        // The extra page leaves room to move the start up to a page boundary.
        let allocation_size = bytes.len().next_multiple_of(PAGE_BYTES) + PAGE_BYTES;
        let allocation = self.host_allocations.push_mut(vec![0; allocation_size]);

        let start = allocation.as_ptr().align_offset(PAGE_BYTES);
        let aligned = &mut allocation[start..];
        aligned[..bytes.len()].copy_from_slice(bytes);
        aligned.as_mut_ptr()
    }
}

fn create_sub_buffer(parent: cl_mem, offset: usize, size: usize) -> Result<cl_mem, ClError> {
    let inherited_flags = 0;
    let region = cl_buffer_region {
        origin: offset,
        size,
    };
    create!(clCreateSubBuffer(
        parent,
        inherited_flags,
        CL_BUFFER_CREATE_TYPE_REGION,
        (&raw const region).cast()
    ))
}

fn check_image_format(context: cl_context, image: &Image) -> Result<(), Stop> {
    let flags = access_flags(image.access);
    let image_type = image_type(image.kind);
    let blank_format = cl_image_format {
        image_channel_order: 0,
        image_channel_data_type: 0,
    };
    let supported_formats = query_list(blank_format, |capacity, formats, count| {
        call!(clGetSupportedImageFormats(
            context, flags, image_type, capacity, formats, count
        ))
    })?;

    let needed = image_format(image);
    let is_supported = supported_formats.iter().any(|format| {
        format.image_channel_order == needed.image_channel_order
            && format.image_channel_data_type == needed.image_channel_data_type
    });
    if !is_supported {
        return Err(Stop::NoImageFormat {
            order: image.channel_order,
            channel: image.channel_type,
        });
    }
    Ok(())
}

fn create_image(channel: &Channel, context: cl_context, image: &Image) -> Result<cl_mem, ClError> {
    let flags = access_flags(image.access);
    let format = image_format(image);
    let [width, height, depth, layers] = image.dimensions();
    let description = cl_image_desc {
        image_type: image_type(image.kind),
        image_width: width,
        image_height: height,
        image_depth: depth,
        image_array_size: layers,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: null_mut(),
    };
    if image.data.is_large() {
        return create!(clCreateImage(
            context,
            flags,
            &raw const format,
            &raw const description,
            null_mut()
        ));
    }

    let mut pixels = channel.own_work(|| image.data.to_bytes());
    create!(clCreateImage(
        context,
        flags | CL_MEM_COPY_HOST_PTR,
        &raw const format,
        &raw const description,
        pixels.as_mut_ptr().cast()
    ))
}

fn image_format(image: &Image) -> cl_image_format {
    cl_image_format {
        image_channel_order: image.channel_order as cl_channel_order,
        image_channel_data_type: image.channel_type as cl_channel_type,
    }
}

fn access_flags(access: Access) -> cl_mem_flags {
    match access {
        Access::ReadWrite => CL_MEM_READ_WRITE,
        Access::ReadOnly => CL_MEM_READ_ONLY,
        Access::WriteOnly => CL_MEM_WRITE_ONLY,
    }
}

fn host_memory_flags(host_memory: HostMemory) -> cl_mem_flags {
    match host_memory {
        HostMemory::Copy => CL_MEM_COPY_HOST_PTR,
        HostMemory::Alloc => CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        HostMemory::Use => CL_MEM_USE_HOST_PTR,
    }
}

fn image_type(kind: ImageKind) -> cl_mem_object_type {
    match kind {
        ImageKind::Image1d => CL_MEM_OBJECT_IMAGE1D,
        ImageKind::Image1dArray => CL_MEM_OBJECT_IMAGE1D_ARRAY,
        ImageKind::Image2d => CL_MEM_OBJECT_IMAGE2D,
        ImageKind::Image2dArray => CL_MEM_OBJECT_IMAGE2D_ARRAY,
        ImageKind::Image3d => CL_MEM_OBJECT_IMAGE3D,
    }
}
