//! Buffers and steps as keys.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    keys::Keys,
    values::{contents, expectation, type_of, values},
};
use crate::model::plan::{Arg, Expected, Launch, Memory, Step};

#[derive(Default)]
pub struct Writer<'a> {
    /// The size of an item of each named buffer.
    named: HashMap<&'a str, usize>,
}

impl<'a> Writer<'a> {
    pub fn named(&mut self, name: &'a str, memory: &Memory) -> Result<Keys, String> {
        let (item, keys) = match memory {
            Memory::SubBuffer {
                parent,
                offset,
                size,
            } => {
                let item = self.named[parent.as_str()];
                (
                    item,
                    Keys::default()
                        .with("parent", parent)
                        .raw("offset", offset / item)
                        .with("len", size / item),
                )
            }
            Memory::Buffer { data, .. } => (data.layout.size(), new_memory("type", memory)),
            Memory::Image(_) => return Err("an image cannot be a named buffer".into()),
        };
        self.named.insert(name, item);
        Ok(keys)
    }

    fn items(&self, name: &str, bytes: usize) -> usize {
        bytes / self.named[name]
    }

    pub fn steps(&self, steps: &[Step]) -> Result<Vec<(&'static str, Keys)>, String> {
        let (mut written, mut own) = (Vec::new(), HashMap::new());
        let on = |name: &str, offset| {
            Keys::default()
                .with("buffer", name)
                .with("offset", self.items(name, offset))
        };
        for (index, step) in steps.iter().enumerate() {
            written.push(match step {
                Step::Create { name, memory } => {
                    own.insert(name.as_str(), new_memory("buffer", memory));
                    continue;
                }
                Step::Check { name, .. } if !self.named.contains_key(name.as_str()) => continue,
                Step::Check {
                    name,
                    offset,
                    expected,
                    map,
                    ..
                } => (
                    "read",
                    on(name, *offset)
                        .and(expectation(expected)?)
                        .with("map", map),
                ),
                Step::Write {
                    name,
                    offset,
                    data,
                    map,
                } => (
                    "write",
                    on(name, *offset).raw("data", values(data)).with("map", map),
                ),
                Step::Fill {
                    name,
                    offset,
                    size,
                    pattern,
                } => (
                    "fill",
                    on(name, *offset)
                        .with("len", self.items(name, *size))
                        .raw("data", values(pattern)),
                ),
                Step::Copy {
                    from,
                    from_offset,
                    to,
                    to_offset,
                    size,
                } => {
                    let source = Keys::default()
                        .with("from", from)
                        .with("from_offset", self.items(from, *from_offset));
                    let both = source
                        .with("to", to)
                        .with("to_offset", self.items(to, *to_offset));
                    ("copy", both.with("len", self.items(from, *size)))
                }
                Step::Launch(stated) => ("launch", launch(stated, &own, &steps[index + 1..])?),
            });
        }
        Ok(written)
    }
}

fn new_memory(key: &str, memory: &Memory) -> Keys {
    match memory {
        Memory::Buffer { data, access, host } => {
            let keys = Keys::default()
                .raw(key, type_of(&data.layout))
                .and(contents(data));
            keys.unless_default("access", *access)
                .unless_default("host", *host)
        }
        Memory::Image(image) => {
            let size = image
                .dimensions()
                .into_iter()
                .filter(|size| *size > 0)
                .collect_vec();
            let keys = Keys::default()
                .with("image", image.channel)
                .with("size", size)
                .with("kind", image.kind);
            keys.with("order", image.order)
                .with("access", image.access)
                .raw("data", values(&image.data.flattened()))
        }
        Memory::SubBuffer { .. } => unreachable!("a sub-buffer is always named"),
    }
}

fn launch(launch: &Launch, own: &HashMap<&str, Keys>, after: &[Step]) -> Result<Keys, String> {
    let with_check = |name: &String, keys: Keys| {
        let mut checks = after
            .iter()
            .take_while(|step| matches!(step, Step::Check { .. }));
        let is_image = keys.0[0].0 == "image";
        match checks
            .find(|step| matches!(step, Step::Check { name: checked, .. } if checked == name))
        {
            Some(Step::Check { expected, .. }) if is_image => {
                Ok(keys.and(expectation(&Expected {
                    data: expected.data.flattened(),
                    ..expected.clone()
                })?))
            }
            Some(Step::Check {
                offset, expected, ..
            }) => Ok(keys
                .and(expectation(expected)?)
                .with("read_offset", offset / expected.data.layout.size())),
            _ => Ok::<_, String>(keys),
        }
    };
    let args = launch.args.iter().map(|arg| match arg {
        Arg::Value(data) => Ok(Keys::default()
            .raw("value", type_of(&data.layout))
            .raw("data", values(data))),
        Arg::Local(size) => Ok(Keys::default().with("local", size)),
        Arg::Null => Ok(Keys::default().with("null", true)),
        Arg::Sampler(it) => Ok(Keys::default()
            .with("sampler", it.filter)
            .with("addressing", it.addressing)
            .with("normalized", it.normalized)),
        Arg::Memory(name) => match own.get(name.as_str()) {
            Some(keys) => with_check(name, keys.clone()),
            None => Ok(Keys::default().with("use", name)),
        },
    });
    let args: Vec<Keys> = args.try_collect()?;
    let mut keys = Keys::default()
        .with("kernel", &launch.kernel)
        .with("global", &launch.global)
        .with("local", &launch.local)
        .with("offset", &launch.offset)
        .with("repeat", (launch.repeats > 0).then_some(launch.repeats + 1));
    keys = match args.as_slice() {
        [] => keys,
        [only] => keys.raw("args", format!("[{}]", only.inline())),
        all => keys.raw(
            "args",
            format!(
                "[\n{}]",
                all.iter()
                    .map(|it| format!("  {},\n", it.inline()))
                    .join("")
            ),
        ),
    };
    let Some(printed) = &launch.stdout else {
        return Ok(keys);
    };
    keys = match printed.any_of.as_slice() {
        [only] if only.is_empty() => keys.raw("stdout", "\"\""),
        [only] => keys.with("stdout", only),
        all => keys.with("stdout_any", all),
    };
    Ok(keys.unless_default("stdout_match", printed.matching))
}
