//! Describes buffers and images, and reads and writes them whole.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    call::{Answer, Call},
    tracker::{Capturable, Memory, Tracker},
};
use crate::{
    dispatch::{CL_SUCCESS, Functions, Word, slot, status_of},
    shared::{
        messages::{ImageShape, MemoryObject},
        wire::Blob,
    },
};

/// These are `CL_MEM_HOST_WRITE_ONLY`, `CL_MEM_HOST_READ_ONLY` and `CL_MEM_HOST_NO_ACCESS`.
const HOST_RESTRICTIONS: Word = 0b111 << 7;
const CL_TRUE: Word = 1;

const CL_MEM_TYPE: Word = 0x1100;
const CL_MEM_FLAGS: Word = 0x1101;
const CL_MEM_SIZE: Word = 0x1102;
const CL_MEM_ASSOCIATED_MEMOBJECT: Word = 0x1107;
const CL_MEM_OFFSET: Word = 0x1108;
const CL_IMAGE_FORMAT: Word = 0x1110;
const CL_IMAGE_ELEMENT_SIZE: Word = 0x1111;
const CL_IMAGE_WIDTH: Word = 0x1114;
const CL_IMAGE_HEIGHT: Word = 0x1115;
const CL_IMAGE_DEPTH: Word = 0x1116;
const CL_IMAGE_ARRAY_SIZE: Word = 0x1117;

const CL_MEM_OBJECT_BUFFER: u32 = 0x10F0;
const CL_MEM_OBJECT_IMAGE2D: u32 = 0x10F1;
const CL_MEM_OBJECT_IMAGE3D: u32 = 0x10F2;
const CL_MEM_OBJECT_IMAGE2D_ARRAY: u32 = 0x10F3;
const CL_MEM_OBJECT_IMAGE1D_ARRAY: u32 = 0x10F5;

/// Creates the object so that the host may read and write it.
pub fn create(tracker: &Tracker, mut call: Call) -> Answer {
    static OBJECT_COUNT: AtomicU64 = AtomicU64::new(0);

    match call.slot {
        slot::CREATE_PIPE => {}
        slot::CREATE_BUFFER_WITH_PROPERTIES | slot::CREATE_IMAGE_WITH_PROPERTIES => {
            call.arguments[2] &= !HOST_RESTRICTIONS;
        }
        _ => call.arguments[1] &= !HOST_RESTRICTIONS,
    }
    let answer = call.proceed();
    if answer.is_success() {
        let serial = OBJECT_COUNT.fetch_add(1, Relaxed);
        let object: Capturable<MemoryObject> = match call.slot {
            slot::CREATE_PIPE => Err("it uses a pipe".to_owned()),
            _ => describe(tracker, &call.driver.functions, answer.result, serial)
                .ok_or_else(|| "the driver does not describe its memory".to_owned()),
        };
        tracker.memory.add(answer.result, Memory { serial, object });
    }
    answer
}

fn describe(
    tracker: &Tracker,
    functions: &Functions,
    handle: Word,
    serial: u64,
) -> Option<MemoryObject> {
    // SAFETY: The driver has just made this object.
    let property =
        |name: Word| unsafe { functions.query::<Word>(slot::GET_MEM_OBJECT_INFO, &[handle, name]) };
    let object_type =
        unsafe { functions.query(slot::GET_MEM_OBJECT_INFO, &[handle, CL_MEM_TYPE]) }?;

    let parent = property(CL_MEM_ASSOCIATED_MEMOBJECT)
        .and_then(|parent| tracker.memory.get(parent)?.object.ok());
    let mut object = MemoryObject {
        flags: property(CL_MEM_FLAGS)? as u64,
        size: property(CL_MEM_SIZE)?,
        allocation: parent.as_ref().map_or(serial, |parent| parent.allocation),
        offset_in_parent: None,
        image: None,
    };
    if object_type != CL_MEM_OBJECT_BUFFER {
        describe_image(functions, handle, object_type, &mut object)?;
    } else if parent.is_some() {
        object.offset_in_parent = Some(property(CL_MEM_OFFSET)?);
    }
    Some(object)
}

fn describe_image(
    functions: &Functions,
    handle: Word,
    object_type: u32,
    object: &mut MemoryObject,
) -> Option<()> {
    // SAFETY: The driver has just made this image.
    let property =
        |name: Word| unsafe { functions.query::<usize>(slot::GET_IMAGE_INFO, &[handle, name]) };
    let [channel_order, channel_type] =
        unsafe { functions.query(slot::GET_IMAGE_INFO, &[handle, CL_IMAGE_FORMAT]) }?;

    let dimensions: &[Word] = match object_type {
        CL_MEM_OBJECT_IMAGE2D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT],
        CL_MEM_OBJECT_IMAGE3D => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => &[CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE],
        _ => &[CL_IMAGE_WIDTH],
    };
    let mut region = vec![1; 3];
    for (length, &name) in region.iter_mut().zip(dimensions) {
        *length = property(name)?;
    }

    object.size = region.iter().product::<usize>() * property(CL_IMAGE_ELEMENT_SIZE)?;
    object.image = Some(ImageShape {
        object_type,
        channel_order,
        channel_type,
        region,
    });
    Some(())
}

/// One object, with a queue through which the host can reach it.
pub struct Transfer<'a> {
    pub functions: &'a Functions,
    pub queue: Word,
    pub handle: Word,
    pub object: &'a MemoryObject,
}

impl Transfer<'_> {
    /// An error is the status of the read.
    pub fn read(&self) -> Result<Blob, i32> {
        let mut bytes = vec![0_u8; self.object.size];
        let slot = match self.object.image {
            Some(_) => slot::ENQUEUE_READ_IMAGE,
            None => slot::ENQUEUE_READ_BUFFER,
        };
        match self.enqueue(slot, bytes.as_mut_ptr() as Word, 0) {
            CL_SUCCESS => Ok(Blob(bytes)),
            error => Err(error),
        }
    }

    /// Returns a status. The write's event goes to `event_place`, unless that is zero.
    pub fn write(&self, Blob(bytes): &Blob, event_place: Word) -> i32 {
        assert_eq!(bytes.len(), self.object.size);
        let slot = match self.object.image {
            Some(_) => slot::ENQUEUE_WRITE_IMAGE,
            None => slot::ENQUEUE_WRITE_BUFFER,
        };
        self.enqueue(slot, bytes.as_ptr() as Word, event_place)
    }

    fn enqueue(&self, slot: usize, host_bytes: Word, event_place: Word) -> i32 {
        let origin = [0_usize; 3];
        let extent = match &self.object.image {
            Some(image) => vec![origin.as_ptr() as Word, image.region.as_ptr() as Word, 0, 0],
            None => vec![0, self.object.size],
        };
        let arguments = [
            &[self.queue, self.handle, CL_TRUE],
            extent.as_slice(),
            &[host_bytes, 0, 0, event_place],
        ];
        // SAFETY: The application holds the object, and the host's bytes have its size.
        status_of(unsafe { self.functions.call(slot, &arguments.concat()) })
    }
}
