//! Writes the named buffers and the steps of a Plan as tables.

use std::collections::HashMap;

use super::{
    launch::{LaunchMemory, launch_keys},
    toml_keys::TomlKeys,
    values::{buffer_keys, comparison_keys, data_value},
};
use crate::model::plan::{Memory, Step};

/// The size of one item of each named buffer. A Plan counts bytes, and a case header counts items.
#[derive(Default)]
pub struct ItemSizes<'a> {
    by_buffer: HashMap<&'a str, usize>,
}

impl ItemSizes<'_> {
    fn is_named_buffer(&self, name: &str) -> bool {
        self.by_buffer.contains_key(name)
    }

    fn to_items(&self, buffer: &str, bytes: usize) -> usize {
        bytes / self.by_buffer[buffer]
    }
}

/// Returns the keys of an entry of `[buffers]`, and adds the buffer to `item_sizes`.
pub fn named_buffer_keys<'a>(
    name: &'a str,
    memory: &Memory,
    item_sizes: &mut ItemSizes<'a>,
) -> Result<TomlKeys, String> {
    match memory {
        Memory::Buffer { data, access, host } => {
            item_sizes.by_buffer.insert(name, data.layout.size());
            Ok(buffer_keys("type", data, *access, *host))
        }
        Memory::SubBuffer {
            parent,
            offset,
            size,
        } => {
            let item_size = item_sizes.by_buffer[parent.as_str()];
            item_sizes.by_buffer.insert(name, item_size);
            Ok(TomlKeys::default()
                .with("parent", parent)
                .with_toml("offset", offset / item_size)
                .with("len", size / item_size))
        }
        Memory::Image(_) => Err("an image cannot be a named buffer".into()),
    }
}

/// One table of the case header, such as a `[[launch]]`.
pub struct StepTable {
    pub name: &'static str,
    pub keys: TomlKeys,
}

/// Returns a table for each step, but for those that become part of a launch's arguments.
pub fn step_tables(steps: &[Step], item_sizes: &ItemSizes) -> Result<Vec<StepTable>, String> {
    let place_keys = |buffer: &str, byte_offset: usize| {
        TomlKeys::default()
            .with("buffer", buffer)
            .with("offset", item_sizes.to_items(buffer, byte_offset))
    };

    let mut tables = Vec::new();
    let mut add_table = |name, keys| tables.push(StepTable { name, keys });
    let mut launch_memory = LaunchMemory::new();
    for (index, step) in steps.iter().enumerate() {
        match step {
            Step::Create { name, memory } => {
                launch_memory.insert(name, memory);
            }
            Step::Launch(launch) => {
                let later_steps = &steps[index + 1..];
                add_table("launch", launch_keys(launch, &launch_memory, later_steps)?);
            }
            // The launch before has written this check, as the `expect` of an argument.
            Step::Check { name, .. } if !item_sizes.is_named_buffer(name) => {}
            Step::Check {
                name,
                offset,
                expected,
                map,
                ..
            } => {
                let keys = place_keys(name, *offset)
                    .with_all(comparison_keys(expected)?)
                    .with("map", map);
                add_table("read", keys);
            }
            Step::Write {
                name,
                offset,
                data,
                map,
            } => {
                let keys = place_keys(name, *offset)
                    .with_toml("data", data_value(data))
                    .with("map", map);
                add_table("write", keys);
            }
            Step::Fill {
                name,
                offset,
                size,
                pattern,
            } => {
                let keys = place_keys(name, *offset)
                    .with("len", item_sizes.to_items(name, *size))
                    .with_toml("data", data_value(pattern));
                add_table("fill", keys);
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let keys = TomlKeys::default()
                    .with("from", from)
                    .with("from_offset", item_sizes.to_items(from, *from_offset))
                    .with("to", to)
                    .with("to_offset", item_sizes.to_items(to, *to_offset))
                    .with("len", item_sizes.to_items(from, *size));
                add_table("copy", keys);
            }
        }
    }
    Ok(tables)
}
