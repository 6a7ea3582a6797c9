//! Writes the loops that fill and compare a large buffer or image piece by piece.

use super::data::{DataWriter, comparison_rule, size_array};
use crate::{
    model::plan::{Data, ExpectedValues, Image},
    report::c,
};

/// A buffer or an image in the reproducer.
pub struct MemoryVariable<'a> {
    pub name: String,
    /// This is `None` for a buffer.
    pub image: Option<&'a Image>,
}

impl MemoryVariable<'_> {
    /// Returns the arguments with which a function that moves bytes of this memory begins.
    pub fn arguments(&self) -> String {
        let name = &self.name;
        match self.image {
            Some(image) => format!(
                "{name}, {}, {}",
                size_array(Some(&image.size)),
                image.row_size()
            ),
            None => name.clone(),
        }
    }

    /// Returns the head of a loop that sets `at` and `count` for each piece of the data.
    fn each_piece(&self, data: &Data) -> String {
        let piece_len = data.piece_len(self.image.map(Image::row_size));
        format!("EACH_PIECE({}, {piece_len})", data.len)
    }
}

/// Returns the statement that gives new memory its first contents.
pub fn write_statement(memory: &MemoryVariable, data: &Data, writer: &mut DataWriter) -> String {
    let function = if memory.image.is_some() {
        "write_rows"
    } else {
        "write_buffer"
    };
    let each_piece = memory.each_piece(data);
    let arguments = memory.arguments();
    let item_size = data.layout.size();
    let piece = writer.piece_expression(data);
    format!("{each_piece} {function}({arguments}, at * {item_size}, {piece});")
}

/// Returns the statements that compare large values with what `read_function` reads from `offset`.
pub fn check_statements(
    memory: &MemoryVariable,
    read_function: &str,
    subject: &str,
    offset: usize,
    expected: &ExpectedValues,
    writer: &mut DataWriter,
) -> Vec<String> {
    let data = &expected.data;
    let item_size = data.layout.size();
    let arguments = memory.arguments();
    let actual =
        format!("{read_function}({arguments}, {offset} + at * {item_size}, count * {item_size})");

    let subject = c::string(subject);
    let rule = comparison_rule(expected, offset);
    let piece = writer.piece_expression(data);
    vec![
        memory.each_piece(data),
        format!(
            "    expect_piece({subject}, {actual},\n                     {rule}, at, {piece});"
        ),
        format!(
            "expect_no_wrong_piece({});",
            data.len * data.layout.scalar_count()
        ),
    ]
}
