//! Parses the two kinds of argument that have settings, such as `image_width 4 image_height 2`.

use itertools::Itertools;
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error as ValueError};

use super::values;
use crate::model::plan::{Access, Image, ImageKind, Sampler, ValueType};

/// Parses the words after an image's type, which are its pixels and then its settings.
pub fn image(pixel_type: ValueType, words: &[&str], access: Access) -> Result<Image, String> {
    let first_setting = words.iter().position(|word| word.starts_with("image_"));
    let (numbers, settings) = words.split_at(first_setting.unwrap_or(words.len()));

    if setting(settings, "image_type")? != "2d" {
        return Err("`image_type` must be 2d".into());
    }
    let width = values::size(setting(settings, "image_width")?)?;
    let height = values::size(setting(settings, "image_height")?)?;
    let image = Image {
        kind: ImageKind::Image2d,
        size: [width, height, 1],
        channel_order: enum_variant(setting(settings, "image_channel_order")?)?,
        channel_type: enum_variant(setting(settings, "image_channel_data_type")?)?,
        access,
        data: values::data(pixel_type, width.saturating_mul(height), numbers)?,
    };

    let type_size = image.data.layout.size();
    let pixel_size = image.channel_order.channel_count() * image.channel_type.element().size();
    if type_size != pixel_size {
        return Err(format!(
            "the image's type is not the size of its pixel: {pixel_type} takes {type_size} bytes, \
             and the channels take {pixel_size}"
        ));
    }
    Ok(image)
}

pub fn sampler(settings: &[&str]) -> Result<Sampler, String> {
    Ok(Sampler {
        normalized: values::boolean(setting(settings, "normalized_coords")?)?,
        addressing: enum_variant(&setting(settings, "addressing_mode")?.replace('_', "-"))?,
        filter: enum_variant(setting(settings, "filter_mode")?)?,
    })
}

/// Finds a value among words that are names and values in turn.
fn setting<'a>(settings: &[&'a str], name: &str) -> Result<&'a str, String> {
    for (setting_name, value) in settings.iter().tuples() {
        if *setting_name == name {
            return Ok(value);
        }
    }
    Err(format!(
        "`{name}` is missing; add it, followed by its value"
    ))
}

/// Parses a word as the variant that has this name in a Plan's JSON.
fn enum_variant<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    T::deserialize(word.into_deserializer()).map_err(|error: ValueError| error.to_string())
}
