//! The value of an `arg_in` or `arg_out`, and the numbers in it.

use itertools::Itertools;
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error as ValueError};

use crate::model::{
    limits,
    plan::{
        Access, Arg, Data, Element, Expected, HostMemory, Image, ImageKind, Layout, Member, Memory,
        Sampler, Tolerance, Values,
    },
};

pub enum Argument {
    Plain(Arg),
    Memory {
        memory: Memory,
        filled: bool,
        expected: Option<Expected>,
    },
}

impl Argument {
    /// With its index.
    pub fn read(text: &str, is_output: bool) -> Result<(usize, Self), String> {
        let text = text
            .to_ascii_lowercase()
            .replace('[', " [ ")
            .replace(']', " ] ");
        let words = text.split_whitespace().collect_vec();
        let (words, tolerance) = match words.iter().position(|word| *word == "tolerance") {
            Some(at) => (&words[..at], &words[at + 1..]),
            None => (&words[..], &[][..]),
        };
        let [index, form @ ..] = words else {
            return Err("the argument is empty".into());
        };
        let index = index
            .parse()
            .map_err(|_| format!("`{index}` is not an argument's index"))?;
        let plain = |arg| {
            if is_output {
                Err("this cannot be an output".into())
            } else {
                Ok((index, Self::Plain(arg)))
            }
        };
        let (data, image) = match form {
            ["buffer", _, "[", _, "]", "null"] => return plain(Arg::Null),
            ["buffer", member, "[", len, "]", values @ ..] => {
                (buffer(member.parse()?, size(len)?, values)?, None)
            }
            ["buffer", ..] => return Err("a buffer is written `buffer TYPE[N] DATA`".into()),
            ["image", member, rest @ ..] => {
                let (values, settings) = rest.split_at(
                    rest.iter()
                        .take_while(|it| !it.starts_with("image_"))
                        .count(),
                );
                let image = image(member.parse()?, values, settings, is_output)?;
                (image.data.clone(), Some(image))
            }
            ["sampler", settings @ ..] => return plain(Arg::Sampler(sampler(settings)?)),
            [member, values @ ..] => return plain(Arg::Value(buffer(member.parse()?, 1, values)?)),
            [] => return Err("the argument has no type".into()),
        };
        let tolerance = tolerance_of(data.layout.0[0].0, tolerance)?;
        let expected = is_output.then(|| Expected {
            tolerance,
            ..Expected::exactly(data.clone())
        });
        let data = if is_output {
            Data {
                values: Values::Cycle(Vec::new()),
                ..data
            }
        } else {
            data
        };
        let memory = match image {
            Some(image) => Memory::Image(Image { data, ..image }),
            None => Memory::Buffer {
                data,
                access: Access::ReadWrite,
                host: HostMemory::Copy,
            },
        };
        Ok((
            index,
            Self::Memory {
                memory,
                filled: !is_output,
                expected,
            },
        ))
    }

    /// An index that is both an input and an output is one buffer.
    pub fn merge(self, other: Self) -> Result<Self, String> {
        match (self, other) {
            (
                Self::Memory {
                    memory,
                    filled: true,
                    expected: None,
                },
                Self::Memory {
                    filled: false,
                    expected: Some(expected),
                    ..
                },
            )
            | (
                Self::Memory {
                    filled: false,
                    expected: Some(expected),
                    ..
                },
                Self::Memory {
                    memory,
                    filled: true,
                    expected: None,
                },
            ) => {
                if !matches!(&memory, Memory::Buffer { data, .. } if data.size() == expected.data.size())
                {
                    return Err(
                        "an input and an output with one index must be buffers of one size".into(),
                    );
                }
                Ok(Self::Memory {
                    memory,
                    filled: true,
                    expected: Some(expected),
                })
            }
            _ => Err("the test has this argument already".into()),
        }
    }
}

/// Three numbers, of which the first `dimensions` count; `None` for `NULL`.
pub fn sizes(text: &str, dimensions: usize) -> Result<Option<Vec<usize>>, String> {
    match text.split_whitespace().collect_vec()[..] {
        [word] if word.eq_ignore_ascii_case("null") => Ok(None),
        [x, y, z] => [x, y, z]
            .into_iter()
            .take(dimensions)
            .map(size)
            .try_collect()
            .map(Some),
        _ => Err("a size is three numbers, or NULL".into()),
    }
}

fn size(word: &str) -> Result<usize, String> {
    integer(word)
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| format!("`{word}` is not a size"))
}

