//! Finds the boxes of pixels that hold some bytes of an image.

use std::ops::Range;

use super::memory::ImageSize;

/// A box of pixels, as `clEnqueueReadImage` takes it.
pub struct ImageBlock {
    pub origin: [usize; 3],
    pub region: [usize; 3],
    /// The pixels are these of the bytes that the host reads or writes.
    pub bytes: Range<usize>,
}

impl ImageBlock {
    pub fn whole(image: ImageSize) -> Self {
        Self {
            origin: [0; 3],
            region: image.pixels,
            bytes: 0..image.bytes,
        }
    }

    /// Returns a box for each slice, with the rows that hold `size` bytes from `offset`. The offset
    /// must be the start of a row.
    pub fn covering(image: ImageSize, offset: usize, size: usize) -> Vec<Self> {
        let [width, height, _] = image.pixels;
        let end_row = (offset + size).div_ceil(image.row_bytes);

        let mut blocks = Vec::new();
        let mut row = offset / image.row_bytes;
        while row < end_row {
            let row_in_slice = row % height;
            let row_count = (height - row_in_slice).min(end_row - row);
            let start = row * image.row_bytes - offset;
            blocks.push(Self {
                origin: [0, row_in_slice, row / height],
                region: [width, row_count, 1],
                bytes: start..start + row_count * image.row_bytes,
            });
            row += row_count;
        }
        blocks
    }
}
