//! Turns data into bytes: whole, or in pieces if it is too large for the host to hold.

use std::ops::Range;

use super::{Data, Values};
use crate::model::limits;

impl Data {
    /// Returns whether the data is written and compared in pieces. It is then a series.
    pub fn is_large(&self) -> bool {
        self.size() > limits::BUFFER
    }

    /// Returns how many items each piece but the last has. An image gives the size of its rows in
    /// bytes, since a piece of it is whole rows.
    pub fn piece_len(&self, row_size: Option<usize>) -> usize {
        let unit_size = row_size.unwrap_or(self.layout.size());
        let units = (limits::PIECE / unit_size).max(1);
        units * unit_size / self.layout.size()
    }

    /// Returns the items of each piece.
    pub fn pieces(&self, row_size: Option<usize>) -> impl Iterator<Item = Range<usize>> {
        let piece_len = self.piece_len(row_size);
        let starts = (0..self.len).step_by(piece_len);
        starts.map(move |start| start..self.len.min(start.saturating_add(piece_len)))
    }

    /// Returns the bytes as a little-endian device holds them. Padding is zeros, unless a data file
    /// has given it.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.values {
            Values::Raw(bytes) => bytes.to_vec(),
            _ => self.bytes_of(0..self.len),
        }
    }

    /// Returns the bytes of these items, with zeros as padding.
    pub fn bytes_of(&self, items: Range<usize>) -> Vec<u8> {
        let item_size = self.layout.size();
        let size = items.len() * item_size;

        // A cycle of n scalars starts again after n items, whatever their type.
        let period = match &self.values {
            Values::Cycle(cycle) if cycle.is_empty() => return vec![0; size],
            Values::Cycle(cycle) => cycle.len().min(items.len()),
            Values::Ramp { .. } | Values::Raw(_) => items.len(),
        };

        let mut bytes = vec![0; period * item_size];
        for scalar in self.scalars_of(items.start..items.start + period) {
            let start = scalar.offset - items.start * item_size;
            let scalar_size = scalar.element.size();
            bytes[start..start + scalar_size]
                .copy_from_slice(&scalar.bits.to_le_bytes()[..scalar_size]);
        }

        bytes.reserve_exact(size - bytes.len());
        while bytes.len() < size {
            let missing = size - bytes.len();
            bytes.extend_from_within(..missing.min(bytes.len()));
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::Layout;

    #[test]
    fn a_ramp_wraps_and_skips_padding() {
        let data = Data {
            layout: Layout(vec!["uchar3".parse().unwrap()]),
            len: 2,
            values: Values::Ramp {
                start: 254,
                step: 1,
            },
        };
        assert_eq!(data.to_bytes(), [254, 255, 0, 0, 1, 2, 3, 0]);
    }

    #[test]
    fn a_cycle_goes_on_from_where_the_piece_before_has_ended() {
        let data = Data {
            layout: Layout(vec!["uchar2".parse().unwrap()]),
            len: 100,
            values: Values::Cycle(vec![1, 2, 3]),
        };
        assert_eq!(data.bytes_of(1..6), [3, 1, 2, 3, 1, 2, 3, 1, 2, 3]);
    }
}
