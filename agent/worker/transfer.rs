//! Writes, fills, copies and reads memory objects. Each transfer has ended when its method returns.

use std::ptr::{self, null, null_mut};

use opencl_sys::*;

use super::{
    api::{ClError, Queue},
    channel::Channel,
    image_blocks::ImageBlock,
    memory::{ImageSize, MemoryObjects},
};
use crate::{agent::protocol::stop::Stop, model::plan::Data};

/// This pitch asks for rows and slices without gaps between them.
const PACKED_PITCH: usize = 0;

/// A byte in a memory object.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub name: &'a str,
    pub offset: usize,
}

impl<'a> Location<'a> {
    pub fn new(name: &'a str, offset: usize) -> Self {
        Self { name, offset }
    }
}

/// How the host gets at the contents of a buffer.
#[derive(Clone, Copy)]
pub enum HostAccess {
    /// The host calls `clEnqueueReadBuffer` or `clEnqueueWriteBuffer`.
    ReadWrite,
    /// The host calls `clEnqueueMapBuffer`, and copies the bytes itself.
    Map,
}

pub struct Transfers<'a> {
    pub channel: &'a Channel,
    pub queue: &'a Queue,
    pub memory: &'a MemoryObjects,
}

impl Transfers<'_> {
    pub fn write(&self, target: Location, data: &Data, access: HostAccess) -> Result<(), Stop> {
        let bytes = self.channel.own_work(|| data.to_bytes());
        match access {
            HostAccess::ReadWrite => self.write_buffer(target, &bytes)?,
            HostAccess::Map => self.write_mapped(target, &bytes)?,
        }
        Ok(())
    }

    /// Writes a part of a buffer, or whole rows of an image.
    pub fn write_piece(&self, target: Location, bytes: &[u8]) -> Result<(), ClError> {
        match self.memory.image_size(target.name) {
            Some(image) => self.write_rows(target, bytes, image),
            None => self.write_buffer(target, bytes),
        }
    }

    pub fn fill(&self, target: Location, size: usize, pattern: &Data) -> Result<(), Stop> {
        let pattern_bytes = pattern.to_bytes();
        call!(clEnqueueFillBuffer(
            self.queue.handle(),
            self.memory.handle(target.name),
            pattern_bytes.as_ptr().cast(),
            pattern_bytes.len(),
            target.offset,
            size,
            0,
            null(),
            null_mut()
        ))?;
        Ok(self.queue.finish()?)
    }

    pub fn copy(&self, source: Location, target: Location, size: usize) -> Result<(), Stop> {
        call!(clEnqueueCopyBuffer(
            self.queue.handle(),
            self.memory.handle(source.name),
            self.memory.handle(target.name),
            source.offset,
            target.offset,
            size,
            0,
            null(),
            null_mut()
        ))?;
        Ok(self.queue.finish()?)
    }

    /// Reads `size` bytes of a buffer. An image is read whole, however little of it is asked for,
    /// and a large one in whole rows.
    pub fn read(&self, source: Location, size: usize, access: HostAccess) -> Result<Vec<u8>, Stop> {
        if let Some(image_size) = self.memory.image_size(source.name) {
            return Ok(self.read_image(source, size, image_size)?);
        }

        let mut bytes = self.channel.own_work(|| vec![0_u8; size]);
        match access {
            HostAccess::ReadWrite => self.read_buffer(source, &mut bytes)?,
            HostAccess::Map => self.read_mapped(source, &mut bytes)?,
        }
        Ok(bytes)
    }

    fn write_buffer(&self, target: Location, bytes: &[u8]) -> Result<(), ClError> {
        call!(clEnqueueWriteBuffer(
            self.queue.handle(),
            self.memory.handle(target.name),
            CL_BLOCKING,
            target.offset,
            bytes.len(),
            bytes.as_ptr().cast(),
            0,
            null(),
            null_mut()
        ))?;
        self.queue.finish()
    }

    fn read_buffer(&self, source: Location, bytes: &mut [u8]) -> Result<(), ClError> {
        let size = bytes.len();
        call!(clEnqueueReadBuffer(
            self.queue.handle(),
            self.memory.handle(source.name),
            CL_BLOCKING,
            source.offset,
            size,
            bytes.as_mut_ptr().cast(),
            0,
            null(),
            null_mut()
        ))
    }

    fn read_image(
        &self,
        source: Location,
        size: usize,
        image: ImageSize,
    ) -> Result<Vec<u8>, ClError> {
        let blocks = if image.is_large {
            ImageBlock::covering(image, source.offset, size)
        } else {
            vec![ImageBlock::whole(image)]
        };
        let total_size = blocks.iter().map(|block| block.bytes.len()).sum();
        let mut bytes = self.channel.own_work(|| vec![0_u8; total_size]);

        for block in blocks {
            call!(clEnqueueReadImage(
                self.queue.handle(),
                self.memory.handle(source.name),
                CL_BLOCKING,
                block.origin.as_ptr(),
                block.region.as_ptr(),
                PACKED_PITCH,
                PACKED_PITCH,
                bytes[block.bytes.clone()].as_mut_ptr().cast(),
                0,
                null(),
                null_mut()
            ))?;
        }
        Ok(bytes)
    }

    fn write_rows(&self, target: Location, bytes: &[u8], image: ImageSize) -> Result<(), ClError> {
        for block in ImageBlock::covering(image, target.offset, bytes.len()) {
            call!(clEnqueueWriteImage(
                self.queue.handle(),
                self.memory.handle(target.name),
                CL_BLOCKING,
                block.origin.as_ptr(),
                block.region.as_ptr(),
                PACKED_PITCH,
                PACKED_PITCH,
                bytes[block.bytes.clone()].as_ptr().cast_mut().cast(),
                0,
                null(),
                null_mut()
            ))?;
        }
        self.queue.finish()
    }

    fn write_mapped(&self, target: Location, bytes: &[u8]) -> Result<(), ClError> {
        let mapping = self.map(target, bytes.len(), CL_MAP_WRITE)?;
        // SAFETY: The mapping is writable, and is as long as `bytes`.
        unsafe { ptr::copy(bytes.as_ptr(), mapping, bytes.len()) };
        self.unmap(target.name, mapping)
    }

    fn read_mapped(&self, source: Location, bytes: &mut [u8]) -> Result<(), ClError> {
        let mapping = self.map(source, bytes.len(), CL_MAP_READ)?;
        // SAFETY: The mapping is readable, and is as long as `bytes`.
        unsafe { ptr::copy(mapping, bytes.as_mut_ptr(), bytes.len()) };
        self.unmap(source.name, mapping)
    }

    fn map(&self, start: Location, size: usize, flags: cl_map_flags) -> Result<*mut u8, ClError> {
        let mapping = create!(clEnqueueMapBuffer(
            self.queue.handle(),
            self.memory.handle(start.name),
            CL_BLOCKING,
            flags,
            start.offset,
            size,
            0,
            null(),
            null_mut()
        ))?;
        Ok(mapping.cast())
    }

    fn unmap(&self, name: &str, mapping: *mut u8) -> Result<(), ClError> {
        call!(clEnqueueUnmapMemObject(
            self.queue.handle(),
            self.memory.handle(name),
            mapping.cast(),
            0,
            null(),
            null_mut()
        ))?;
        self.queue.finish()
    }
}
