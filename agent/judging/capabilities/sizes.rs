//! Finds buffers, images, work-groups and argument lists that are too large for a device.

use std::{collections::HashMap, iter};

use super::support::{DeviceSupport, SkipReason, require};
use crate::{
    model::{
        DeviceLimit, Outcome, Plan,
        plan::{Arg, Image, ImageKind, Launch, Memory, Parameter, Step},
    },
    opencl_c::signatures::Signatures,
};

/// Checks the limits that no driver lets a case exceed.
pub fn check(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { memory, .. } => check_memory(memory, support)?,
            Step::Launch(launch) => check_launch(launch, support)?,
            _ => {}
        }
    }
    support.require_limit_if_stated(DeviceLimit::GlobalMemSize, plan.peak_memory() as u64)
}

/// Checks the limits on a kernel's arguments. A driver may refuse a launch that exceeds them, but
/// many do not, so these limits count only after an error.
pub fn check_failure(
    failure: &Outcome,
    plan: &Plan,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    if failure.error.is_none() {
        return Ok(());
    }

    let signatures = Signatures::of(&plan.build);
    let mut memory_sizes = HashMap::new();
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { name, memory } => {
                memory_sizes.insert(name.as_str(), memory.allocated_size());
            }
            Step::Launch(launch) => {
                check_argument_bytes(launch, support)?;
                check_constant_arguments(launch, &signatures, &memory_sizes, support)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_memory(memory: &Memory, support: &DeviceSupport) -> Result<(), SkipReason> {
    match memory {
        Memory::Buffer { data, .. } => {
            support.require_limit(DeviceLimit::MaxMemAllocSize, data.size() as u64)
        }
        Memory::Image(image) => check_image(image, support),
        Memory::SubBuffer { offset, .. } => check_sub_buffer_offset(*offset, support),
    }
}

fn check_sub_buffer_offset(offset: usize, support: &DeviceSupport) -> Result<(), SkipReason> {
    let alignment_bits = support
        .stack
        .limit(DeviceLimit::MemBaseAddrAlign)
        .unwrap_or(8);
    let alignment = alignment_bits / 8;
    require(
        (offset as u64).is_multiple_of(alignment.max(1)),
        format_args!("a sub-buffer at byte {offset}; the device aligns to {alignment}"),
    )
}

fn check_image(image: &Image, support: &DeviceSupport) -> Result<(), SkipReason> {
    let limits = &support.capabilities.image_limits;
    let [max_width, max_height] = limits.size_2d;
    let max_sides = match image.kind {
        ImageKind::Image1d | ImageKind::Image2d => [max_width, max_height, None],
        ImageKind::Image1dArray => [max_width, limits.array_length, None],
        ImageKind::Image2dArray => [max_width, max_height, limits.array_length],
        ImageKind::Image3d => limits.size_3d,
    };

    for (side, max_side) in iter::zip(image.size, max_sides) {
        if let Some(max_side) = max_side {
            require(
                side as u64 <= max_side,
                format_args!("an image side of {side}; the device has {max_side}"),
            )?;
        }
    }
    support.require_limit(DeviceLimit::MaxMemAllocSize, image.data.size() as u64)
}

fn check_launch(launch: &Launch, support: &DeviceSupport) -> Result<(), SkipReason> {
    check_work_groups(launch, support)?;
    if has_ids_past_32_bits(launch) {
        support.require_limit_if_stated(DeviceLimit::AddressBits, 64)?;
    }
    support.require_limit(DeviceLimit::LocalMemSize, local_argument_bytes(launch))
}

fn check_work_groups(launch: &Launch, support: &DeviceSupport) -> Result<(), SkipReason> {
    support.require_limit(DeviceLimit::MaxWorkGroupSize, launch.group_size() as u64)?;

    let sizes = launch.local.as_deref().unwrap_or_default();
    let max_sizes = &support.capabilities.max_work_item_sizes;
    let every_axis_fits = iter::zip(sizes, max_sizes).all(|(size, max_size)| size <= max_size);
    require(
        every_axis_fits,
        format_args!("larger work-groups than the device's {max_sizes:?}"),
    )?;

    if launch.has_uneven_groups() {
        let may_be_supported = support.capabilities.has_uneven_groups != Some(false);
        require(may_be_supported, "work-groups of uneven sizes")?;
    }
    Ok(())
}

fn has_ids_past_32_bits(launch: &Launch) -> bool {
    let offsets = launch.offset.as_deref().unwrap_or_default();
    launch.global.iter().enumerate().any(|(axis, size)| {
        let offset = offsets.get(axis).copied().unwrap_or(0);
        u32::try_from(size.saturating_add(offset)).is_err()
    })
}

fn local_argument_bytes(launch: &Launch) -> u64 {
    let mut total: u64 = 0;
    for arg in &launch.args {
        if let Arg::Local(size) = arg {
            total = total.saturating_add(*size as u64);
        }
    }
    total
}

fn check_argument_bytes(launch: &Launch, support: &DeviceSupport) -> Result<(), SkipReason> {
    let pointer_bytes = support.stack.limit(DeviceLimit::AddressBits).unwrap_or(64) / 8;
    let argument_bytes = launch.args.iter().map(|arg| match arg {
        Arg::Value(data) => data.size() as u64,
        _ => pointer_bytes,
    });
    support.require_limit_if_stated(DeviceLimit::MaxParameterSize, argument_bytes.sum())
}

/// Checks the size and the number of the buffers that the kernel takes as `constant` pointers.
fn check_constant_arguments(
    launch: &Launch,
    signatures: &Signatures,
    memory_sizes: &HashMap<&str, usize>,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    let Some(parameters) = signatures.0.get(&launch.kernel) else {
        return Ok(());
    };

    let mut constant_count = 0;
    for (arg, parameter) in iter::zip(&launch.args, parameters) {
        if let (Arg::Memory(name), Some(Parameter::ConstantPointer)) = (arg, parameter) {
            constant_count += 1;
            let size = memory_sizes.get(name.as_str()).copied().unwrap_or(0);
            support.require_limit_if_stated(DeviceLimit::MaxConstantBufferSize, size as u64)?;
        }
    }
    support.require_limit_if_stated(DeviceLimit::MaxConstantArgs, constant_count)
}
