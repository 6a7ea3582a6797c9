//! Reads one table of a launch's `args`, such as `{ buffer = "int", len = 4, expect = [1] }`.

use serde::{Deserialize, Serialize};

use super::buffers::NamedBuffers;
use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::native::{
            key_error::{KeyError, Locate},
            values::{
                comparison::{Comparison, ComparisonKeys},
                data::{self, DataValue, TypeValue},
                data_file,
                shape::MemoryShape,
            },
        },
    },
    model::{
        limits,
        plan::{
            Access, Addressing, Arg, ChannelOrder, ChannelType, Filter, HostMemory, Image,
            ImageKind, Layout, Memory, Sampler,
        },
    },
};

/// The keys of all kinds of argument.
///
/// They are in one struct, so that an error can tell an unknown key from a misplaced one.
/// A new key also goes into [`ARGUMENT_KINDS`].
#[derive(Deserialize, Serialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table, such as `{ value = \"int\", data = [1] }`"
)]
pub struct ArgumentTable {
    value: Option<TypeValue>,
    local: Option<usize>,
    buffer: Option<TypeValue>,
    r#use: Option<String>,
    null: Option<bool>,
    image: Option<ChannelType>,
    sampler: Option<Filter>,
    data: Option<DataValue>,
    len: Option<usize>,
    access: Option<Access>,
    host: Option<HostMemory>,
    size: Option<Vec<usize>>,
    order: Option<ChannelOrder>,
    kind: Option<ImageKind>,
    addressing: Option<Addressing>,
    normalized: Option<bool>,
    expect: Option<DataValue>,
    expect_any: Option<Vec<DataValue>>,
    read_offset: Option<usize>,
    ulp: Option<u64>,
    tolerance: Option<f64>,
    any_order: Option<bool>,
}

struct ArgumentKind {
    /// An argument is of this kind if it has this key.
    key: &'static str,
    /// These are the other keys that it may have, with spaces between them.
    other_keys: &'static str,
}

const ARGUMENT_KINDS: [ArgumentKind; 7] = [
    ArgumentKind {
        key: "value",
        other_keys: "data",
    },
    ArgumentKind {
        key: "local",
        other_keys: "",
    },
    ArgumentKind {
        key: "buffer",
        other_keys: "data len access host expect expect_any read_offset ulp tolerance any_order",
    },
    ArgumentKind {
        key: "use",
        other_keys: "expect expect_any read_offset ulp tolerance any_order",
    },
    ArgumentKind {
        key: "null",
        other_keys: "",
    },
    ArgumentKind {
        key: "image",
        other_keys: "data size order kind access expect expect_any ulp tolerance any_order",
    },
    ArgumentKind {
        key: "sampler",
        other_keys: "addressing normalized",
    },
];

impl ArgumentKind {
    fn takes(&self, key: &str) -> bool {
        key == self.key || self.other_keys.split(' ').any(|other| other == key)
    }
}

pub enum Argument {
    /// A value, local memory, a sampler or a null pointer needs no memory object.
    Plain(Arg),
    NamedBuffer {
        name: String,
        comparison: Option<Comparison>,
    },
    /// This buffer or image lasts for one launch.
    NewMemory {
        memory: Memory,
        comparison: Option<Comparison>,
    },
}

