//! Parses the value of an `arg_in` or an `arg_out`, such as `0 buffer int[2] 5 6 tolerance 1`.

use itertools::Itertools;

use super::{image_and_sampler, values};
use crate::model::plan::{
    Access, Arg, Data, ExpectedValues, HostMemory, Image, Memory, Tolerance, ValueType, Values,
};

/// Whether the key is `arg_in` or `arg_out`.
#[derive(Clone, Copy)]
pub enum Direction {
    Input,
    Output,
}

pub enum Argument {
    /// A value, a sampler or a null pointer needs no memory.
    Plain(Arg),
    Input(Memory),
    /// The memory starts as zeros.
    Output {
        memory: Memory,
        expected: ExpectedValues,
    },
    InputAndOutput {
        memory: Memory,
        expected: ExpectedValues,
    },
}

impl Argument {
    /// Returns the index of the kernel's parameter, and the argument for it.
    pub fn parse_with_index(text: &str, direction: Direction) -> Result<(usize, Self), String> {
        let text = text
            .to_ascii_lowercase()
            .replace('[', " [ ")
            .replace(']', " ] ");
        let words = text.split_whitespace().collect_vec();
        let (words, tolerance_words) = match words.iter().position(|word| *word == "tolerance") {
            Some(position) => (&words[..position], &words[position + 1..]),
            None => (&words[..], &[][..]),
        };

        let [index, words @ ..] = words else {
            return Err(
                "the argument is empty; write its index, type and values, such as `0 int 5`".into(),
            );
        };
        let index = index.parse().map_err(|_| {
            format!("`{index}` is not an argument's index; start with a number, counted from 0")
        })?;
        Ok((index, Self::parse(words, tolerance_words, direction)?))
    }

    fn parse(
        words: &[&str],
        tolerance_words: &[&str],
        direction: Direction,
    ) -> Result<Self, String> {
        let tolerance_for = |ValueType(element, _)| values::tolerance(element, tolerance_words);

        match words {
            ["buffer", _, "[", _, "]", "null"] => Self::plain(Arg::Null, direction),
            ["buffer", item_type, "[", len, "]", numbers @ ..] => {
                let item_type = item_type.parse()?;
                let data = values::data(item_type, values::size(len)?, numbers)?;
                Ok(Self::buffer(data, tolerance_for(item_type)?, direction))
            }
            ["buffer", ..] => Err("a buffer is written `buffer TYPE[N] DATA`".into()),
            ["image", pixel_type, rest @ ..] => {
                let pixel_type = pixel_type.parse()?;
                let access = match direction {
                    Direction::Input => Access::ReadOnly,
                    Direction::Output => Access::WriteOnly,
                };
                let image = image_and_sampler::image(pixel_type, rest, access)?;
                Ok(Self::image(image, tolerance_for(pixel_type)?, direction))
            }
            ["sampler", settings @ ..] => {
                let sampler = image_and_sampler::sampler(settings)?;
                Self::plain(Arg::Sampler(sampler), direction)
            }
            [value_type, numbers @ ..] => {
                let value = values::data(value_type.parse()?, 1, numbers)?;
                Self::plain(Arg::Value(value), direction)
            }
            [] => {
                Err("the argument has no type; write one after the index, as in `0 int 5`".into())
            }
        }
    }

    fn plain(argument: Arg, direction: Direction) -> Result<Self, String> {
        match direction {
            Direction::Input => Ok(Self::Plain(argument)),
            Direction::Output => Err(
                "this cannot be an output; `arg_out` takes a buffer or an image with its values"
                    .into(),
            ),
        }
    }

    fn buffer(data: Data, tolerance: Tolerance, direction: Direction) -> Self {
        let buffer_with = |data| Memory::Buffer {
            data,
            access: Access::ReadWrite,
            host: HostMemory::Copy,
        };
        match direction {
            Direction::Input => Self::Input(buffer_with(data)),
            Direction::Output => Self::Output {
                memory: buffer_with(zeros_like(&data)),
                expected: expected_within(data, tolerance),
            },
        }
    }

    fn image(image: Image, tolerance: Tolerance, direction: Direction) -> Self {
        match direction {
            Direction::Input => Self::Input(Memory::Image(image)),
            Direction::Output => Self::Output {
                memory: Memory::Image(Image {
                    data: zeros_like(&image.data),
                    ..image
                }),
                expected: expected_within(image.data, tolerance),
            },
        }
    }

    /// Joins an input and an output that have the same index into one buffer.
    pub fn merge(self, other: Self) -> Result<Self, String> {
        let ((Self::Input(memory), Self::Output { expected, .. })
        | (Self::Output { expected, .. }, Self::Input(memory))) = (self, other)
        else {
            return Err("the test has this argument already; give it another index".into());
        };

        match &memory {
            Memory::Buffer { data, .. } if data.size() == expected.data.size() => {
                Ok(Self::InputAndOutput { memory, expected })
            }
            _ => Err("an input and an output with one index must be buffers of one size".into()),
        }
    }
}

fn zeros_like(data: &Data) -> Data {
    Data {
        layout: data.layout.clone(),
        len: data.len,
        values: Values::Cycle(Vec::new()),
    }
}

fn expected_within(data: Data, tolerance: Tolerance) -> ExpectedValues {
    ExpectedValues {
        tolerance,
        ..ExpectedValues::exactly(data)
    }
}
