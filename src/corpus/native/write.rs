//! Writes a Plan as a case file, as short as the format allows.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;
use toml::Value;

use super::{CLOSE, OPEN};
use crate::model::{
    Bytes, CaseInfo, Plan,
    plan::{
        Arg, Data, Element, Expected, Launch, Layout, Member, Memory, Step, Tolerance, Values, Via,
    },
};

/// Keys with their values as TOML.
#[derive(Default, Clone)]
struct Keys(Vec<(String, String)>);

impl Keys {
    fn raw(mut self, key: &str, value: impl ToString) -> Self {
        self.0.push((key.into(), value.to_string()));
        self
    }

    /// Leaves out what is empty, zero or false.
    fn with(self, key: &str, value: impl Serialize) -> Self {
        match Value::try_from(value).map(|value| inline(&value)) {
            Ok(text) if !["\"\"", "[]", "{}", "0", "false"].contains(&text.as_str()) => {
                self.raw(key, text)
            }
            _ => self,
        }
    }

    fn unless_default<T: Serialize + Default + PartialEq>(self, key: &str, value: T) -> Self {
        if value == T::default() { self } else { self.with(key, value) }
    }

    fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    fn inline(&self) -> String {
        format!("{{ {} }}", self.0.iter().map(|(key, value)| format!("{key} = {value}")).join(", "))
    }

    fn lines(&self) -> String {
        self.0.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    }
}

/// On one line, and with nothing that could end the header's comment.
fn inline(value: &Value) -> String {
    match value {
        // A JSON string is a TOML string too, once DEL is escaped.
        Value::String(text) => {
            serde_json::json!(text).to_string().replace('\x7f', "\\u007f").replace("*/", "*\\u002f")
        }
        Value::Array(items) => list(items.iter().map(inline)),
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => Keys(
            table
                .iter()
                .map(|(key, value)| (inline(&key.as_str().into()), inline(value)))
                .collect(),
        )
        .inline(),
        other => other.to_string(),
    }
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.join(", "))
}

/// The files that it includes are not in it. `standard` must have been settled.
pub fn write(plan: &Plan, info: &CaseInfo) -> Result<Vec<u8>, String> {
    let build = &plan.build;
    let is_spirv = build.via == Via::Spirv;
    let is_tidy = crate::corpus::source::tidy(&build.source).0 == build.source
        && !build.includes.values().any(|text| text.contains(&b'\r'));
    let mut keys = Keys::default()
        .with("title", &info.title)
        .with("spec", &info.spec)
        .with("refs", &info.refs)
        .with("tags", &info.tags)
        .with("timeout", plan.timeout)
        .with("repeat", (plan.repeats > 0).then_some(plan.repeats + 1))
        .with("env", &plan.env)
        .with("requires", &plan.requires)
        .unless_default("build.via", build.via)
        .with("build.reload", build.reload)
        .with("build.options", &build.options)
        .with("build.option_sets", &build.option_sets)
        .with("build.units", &build.units)
        .with("build.library", &build.library)
        .with("build.headers", &build.headers)
        .with("build.link_options", &build.link_options)
        .with("build.timeout", build.timeout)
        .with("build.spirv", is_spirv.then_some(&build.source))
        .with("build.exact", !is_tidy && !is_spirv);
    if let Some(refusal) = &plan.refusal {
        keys = keys
            .raw("expect", inline(&Value::try_from(refusal).map_err(|error| error.to_string())?));
    }
    let mut writer = Writer::default();
    for step in &plan.setup {
        if let Step::Create { name, memory } = step {
            keys = keys.raw(
                &format!("buffers.{}", inline(&name.as_str().into())),
                writer.named(name, memory)?.inline(),
            );
        }
    }
    let steps = match writer.steps(&plan.steps)?.as_slice() {
        [(kind, only)] if only.inline().len() < 120 => format!("{kind} = [{}]\n", only.inline()),
        all => all.iter().map(|(kind, keys)| format!("\n[[{kind}]]\n{}", keys.lines())).collect(),
    };
    let body = if is_spirv { &Bytes::default() } else { &build.source };
    Ok([format!("{OPEN}\n{}{steps}{CLOSE}\n", keys.lines()).as_bytes(), body].concat())
}

fn type_of(layout: &Layout) -> String {
    let name = |member: &Member| format!("\"{member}\"");
    match layout.0.as_slice() {
        [only] => name(only),
        members => list(members.iter().map(name)),
    }
}

fn number(element: Element, bits: u64) -> String {
    let text = element.show(bits).to_lowercase();
    if element.is_float() || text.parse::<i64>().is_ok() { text } else { format!("\"{text}\"") }
}