impl ArgumentTable {
    pub fn to_argument(
        &self,
        buffers: &NamedBuffers,
        files: &mut CaseFiles,
    ) -> Result<Argument, KeyError> {
        self.check_keys_are_of_one_kind()?;

        if let Some(name) = &self.r#use {
            let shape = buffers.shape_of(name)?;
            Ok(Argument::NamedBuffer {
                name: name.clone(),
                comparison: self.comparison_keys().to_comparison(shape, files)?,
            })
        } else if let Some(item_type) = &self.buffer {
            self.new_buffer(item_type, files)
        } else if let Some(channel) = self.image {
            self.new_image(channel, files)
        } else {
            self.plain_argument(files).map(Argument::Plain)
        }
    }

    fn check_keys_are_of_one_kind(&self) -> Result<(), String> {
        // Serialising leaves out each field that is `None`, and so shows which keys were written.
        let written = toml::Table::try_from(self).map_err(|error| error.to_string())?;

        let kind = ARGUMENT_KINDS
            .iter()
            .find(|kind| written.contains_key(kind.key))
            .ok_or(
                "an argument needs one of `value`, `local`, `buffer`, `use`, `null`, `image` \
                 and `sampler`",
            )?;
        match written.keys().find(|key| !kind.takes(key)) {
            Some(key) => Err(format!(
                "`{key}` does not go with `{}`; remove one of them",
                kind.key
            )),
            None => Ok(()),
        }
    }

    fn comparison_keys(&self) -> ComparisonKeys<'_> {
        ComparisonKeys {
            expect: &self.expect,
            expect_any: &self.expect_any,
            offset: self.read_offset,
            ulp: self.ulp,
            tolerance: self.tolerance,
            any_order: self.any_order,
        }
    }

    fn plain_argument(&self, files: &mut CaseFiles) -> Result<Arg, KeyError> {
        if let Some(value_type) = &self.value {
            let Some(numbers) = &self.data else {
                return Err("a `value` needs `data`, such as `data = [1]`".into());
            };
            let layout = data::parse_type(value_type)?;
            return Ok(Arg::Value(data::parse_data(&layout, numbers, None, files)?));
        }

        if let Some(size) = self.local {
            if size == 0 {
                return Err("`local` must be at least 1 byte".into());
            }
            return Ok(Arg::Local(size));
        }

        if let Some(filter) = self.sampler {
            return Ok(Arg::Sampler(Sampler {
                normalized: self.normalized.unwrap_or(false),
                addressing: self.addressing.unwrap_or(Addressing::ClampToEdge),
                filter,
            }));
        }

        if self.null != Some(true) {
            return Err("`null` can only be true; for memory, write `buffer` or `use`".into());
        }
        Ok(Arg::Null)
    }

    fn new_buffer(
        &self,
        item_type: &TypeValue,
        files: &mut CaseFiles,
    ) -> Result<Argument, KeyError> {
        let layout = data::parse_type(item_type)?;
        let len = match (self.len, &self.data, &self.expect) {
            // With neither `len` nor `data`, the buffer ends where `expect` does.
            (None, None, Some(expect)) => {
                let expected_len = data::parse_data_of_any_size(&layout, expect, None, files)?.len;
                Some(expected_len.saturating_add(self.read_offset.unwrap_or(0)))
            }
            _ => self.len,
        };
        let data = data::initial_contents(&layout, len, &self.data, files)?;

        let shape = MemoryShape::of(&data);
        Ok(Argument::NewMemory {
            memory: data::buffer(data, self.access, self.host)?,
            comparison: self.comparison_keys().to_comparison(&shape, files)?,
        })
    }

    fn new_image(&self, channel: ChannelType, files: &mut CaseFiles) -> Result<Argument, KeyError> {
        let ImageExtent { kind, size } = self.image_extent()?;
        let order = self.order.unwrap_or(ChannelOrder::Rgba);

        // `data` and `expect` list each channel of each pixel as an item of its own.
        let layout = Layout::scalar(channel.element());
        let [width, height, depth] = size;
        let pixels = width.saturating_mul(height).saturating_mul(depth);
        let len = pixels.saturating_mul(order.channel_count());
        if len > limits::LARGE_BUFFER / layout.size() {
            let limit = limits::describe_size(limits::LARGE_BUFFER);
            let message =
                format!("the image is larger than the limit of {limit}; lower its `size`");
            return Err(message.into());
        }
        if width.saturating_mul(order.channel_count()) > limits::BUFFER / layout.size() {
            let limit = limits::describe_size(limits::BUFFER);
            return Err(format!("a row of the image is larger than the limit of {limit}").into());
        }
        self.check_axes_of_files([depth, height, width, order.channel_count()], files)?;
        let data = data::initial_contents(&layout, Some(len), &self.data, files)?;

        let shape = MemoryShape::of(&data);
        let comparison = self.comparison_keys().to_comparison(&shape, files)?;
        let default_access = match comparison {
            Some(_) => Access::WriteOnly,
            None => Access::ReadOnly,
        };
        let memory = Memory::Image(Image {
            kind,
            size,
            channel_order: order,
            channel_type: channel,
            access: self.access.unwrap_or(default_access),
            data,
        });
        Ok(Argument::NewMemory { memory, comparison })
    }

    /// An array with its width and height swapped has the right length, but is another picture.
    fn check_axes_of_files(&self, axes: [usize; 4], files: &mut CaseFiles) -> Result<(), KeyError> {
        let axes = axes.map(|axis| axis as u64);
        let outcomes = self.expect_any.iter().flatten();
        for value in self.data.iter().chain(&self.expect).chain(outcomes) {
            if let Some(name) = data::file_name(value) {
                data_file::check_image_axes(name, &axes, files).at(value)?;
            }
        }
        Ok(())
    }

    /// Without a `kind`, the number of sizes makes the image a 1D, 2D or 3D one.
    fn image_extent(&self) -> Result<ImageExtent, &'static str> {
        use ImageKind::{Image1d, Image1dArray, Image2d, Image2dArray, Image3d};

        let extent = |kind, size| Ok(ImageExtent { kind, size });
        match (self.kind, self.size.as_deref().unwrap_or_default()) {
            (None | Some(Image1d), &[width]) => extent(Image1d, [width, 1, 1]),
            (None | Some(Image2d), &[width, height]) => extent(Image2d, [width, height, 1]),
            (None | Some(Image3d), &[width, height, depth]) => {
                extent(Image3d, [width, height, depth])
            }
            (Some(Image1dArray), &[width, count]) => extent(Image1dArray, [width, count, 1]),
            (Some(Image2dArray), &[width, height, count]) => {
                extent(Image2dArray, [width, height, count])
            }
            _ => Err("an image needs a `size` with one number for each dimension of its `kind`"),
        }
    }
}

struct ImageExtent {
    kind: ImageKind,
    /// A dimension that the image does not have is 1.
    size: [usize; 3],
}
