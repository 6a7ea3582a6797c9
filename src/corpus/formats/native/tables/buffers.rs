//! Reads the `[buffers]` table, whose buffers have names and last for the whole case.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::native::{
            key_error::{KeyError, Locate},
            values::{
                data::{self, DataValue, TypeValue},
                shape::MemoryShape,
            },
        },
        suggestions::unknown_name_message,
    },
    model::plan::{Access, HostMemory, Memory, Step},
};

/// One entry of `[buffers]`. With a `parent`, it is a sub-buffer.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `type` or `parent`")]
pub struct BufferTable {
    r#type: Option<TypeValue>,
    len: Option<usize>,
    data: Option<DataValue>,
    access: Option<Access>,
    host: Option<HostMemory>,
    parent: Option<String>,
    offset: Option<usize>,
}

/// The buffers that have been declared, and that steps may name.
#[derive(Default)]
pub struct NamedBuffers {
    shapes: BTreeMap<String, MemoryShape>,
}

impl NamedBuffers {
    pub fn shape_of(&self, name: &str) -> Result<&MemoryShape, String> {
        if self.shapes.is_empty() {
            return Err(format!(
                "unknown buffer `{name}`; declare it under `[buffers]`"
            ));
        }
        self.shapes.get(name).ok_or_else(|| {
            let known_names = self.shapes.keys().map(String::as_str);
            unknown_name_message("buffer", name, known_names)
        })
    }

    /// Returns the steps that create these buffers. Sub-buffers come last, after their parents.
    pub fn declare_all(
        &mut self,
        tables: &BTreeMap<Spanned<String>, BufferTable>,
        files: &mut CaseFiles,
    ) -> Result<Vec<Step>, KeyError> {
        let (sub_buffers, buffers): (Vec<_>, Vec<_>) =
            tables.iter().partition(|(_, table)| table.parent.is_some());

        for (name, table) in &sub_buffers {
            let is_nested = sub_buffers
                .iter()
                .any(|(other_name, _)| table.parent.as_ref() == Some(other_name.get_ref()));
            if is_nested {
                let message = "a sub-buffer's parent cannot be a sub-buffer; \
                               name the whole buffer as its `parent`";
                return Err(KeyError::at(name, message));
            }
        }

        let mut steps = Vec::new();
        for (name, table) in buffers.into_iter().chain(sub_buffers) {
            steps.push(self.declare(name.get_ref(), table, files).at(name)?);
        }
        Ok(steps)
    }

    fn declare(
        &mut self,
        name: &str,
        table: &BufferTable,
        files: &mut CaseFiles,
    ) -> Result<Step, KeyError> {
        if !is_plain_name(name) || is_argument_name(name) {
            return Err(format!(
                "`{name}` cannot name a buffer: use letters, digits and `_`, \
                 and not arg0, arg1 and so on"
            )
            .into());
        }

        let memory = match (&table.r#type, &table.parent) {
            (Some(item_type), None) if table.offset.is_none() => {
                self.declare_buffer(name, item_type, table, files)?
            }
            (None, Some(parent)) if !table.has_keys_of_a_whole_buffer() => {
                self.declare_sub_buffer(name, parent, table)?
            }
            _ => {
                let message = "a named buffer has a `type`; \
                               a sub-buffer has only `parent`, `offset` and `len`";
                return Err(message.into());
            }
        };
        Ok(Step::Create {
            name: name.to_owned(),
            memory,
        })
    }

    fn declare_buffer(
        &mut self,
        name: &str,
        item_type: &TypeValue,
        table: &BufferTable,
        files: &mut CaseFiles,
    ) -> Result<Memory, KeyError> {
        let layout = data::parse_type(item_type)?;
        let data = data::initial_contents(&layout, table.len, &table.data, files)?;

        self.shapes.insert(name.to_owned(), MemoryShape::of(&data));
        Ok(data::buffer(data, table.access, table.host)?)
    }

    fn declare_sub_buffer(
        &mut self,
        name: &str,
        parent: &str,
        table: &BufferTable,
    ) -> Result<Memory, String> {
        let parent_shape = self.shape_of(parent)?;
        let offset = table.offset.unwrap_or(0);
        let len = table.len.unwrap_or(parent_shape.len_from(offset));
        let bytes = parent_shape.byte_range(offset, len)?;

        let layout = parent_shape.layout.clone();
        self.shapes
            .insert(name.to_owned(), MemoryShape { layout, len });
        Ok(Memory::SubBuffer {
            parent: parent.to_owned(),
            offset: bytes.offset,
            size: bytes.size,
        })
    }
}

impl BufferTable {
    fn has_keys_of_a_whole_buffer(&self) -> bool {
        self.data.is_some() || self.access.is_some() || self.host.is_some()
    }
}

/// A reproducer uses the name in C, so it has to be an identifier there.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The memory that lasts for one launch is named `arg0`, `arg1` and so on.
fn is_argument_name(name: &str) -> bool {
    name.strip_prefix("arg")
        .is_some_and(|index| index.parse::<usize>().is_ok())
}
