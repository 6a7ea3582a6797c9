//! Turns the memory objects of a launch into those of a Plan. What shares bytes still does so.

use std::ops::Range;

use itertools::Itertools;

use super::{
    contents::{Contents, FloatUse},
    declarations::Declaration,
    images::ImageFormat,
    omission::Capturable,
};
use crate::{
    agent::interposer::shared::messages::{ImageShape, MemoryObject},
    model::{
        limits,
        plan::{Access, ExpectedValues, HostMemory, Image, Layout, Memory, RawBytes, Tolerance},
    },
};

const CL_MEM_WRITE_ONLY: u64 = 1 << 1;
const CL_MEM_READ_ONLY: u64 = 1 << 2;
const CL_MEM_USE_HOST_PTR: u64 = 1 << 3;
const CL_MEM_ALLOC_HOST_PTR: u64 = 1 << 4;

/// One memory object, as a launch uses it.
pub struct UsedObject<'a> {
    /// This is its index among the launch's objects.
    pub index: usize,
    pub object: &'a MemoryObject,
    pub contents: Contents,
    /// It is given to the parameters with these indexes and declarations.
    pub argument_indexes: Vec<usize>,
    pub declarations: Vec<Declaration>,
}

impl UsedObject<'_> {
    fn access(&self) -> Access {
        if self.object.flags & CL_MEM_READ_ONLY != 0 {
            Access::ReadOnly
        } else if self.object.flags & CL_MEM_WRITE_ONLY != 0 {
            Access::WriteOnly
        } else {
            Access::ReadWrite
        }
    }

    fn host_memory(&self) -> HostMemory {
        if self.object.flags & CL_MEM_USE_HOST_PTR != 0 {
            HostMemory::Use
        } else if self.object.flags & CL_MEM_ALLOC_HOST_PTR != 0 {
            HostMemory::Alloc
        } else {
            HostMemory::Copy
        }
    }

    /// A kernel can cast `const` away, so a change counts whatever it declares.
    pub fn may_be_written(&self) -> bool {
        let is_read_only = self.access() == Access::ReadOnly
            || self
                .declarations
                .iter()
                .all(|declared| declared.is_read_only);
        !is_read_only || self.contents.before != self.contents.after
    }

    fn bytes_in_allocation(&self) -> Range<usize> {
        let start = self.object.offset_in_parent.unwrap_or(0);
        start..start + self.object.size
    }
}

/// Objects that become one buffer or image of the Plan, or sub-buffers of one.
pub struct Group<'a> {
    pub members: Vec<UsedObject<'a>>,
    /// The Plan's memory stands for these bytes of the application's.
    span: Range<usize>,
}

/// The Plan's memory for one group.
pub struct GroupMemory {
    pub memory: Memory,
    /// This is `None` if the kernel cannot write the memory.
    pub expected: Option<ExpectedValues>,
}

pub fn group(objects: Vec<UsedObject>) -> Capturable<Vec<Group>> {
    let mut groups = Vec::new();
    let by_allocation = objects
        .into_iter()
        .into_group_map_by(|used| used.object.allocation);
    for members in by_allocation.into_values() {
        groups.extend(groups_of_allocation(members)?);
    }
    groups.sort_by_key(|group| group.members.iter().map(|used| used.index).min());
    Ok(groups)
}

/// Sub-buffers keep their offsets, unless their parent would be too large for a case. Then only
/// those that overlap stay together.
fn groups_of_allocation(mut members: Vec<UsedObject>) -> Capturable<Vec<Group>> {
    let has_image = members.iter().any(|used| used.object.image.is_some());
    if has_image && members.len() > 1 {
        return Err("an image shares its memory with another argument".to_owned());
    }
    let ends = members.iter().map(|used| used.bytes_in_allocation().end);
    let end = ends.max().unwrap_or(0);
    if end <= limits::CASE_FILE {
        let span = 0..end;
        return Ok(vec![Group { members, span }]);
    }

    members.sort_by_key(|used| used.bytes_in_allocation().start);
    let mut groups: Vec<Group> = Vec::new();
    for used in members {
        let span = used.bytes_in_allocation();
        match groups.last_mut() {
            Some(group) if span.start < group.span.end => {
                group.span.end = group.span.end.max(span.end);
                group.members.push(used);
            }
            _ => groups.push(Group {
                members: vec![used],
                span,
            }),
        }
    }
    Ok(groups)
}

