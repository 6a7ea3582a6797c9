//! Writes a launch and its arguments as the keys of a `[[launch]]`.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    toml_keys::TomlKeys,
    values::{buffer_keys, comparison_keys, data_value, repeat_key, type_value},
};
use crate::model::plan::{Arg, ExpectedStdout, ExpectedValues, Image, Launch, Memory, Step};

/// The buffers and images that last for one launch, by name. Its arguments declare them.
pub type LaunchMemory<'a> = HashMap<&'a str, &'a Memory>;

/// The checks at the start of `later_steps` become the `expect` keys of the arguments.
pub fn launch_keys(
    launch: &Launch,
    launch_memory: &LaunchMemory,
    later_steps: &[Step],
) -> Result<TomlKeys, String> {
    let arguments: Vec<TomlKeys> = launch
        .args
        .iter()
        .map(|argument| argument_keys(argument, launch_memory, later_steps))
        .try_collect()?;

    let mut keys = TomlKeys::default()
        .with("kernel", &launch.kernel)
        .with("global", &launch.global)
        .with("local", &launch.local)
        .with("offset", &launch.offset)
        .with_all(repeat_key(launch.repeats));
    if !arguments.is_empty() {
        keys = keys.with_toml("args", argument_list(&arguments));
    }
    if let Some(stdout) = &launch.stdout {
        keys = keys.with_all(stdout_keys(stdout));
    }
    Ok(keys)
}

/// Several arguments get a line each.
fn argument_list(arguments: &[TomlKeys]) -> String {
    if let [only] = arguments {
        return format!("[{}]", only.to_inline_table());
    }
    let lines = arguments
        .iter()
        .map(|argument| format!("  {},\n", argument.to_inline_table()))
        .join("");
    format!("[\n{lines}]")
}

fn argument_keys(
    argument: &Arg,
    launch_memory: &LaunchMemory,
    later_steps: &[Step],
) -> Result<TomlKeys, String> {
    let keys = TomlKeys::default();
    Ok(match argument {
        Arg::Value(data) => keys
            .with_toml("value", type_value(&data.layout))
            .with_toml("data", data_value(data)),
        Arg::Local(size) => keys.with("local", size),
        Arg::Null => keys.with("null", true),
        Arg::Sampler(sampler) => keys
            .with("sampler", sampler.filter)
            .with("addressing", sampler.addressing)
            .with("normalized", sampler.normalized),
        Arg::Memory(name) => match launch_memory.get(name.as_str()) {
            Some(memory) => new_memory_keys(memory, find_check(name, later_steps))?,
            None => keys.with("use", name),
        },
    })
}

struct Check<'a> {
    byte_offset: usize,
    expected: &'a ExpectedValues,
}

/// Finds the check of this memory among those that directly follow a launch.
fn find_check<'a>(memory_name: &str, later_steps: &'a [Step]) -> Option<Check<'a>> {
    for step in later_steps {
        let Step::Check {
            name,
            offset,
            expected,
            ..
        } = step
        else {
            break;
        };
        if name == memory_name {
            return Some(Check {
                byte_offset: *offset,
                expected,
            });
        }
    }
    None
}

fn new_memory_keys(memory: &Memory, check: Option<Check>) -> Result<TomlKeys, String> {
    match memory {
        Memory::Buffer { data, access, host } => {
            let keys = buffer_keys("buffer", data, *access, *host);
            let Some(check) = check else { return Ok(keys) };

            let read_offset = check.byte_offset / check.expected.data.layout.size();
            Ok(keys
                .with_all(comparison_keys(check.expected)?)
                .with("read_offset", read_offset))
        }
        Memory::Image(image) => {
            let keys = image_keys(image);
            let Some(check) = check else { return Ok(keys) };

            // The format lists the channels of an image one by one, and piglit's as vectors.
            let expected = ExpectedValues {
                data: check.expected.data.flattened(),
                ..check.expected.clone()
            };
            Ok(keys.with_all(comparison_keys(&expected)?))
        }
        Memory::SubBuffer { .. } => unreachable!("a sub-buffer is always named"),
    }
}

fn image_keys(image: &Image) -> TomlKeys {
    let size = image
        .dimensions()
        .into_iter()
        .filter(|size| *size > 0)
        .collect_vec();
    TomlKeys::default()
        .with("image", image.channel_type)
        .with("size", size)
        .with("kind", image.kind)
        .with("order", image.channel_order)
        .with("access", image.access)
        .with_toml("data", data_value(&image.data.flattened()))
}

fn stdout_keys(stdout: &ExpectedStdout) -> TomlKeys {
    let keys = TomlKeys::default();
    let keys = match stdout.any_of.as_slice() {
        // `with` would leave out an empty output, and any output would then pass.
        [only] if only.is_empty() => keys.with_toml("stdout", "\"\""),
        [only] => keys.with("stdout", only),
        several => keys.with("stdout_any", several),
    };
    keys.with_unless_default("stdout_match", stdout.matching)
}
