//! Buffers, images and work-groups that are too large for a device.

use std::collections::HashMap;

use super::{Check, Offer, need};
use crate::{
    model::{
        Limit, Outcome, Plan,
        plan::{Arg, Image, ImageKind, Launch, Memory, Parameter, Step},
    },
    opencl_c::signatures::Signatures,
};

pub fn check(plan: &Plan, offer: &Offer) -> Check {
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { memory, .. } => check_memory(memory, offer)?,
            Step::Launch(launch) => check_launch(launch, offer)?,
            _ => {}
        }
    }
    within_stated_limit(offer, Limit::GlobalMemSize, plan.memory_at_once())
}

/// Past these limits a driver may refuse a launch, though many do not.
pub fn explain(failure: &Outcome, plan: &Plan, offer: &Offer) -> Check {
    if failure.error.is_none() {
        return Ok(());
    }
    let signatures = Signatures::of(&plan.build);
    let mut sizes = HashMap::new();
    for step in plan.setup.iter().chain(&plan.steps) {
        match step {
            Step::Create { name, memory } => drop(sizes.insert(name.as_str(), memory.own_size())),
            Step::Launch(launch) => check_arguments(launch, &signatures, &sizes, offer)?,
            _ => {}
        }
    }
    Ok(())
}

/// A limit that the device does not state stops nothing.
fn within_stated_limit(offer: &Offer, limit: Limit, needed: usize) -> Check {
    match offer.device.stack.limit(limit) {
        Some(_) => offer.limit(limit, needed as u64),
        None => Ok(()),
    }
}

fn check_memory(memory: &Memory, offer: &Offer) -> Check {
    match memory {
        Memory::Buffer { data, .. } => offer.limit(Limit::MaxMemAllocSize, data.size() as u64),
        Memory::Image(image) => check_image(image, offer),
        Memory::SubBuffer { offset, .. } => {
            let bytes = offer
                .device
                .stack
                .limit(Limit::MemBaseAddrAlign)
                .unwrap_or(8)
                / 8;
            let is_aligned = (*offset as u64).is_multiple_of(bytes.max(1));
            let what = format_args!("a sub-buffer at byte {offset}; the device aligns to {bytes}");
            need(is_aligned, what)
        }
    }
}

fn check_image(image: &Image, offer: &Offer) -> Check {
    let limits = &offer.device.capabilities.image_limits;
    let [width, height] = limits.plane;
    let largest = match image.kind {
        ImageKind::Line | ImageKind::Plane => [width, height, None],
        ImageKind::LineArray => [width, limits.array_length, None],
        ImageKind::PlaneArray => [width, height, limits.array_length],
        ImageKind::Volume => limits.volume,
    };
    for (size, most) in image.size.into_iter().zip(largest) {
        if let Some(most) = most {
            let what = format_args!("an image side of {size}; the device has {most}");
            need(size as u64 <= most, what)?;
        }
    }
    offer.limit(Limit::MaxMemAllocSize, image.data.size() as u64)
}

fn check_launch(launch: &Launch, offer: &Offer) -> Check {
    let capabilities = &offer.device.capabilities;
    offer.limit(Limit::MaxWorkGroupSize, launch.group_size() as u64)?;
    let most = &capabilities.work_item_sizes;
    let fits = launch
        .local
        .iter()
        .flatten()
        .zip(most)
        .all(|(size, most)| size <= most);
    need(
        fits,
        format_args!("larger work-groups than the device's {most:?}"),
    )?;
    if launch.has_uneven_groups() {
        need(
            capabilities.uneven_groups != Some(false),
            "work-groups of uneven sizes",
        )?;
    }
    let offsets = launch.offset.iter().flatten().chain(std::iter::repeat(&0));
    let mut ends = launch
        .global
        .iter()
        .zip(offsets)
        .map(|(size, at)| size.saturating_add(*at));
    if ends.any(|end| u32::try_from(end).is_err()) {
        within_stated_limit(offer, Limit::AddressBits, 64)?;
    }
    let local = |arg: &Arg| {
        if let Arg::Local(size) = arg {
            *size as u64
        } else {
            0
        }
    };
    offer.limit(
        Limit::LocalMemSize,
        launch.args.iter().map(local).fold(0, u64::saturating_add),
    )
}

fn check_arguments(
    launch: &Launch,
    signatures: &Signatures,
    sizes: &HashMap<&str, usize>,
    offer: &Offer,
) -> Check {
    let pointer_size = offer.device.stack.limit(Limit::AddressBits).unwrap_or(64) as usize / 8;
    let size = |arg: &Arg| {
        if let Arg::Value(data) = arg {
            data.size()
        } else {
            pointer_size
        }
    };
    within_stated_limit(
        offer,
        Limit::MaxParameterSize,
        launch.args.iter().map(size).sum(),
    )?;

    let parameters = signatures.0.get(&launch.kernel).into_iter().flatten();
    let mut constants = 0;
    for (arg, parameter) in launch.args.iter().zip(parameters) {
        if let (Arg::Memory(name), Some(Parameter::ConstantPointer)) = (arg, parameter) {
            constants += 1;
            let size = sizes.get(name.as_str()).copied().unwrap_or(0);
            within_stated_limit(offer, Limit::MaxConstantBufferSize, size)?;
        }
    }
    within_stated_limit(offer, Limit::MaxConstantArgs, constants)
}
