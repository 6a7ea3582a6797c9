//! Turns offsets and lengths that count items, as the case header does, into bytes.

use crate::model::plan::{Data, Layout};

/// The type and the number of the items in a buffer or an image.
pub struct MemoryShape {
    pub layout: Layout,
    pub len: usize,
}

pub struct ByteRange {
    pub offset: usize,
    pub size: usize,
}

impl MemoryShape {
    pub fn of(contents: &Data) -> Self {
        Self {
            layout: contents.layout.clone(),
            len: contents.len,
        }
    }

    /// Returns the bytes of `len` items from the item `offset`, which must lie inside the memory.
    pub fn byte_range(&self, offset: usize, len: usize) -> Result<ByteRange, String> {
        if len == 0 {
            return Err("`len` must be at least 1".to_owned());
        }
        let fits = offset.checked_add(len).is_some_and(|end| end <= self.len);
        if !fits {
            return Err(format!(
                "{len} items from item {offset} do not fit in a buffer of {}; \
                 make it longer, or use fewer items or a lower offset",
                self.len
            ));
        }

        let item_size = self.layout.size();
        Ok(ByteRange {
            offset: offset * item_size,
            size: len * item_size,
        })
    }

    /// Returns how many items there are from `offset` to the end.
    ///
    /// It is at least one, so that [`Self::byte_range`] blames an offset that lies past the end.
    pub fn len_from(&self, offset: usize) -> usize {
        self.len.saturating_sub(offset).max(1)
    }
}
