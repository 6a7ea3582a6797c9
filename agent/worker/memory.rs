//! Buffers and images, and the host's steps on them.

use std::{
    collections::HashMap,
    ffi::c_void,
    ptr::{self, null, null_mut},
};

use opencl_sys::*;

use super::{
    api::{ClError, Mem, listed},
    execute::Execution,
};
use crate::{
    agent::protocol::stop::{Stop, Task},
    model::plan::{Access, Data, HostMemory, Image, ImageKind, Memory},
};

const PAGE: usize = 4096;

#[derive(Default)]
pub struct Memories {
    named: HashMap<String, Object>,
    /// What `CL_MEM_USE_HOST_PTR` lent to the driver. It outlives the objects.
    lent: Vec<Vec<u8>>,
}

struct Object {
    mem: Mem,
    image: Option<Extent>,
}

/// The size of a whole image.
struct Extent {
    pixels: [usize; 3],
    bytes: usize,
}

impl Memories {
    pub fn handle(&self, name: &str) -> *mut c_void {
        self.named[name].mem.0
    }

    /// A page-aligned copy.
    fn lend(&mut self, bytes: &[u8]) -> *mut u8 {
        let mut room = vec![0; bytes.len().next_multiple_of(PAGE) + PAGE];
        let start = room.as_ptr().align_offset(PAGE);
        room[start..][..bytes.len()].copy_from_slice(bytes);
        self.lent.push_mut(room)[start..].as_mut_ptr()
    }
}

