//! Writes and compares, piece by piece, a buffer or an image that is too large for the host to hold.

use super::{
    progress::Progress,
    transfer::{HostAccess, Location, Transfers},
};
use crate::{
    agent::protocol::stop::{CallPurpose, Stop},
    model::{
        Phase,
        plan::{Data, ExpectedValues, PiecewiseComparison},
    },
};

/// Gives a new object its first contents. A driver may allocate it only now, so an error counts as
/// one of its creation.
pub fn write_first_contents(transfers: &Transfers, name: &str, data: &Data) -> Result<(), Stop> {
    for items in data.pieces(row_size(transfers, name)) {
        let target = Location::new(name, items.start * data.layout.size());
        let bytes = transfers.channel.own_work(|| data.bytes_of(items));
        transfers
            .write_piece(target, &bytes)
            .map_err(|error| error.into_stop(CallPurpose::CreateMemory))?;
    }
    Ok(())
}

/// Reads memory back, and compares it with large expected values.
pub fn check(
    transfers: &Transfers,
    progress: &Progress,
    source: Location,
    subject: &str,
    expected: &ExpectedValues,
    access: HostAccess,
) -> Result<(), Stop> {
    let item_size = expected.data.layout.size();
    let mut comparison = PiecewiseComparison::new(expected, source.offset);
    for items in expected.data.pieces(row_size(transfers, source.name)) {
        progress.enter(Phase::Read);
        let start = Location::new(source.name, source.offset + items.start * item_size);
        let actual = transfers.read(start, items.len() * item_size, access)?;
        progress.note_driver_wrote();

        progress.enter(Phase::Check);
        transfers
            .channel
            .own_work(|| comparison.add(items, &actual));
    }

    match comparison.into_mismatch(subject) {
        Some(mismatch) => Err(Stop::WrongValues(mismatch)),
        None => Ok(()),
    }
}

fn row_size(transfers: &Transfers, name: &str) -> Option<usize> {
    Some(transfers.memory.image_size(name)?.row_bytes)
}