impl Group<'_> {
    /// Returns where a member lies in the Plan's memory.
    pub fn bytes_of(&self, member: &UsedObject) -> Range<usize> {
        let Range { start, end } = member.bytes_in_allocation();
        start - self.span.start..end - self.span.start
    }

    pub fn needs_sub_buffer(&self, member: &UsedObject) -> bool {
        let stands_alone = self.members.len() == 1 && self.span == member.bytes_in_allocation();
        member.object.offset_in_parent.is_some() && !stands_alone
    }

    pub fn to_memory(&self, floats: FloatUse) -> Capturable<GroupMemory> {
        let first = &self.members[0];
        match &first.object.image {
            Some(shape) => image_memory(first, shape, floats),
            None => Ok(self.buffer_memory(floats)),
        }
    }

    fn buffer_memory(&self, floats: FloatUse) -> GroupMemory {
        let contents = Contents {
            before: self.join(|contents| &contents.before),
            after: self.join(|contents| &contents.after),
        };
        let declarations = self.members.iter().flat_map(|used| &used.declarations);
        let declared_type = declarations
            .map(|declared| declared.value_type)
            .all_equal_value();
        let layout = contents.layout(declared_type.ok().flatten(), self.granule(), floats);

        let accesses = self.members.iter().map(UsedObject::access);
        let is_written = self.members.iter().any(UsedObject::may_be_written);
        GroupMemory {
            memory: Memory::Buffer {
                data: contents.initial_data(&layout),
                access: { accesses }.all_equal_value().unwrap_or_default(),
                host: self.members[0].host_memory(),
            },
            expected: is_written.then(|| contents.expected_values(&layout, floats)),
        }
    }

    /// Returns the largest power of two that divides all offsets and sizes, which a case counts in items.
    fn granule(&self) -> usize {
        let mut all_bits = 0;
        for member in &self.members {
            let bytes = self.bytes_of(member);
            all_bits |= bytes.start | bytes.end;
        }
        1 << all_bits.trailing_zeros()
    }

    /// The kernel cannot reach the bytes between sub-buffers, so they are zeros.
    fn join(&self, bytes_of: impl Fn(&Contents) -> &RawBytes) -> RawBytes {
        let mut whole = vec![0; self.span.len()];
        for member in &self.members {
            whole[self.bytes_of(member)].copy_from_slice(bytes_of(&member.contents));
        }
        whole.into()
    }
}

fn image_memory(
    used: &UsedObject,
    shape: &ImageShape,
    floats: FloatUse,
) -> Capturable<GroupMemory> {
    let format = ImageFormat::of(shape)?;
    if used.argument_indexes.len() > 1 && used.may_be_written() {
        return Err("one image is given to several arguments, and may be written".to_owned());
    }

    let layout = Layout::scalar(format.channel_type.element());
    let expected = used.may_be_written().then(|| {
        let mut expected = used.contents.expected_values(&layout, floats);
        if format.is_normalized() {
            expected.tolerance = Tolerance::Absolute(1.0);
        }
        expected
    });
    let memory = Memory::Image(Image {
        kind: format.kind,
        size: [shape.region[0], shape.region[1], shape.region[2]],
        channel_order: format.channel_order,
        channel_type: format.channel_type,
        access: used.access(),
        data: used.contents.initial_data(&layout),
    });
    Ok(GroupMemory { memory, expected })
}
