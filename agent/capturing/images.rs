//! Turns OpenCL's constants for images and samplers into those of a Plan.

use super::omission::Capturable;
use crate::{
    agent::interposer::shared::messages::{ImageShape, SamplerSettings},
    model::plan::{Addressing, ChannelOrder, ChannelType, Filter, ImageKind, Sampler},
};

pub struct ImageFormat {
    pub kind: ImageKind,
    pub channel_order: ChannelOrder,
    pub channel_type: ChannelType,
}

impl ImageFormat {
    pub fn of(shape: &ImageShape) -> Capturable<Self> {
        let kind = match shape.object_type {
            0x10F1 => ImageKind::Image2d,
            0x10F2 => ImageKind::Image3d,
            0x10F3 => ImageKind::Image2dArray,
            0x10F4 => ImageKind::Image1d,
            0x10F5 => ImageKind::Image1dArray,
            _ => return Err("it uses a 1D image that is made from a buffer".to_owned()),
        };
        let order = ChannelOrder::from_repr(shape.channel_order as usize);
        match (order, ChannelType::from_repr(shape.channel_type as usize)) {
            (Some(channel_order), Some(channel_type)) => Ok(Self {
                kind,
                channel_order,
                channel_type,
            }),
            _ => Err(format!(
                "a case cannot have an image of the order {:#X} and the type {:#X}",
                shape.channel_order, shape.channel_type
            )),
        }
    }

    /// Says whether a kernel's floats are rounded to integers as they are written.
    pub fn is_normalized(&self) -> bool {
        use ChannelType::{SnormInt8, SnormInt16, UnormInt8, UnormInt16};
        matches!(
            self.channel_type,
            SnormInt8 | SnormInt16 | UnormInt8 | UnormInt16
        )
    }
}

pub fn sampler(settings: &SamplerSettings) -> Capturable<Sampler> {
    let unknown = "a sampler has a mode of an extension";
    Ok(Sampler {
        normalized: settings.normalized,
        addressing: Addressing::from_repr(settings.addressing as usize).ok_or(unknown)?,
        filter: Filter::from_repr(settings.filter as usize).ok_or(unknown)?,
    })
}