impl Execution<'_> {
    pub fn create(&mut self, name: &str, memory: &Memory) -> Result<(), Stop> {
        let (created, image) = match memory {
            Memory::Buffer { data, access, host } => (self.buffer(data, *access, *host), None),
            Memory::SubBuffer {
                parent,
                offset,
                size,
            } => {
                let region = cl_buffer_region {
                    origin: *offset,
                    size: *size,
                };
                let (parent, region) = (self.memories.handle(parent), (&raw const region).cast());
                (
                    create!(clCreateSubBuffer(
                        parent,
                        0,
                        CL_BUFFER_CREATE_TYPE_REGION,
                        region
                    )),
                    None,
                )
            }
            Memory::Image(image) => {
                self.require_format(image)?;
                (
                    self.image(image),
                    Some(Extent {
                        pixels: image.size,
                        bytes: image.data.size(),
                    }),
                )
            }
        };
        let mem = created
            .map(Mem)
            .map_err(|error| error.during(Task::CreateMemory))?;
        self.memories
            .named
            .insert(name.to_owned(), Object { mem, image });
        Ok(())
    }

    fn bytes_of(&self, data: &Data) -> Vec<u8> {
        self.channel.own_work(|| data.to_bytes())
    }

    fn buffer(&mut self, data: &Data, access: Access, host: HostMemory) -> Result<cl_mem, ClError> {
        let mut bytes = self.bytes_of(data);
        let (source, contents) = match host {
            HostMemory::Copy => (CL_MEM_COPY_HOST_PTR, bytes.as_mut_ptr()),
            HostMemory::Alloc => (
                CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                bytes.as_mut_ptr(),
            ),
            HostMemory::Use => (
                CL_MEM_USE_HOST_PTR,
                self.channel.own_work(|| self.memories.lend(&bytes)),
            ),
        };
        create!(clCreateBuffer(
            self.context(),
            flags(access) | source,
            bytes.len(),
            contents.cast()
        ))
    }

    fn require_format(&self, image: &Image) -> Result<(), Stop> {
        let blank = cl_image_format {
            image_channel_order: 0,
            image_channel_data_type: 0,
        };
        let (context, flags, kind) = (self.context(), flags(image.access), image_type(image.kind));
        let formats = listed(blank, |room, place, count| {
            call!(clGetSupportedImageFormats(
                context, flags, kind, room, place, count
            ))
        })?;
        let wanted = (image.order as u32, image.channel as u32);
        if formats
            .iter()
            .any(|it| (it.image_channel_order, it.image_channel_data_type) == wanted)
        {
            return Ok(());
        }
        Err(Stop::NoImageFormat {
            order: image.order,
            channel: image.channel,
        })
    }

    fn image(&self, image: &Image) -> Result<cl_mem, ClError> {
        let format = cl_image_format {
            image_channel_order: image.order as u32,
            image_channel_data_type: image.channel as u32,
        };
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
        let (flags, mut pixels) = (
            flags(image.access) | CL_MEM_COPY_HOST_PTR,
            self.bytes_of(&image.data),
        );
        let (format, description) = (&raw const format, &raw const description);
        create!(clCreateImage(
            self.context(),
            flags,
            format,
            description,
            pixels.as_mut_ptr().cast()
        ))
    }

    pub fn write(&self, name: &str, offset: usize, data: &Data, map: bool) -> Result<(), Stop> {
        let (mem, bytes) = (self.memories.handle(name), self.bytes_of(data));
        let (size, source) = (bytes.len(), bytes.as_ptr());
        if map {
            // SAFETY: the mapping has `size` bytes.
            let copy = |mapped| unsafe { ptr::copy(source, mapped, size) };
            return self.mapped(mem, CL_MAP_WRITE, offset, size, copy);
        }
        let (queue, source) = (self.queue(), source.cast());
        call!(clEnqueueWriteBuffer(
            queue,
            mem,
            CL_TRUE,
            offset,
            size,
            source,
            0,
            null(),
            null_mut()
        ))?;
        self.finish()
    }

    pub fn fill(&self, name: &str, offset: usize, size: usize, pattern: &Data) -> Result<(), Stop> {
        let (queue, mem, bytes) = (self.queue(), self.memories.handle(name), pattern.to_bytes());
        let (item, width) = (bytes.as_ptr().cast(), bytes.len());
        call!(clEnqueueFillBuffer(
            queue,
            mem,
            item,
            width,
            offset,
            size,
            0,
            null(),
            null_mut()
        ))?;
        self.finish()
    }

    pub fn copy(&self, from: (&str, usize), to: (&str, usize), size: usize) -> Result<(), Stop> {
        let [source, target] = [from.0, to.0].map(|name| self.memories.handle(name));
        let queue = self.queue();
        call!(clEnqueueCopyBuffer(
            queue,
            source,
            target,
            from.1,
            to.1,
            size,
            0,
            null(),
            null_mut()
        ))?;
        self.finish()
    }

    /// An image is read whole, however little of it is asked for.
    pub fn read(&self, name: &str, offset: usize, size: usize, map: bool) -> Result<Vec<u8>, Stop> {
        let Object {
            mem: Mem(mem),
            image,
        } = &self.memories.named[name];
        let room = image.as_ref().map_or(size, |extent| extent.bytes);
        let mut bytes = self.channel.own_work(|| vec![0_u8; room]);
        let (queue, mem, target) = (self.queue(), *mem, bytes.as_mut_ptr());
        match image {
            Some(extent) => call!(clEnqueueReadImage(
                queue,
                mem,
                CL_TRUE,
                [0; 3].as_ptr(),
                extent.pixels.as_ptr(),
                0,
                0,
                target.cast(),
                0,
                null(),
                null_mut()
            ))?,
            None if map => {
                // SAFETY: the mapping has `size` bytes.
                let copy = |mapped: *mut u8| unsafe { ptr::copy(mapped, target, size) };
                self.mapped(mem, CL_MAP_READ, offset, size, copy)?;
            }
            None => {
                let to = target.cast();
                call!(clEnqueueReadBuffer(
                    queue,
                    mem,
                    CL_TRUE,
                    offset,
                    size,
                    to,
                    0,
                    null(),
                    null_mut()
                ))?;
            }
        }
        Ok(bytes)
    }

    fn mapped(
        &self,
        mem: cl_mem,
        flags: cl_map_flags,
        offset: usize,
        size: usize,
        work: impl FnOnce(*mut u8),
    ) -> Result<(), Stop> {
        let queue = self.queue();
        let mapped = create!(clEnqueueMapBuffer(
            queue,
            mem,
            CL_TRUE,
            flags,
            offset,
            size,
            0,
            null(),
            null_mut()
        ))?;
        work(mapped.cast());
        call!(clEnqueueUnmapMemObject(
            queue,
            mem,
            mapped,
            0,
            null(),
            null_mut()
        ))?;
        self.finish()
    }

    pub fn finish(&self) -> Result<(), Stop> {
        Ok(call!(clFinish(self.queue()))?)
    }
}

fn flags(access: Access) -> cl_mem_flags {
    match access {
        Access::ReadWrite => CL_MEM_READ_WRITE,
        Access::ReadOnly => CL_MEM_READ_ONLY,
        Access::WriteOnly => CL_MEM_WRITE_ONLY,
    }
}

fn image_type(kind: ImageKind) -> cl_mem_object_type {
    match kind {
        ImageKind::Line => CL_MEM_OBJECT_IMAGE1D,
        ImageKind::LineArray => CL_MEM_OBJECT_IMAGE1D_ARRAY,
        ImageKind::Plane => CL_MEM_OBJECT_IMAGE2D,
        ImageKind::PlaneArray => CL_MEM_OBJECT_IMAGE2D_ARRAY,
        ImageKind::Volume => CL_MEM_OBJECT_IMAGE3D,
    }
}