fn values(data: &Data) -> String {
    let first =
        |count| list(data.scalars().take(count).map(|(element, _, bits)| number(element, bits)));
    let (len, scalars) = (data.len, data.layout.scalars());
    match &data.values {
        Values::Ramp { start, step } => {
            format!("{{ start = {start}, step = {step}, len = {len} }}")
        }
        Values::Cycle(cycle) => {
            // The format repeats whole items only.
            let period = (1..)
                .map(|items| items * scalars)
                .find(|it| it % cycle.len().max(1) == 0)
                .unwrap_or(0);
            if period >= len * scalars {
                first(period)
            } else {
                format!("{{ repeat = {}, len = {len} }}", first(period))
            }
        }
    }
}

fn contents(data: &Data) -> Keys {
    match &data.values {
        Values::Cycle(cycle) if cycle.is_empty() => Keys::default().with("len", data.len),
        _ => Keys::default().raw("data", values(data)),
    }
}

fn expectation(expected: &Expected) -> Result<Keys, String> {
    if expected.inverted {
        return Err("a case file has no way to say piglit's `expect_test_fail`".into());
    }
    let keys = match expected.alternatives.as_slice() {
        [] => Keys::default().raw("expect", values(&expected.data)),
        others => Keys::default()
            .raw("expect_any", list([&expected.data].into_iter().chain(others).map(values))),
    };
    let keys = match expected.tolerance {
        Tolerance::Exact => keys,
        Tolerance::Ulp(most) => keys.with("ulp", most),
        // Below a power of two, a gap is two representable values wide.
        Tolerance::Gaps(most) => keys.with("ulp", (2.0 * most).ceil() as u64),
        Tolerance::Absolute(most) => keys.with("tolerance", most),
    };
    Ok(keys.with("any_order", expected.any_order))
}

#[derive(Default)]
struct Writer<'a> {
    /// The size of an item of each named buffer.
    named: HashMap<&'a str, usize>,
}

impl<'a> Writer<'a> {
    fn named(&mut self, name: &'a str, memory: &Memory) -> Result<Keys, String> {
        let (item, keys) = match memory {
            Memory::SubBuffer { parent, offset, size } => {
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

    fn steps(&self, steps: &[Step]) -> Result<Vec<(&'static str, Keys)>, String> {
        let (mut written, mut own) = (Vec::new(), HashMap::new());
        let on = |name: &str, offset| {
            Keys::default().with("buffer", name).with("offset", self.items(name, offset))
        };
        for (index, step) in steps.iter().enumerate() {
            written.push(match step {
                Step::Create { name, memory } => {
                    own.insert(name.as_str(), new_memory("buffer", memory));
                    continue;
                }
                Step::Check { name, .. } if !self.named.contains_key(name.as_str()) => continue,
                Step::Check { name, offset, expected, map, .. } => {
                    ("read", on(name, *offset).and(expectation(expected)?).with("map", map))
                }
                Step::Write { name, offset, data, map } => {
                    ("write", on(name, *offset).raw("data", values(data)).with("map", map))
                }
                Step::Fill { name, offset, size, pattern } => (
                    "fill",
                    on(name, *offset)
                        .with("len", self.items(name, *size))
                        .raw("data", values(pattern)),
                ),
                Step::Copy { from, from_offset, to, to_offset, size } => {
                    let source = Keys::default()
                        .with("from", from)
                        .with("from_offset", self.items(from, *from_offset));
                    let both = source.with("to", to).with("to_offset", self.items(to, *to_offset));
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
            let keys = Keys::default().raw(key, type_of(&data.layout)).and(contents(data));
            keys.unless_default("access", *access).unless_default("host", *host)
        }
        Memory::Image(image) => {
            let size = image.dimensions().into_iter().filter(|size| *size > 0).collect_vec();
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
        let mut checks = after.iter().take_while(|step| matches!(step, Step::Check { .. }));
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
            Some(Step::Check { offset, expected, .. }) => Ok(keys
                .and(expectation(expected)?)
                .with("read_offset", offset / expected.data.layout.size())),
            _ => Ok::<_, String>(keys),
        }
    };
    let args = launch.args.iter().map(|arg| match arg {
        Arg::Value(data) => {
            Ok(Keys::default().raw("value", type_of(&data.layout)).raw("data", values(data)))
        }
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
            format!("[\n{}]", all.iter().map(|it| format!("  {},\n", it.inline())).join("")),
        ),
    };
    let Some(printed) = &launch.stdout else { return Ok(keys) };
    keys = match printed.any_of.as_slice() {
        [only] if only.is_empty() => keys.raw("stdout", "\"\""),
        [only] => keys.with("stdout", only),
        all => keys.with("stdout_any", all),
    };
    Ok(keys.unless_default("stdout_match", printed.matching))
}