/// As C writes it.
fn integer(word: &str) -> Option<i128> {
    let (sign, digits) = word
        .strip_prefix('-')
        .map_or((1, word.trim_start_matches('+')), |rest| (-1, rest));
    let (radix, digits) = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => (16, digits),
        None => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    u64::from_str_radix(digits, radix)
        .ok()
        .map(|number| sign * i128::from(number))
}

fn float(word: &str) -> Option<f64> {
    let exponent = if word.contains('p') { "" } else { "p0" };
    word.parse()
        .ok()
        .or_else(|| hexfloat2::parse(&format!("{word}{exponent}")).ok())
}

fn bits(element: Element, word: &str) -> Result<u64, String> {
    let bits = if element.is_float() {
        float(word).map(|value| {
            let nearest = element.bits_of_float(value);
            // piglit narrows to half by cutting bits off, and its files are written to that.
            let went_up = element == Element::Half
                && element.float(nearest).abs() > value.abs()
                && value.abs() < 65536.0;
            nearest - u64::from(went_up)
        })
    } else {
        integer(word)
            .filter(|value| *value >= 0 || element.is_signed())
            .map(|it| element.bits_of_integer(it))
    };
    bits.ok_or_else(|| format!("`{word}` is not a value of type {element}"))
}

fn buffer(
    member @ Member(element, width): Member,
    len: usize,
    words: &[&str],
) -> Result<Data, String> {
    let layout = Layout(vec![member]);
    if !(1..=limits::BUFFER / layout.size()).contains(&len) {
        return Err(format!(
            "a buffer or an image has from one item to {}",
            limits::describe(limits::BUFFER)
        ));
    }
    let words = match words {
        ["random"] => &[],
        ["repeat", pattern @ ..] if !pattern.is_empty() => pattern,
        _ if words.len() == len * width => words,
        _ => {
            return Err(format!(
                "expected {} values, and there are {}",
                len * width,
                words.len()
            ));
        }
    };
    let values = Values::Cycle(words.iter().map(|word| bits(element, word)).try_collect()?);
    Ok(Data {
        layout,
        len,
        values,
    })
}

fn tolerance_of(element: Element, words: &[&str]) -> Result<Tolerance, String> {
    let amount = |word| {
        let number = if element.is_float() {
            float(word)
        } else {
            integer(word).map(|it| it as f64)
        };
        number
            .filter(|it| it.is_finite() && *it >= 0.0)
            .ok_or_else(|| format!("`{word}` is not a tolerance"))
    };
    match words {
        [] => Ok(Tolerance::Exact),
        [most] => amount(most).map(Tolerance::Absolute),
        [most, "ulp"] if element.is_float() => amount(most).map(Tolerance::Gaps),
        _ => Err("a tolerance is a number, and for floats may end in `ulp`".into()),
    }
}

fn setting<'a>(settings: &[&'a str], key: &str) -> Result<&'a str, String> {
    let pair = settings.iter().tuples().find(|(name, _)| **name == key);
    pair.map(|(_, value)| *value)
        .ok_or_else(|| format!("`{key}` is missing"))
}

fn named<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    T::deserialize(word.into_deserializer()).map_err(|error: ValueError| error.to_string())
}

fn image(
    member: Member,
    values: &[&str],
    settings: &[&str],
    is_output: bool,
) -> Result<Image, String> {
    if setting(settings, "image_type")? != "2d" {
        return Err("`image_type` must be 2d".into());
    }
    let [width, height] = [
        size(setting(settings, "image_width")?)?,
        size(setting(settings, "image_height")?)?,
    ];
    let image = Image {
        kind: ImageKind::Plane,
        size: [width, height, 1],
        order: named(setting(settings, "image_channel_order")?)?,
        channel: named(setting(settings, "image_channel_data_type")?)?,
        access: if is_output {
            Access::WriteOnly
        } else {
            Access::ReadOnly
        },
        data: buffer(member, width.saturating_mul(height), values)?,
    };
    if image.data.layout.size() != image.order.channels() * image.channel.element().size() {
        return Err("the image's type is not the size of its pixel".into());
    }
    Ok(image)
}

fn sampler(settings: &[&str]) -> Result<Sampler, String> {
    Ok(Sampler {
        normalized: super::flag(setting(settings, "normalized_coords")?)?,
        addressing: named(&setting(settings, "addressing_mode")?.replace('_', "-"))?,
        filter: named(setting(settings, "filter_mode")?)?,
    })
}
