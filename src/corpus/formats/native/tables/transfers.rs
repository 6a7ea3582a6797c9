//! Reads `[[write]]`, `[[fill]]`, `[[copy]]` and `[[read]]`, the host's steps on named buffers.
//!
//! Offsets and lengths count items in these tables, and bytes in the Plan.

use serde::Deserialize;

use super::buffers::NamedBuffers;
use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::native::{
            key_error::KeyError,
            values::{
                comparison::ComparisonKeys,
                data::{self, DataValue},
            },
        },
    },
    model::plan::Step,
};

/// `clEnqueueFillBuffer` takes no pattern of more bytes than this.
const MAX_PATTERN_SIZE: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[write]]` table")]
pub struct WriteTable {
    buffer: String,
    #[serde(default)]
    offset: usize,
    data: DataValue,
    #[serde(default)]
    map: bool,
}

impl WriteTable {
    pub fn to_step(&self, buffers: &NamedBuffers, files: &mut CaseFiles) -> Result<Step, KeyError> {
        let shape = buffers.shape_of(&self.buffer)?;
        let default_len = shape.len_from(self.offset);
        let data = data::parse_data(&shape.layout, &self.data, Some(default_len), files)?;
        let bytes = shape.byte_range(self.offset, data.len)?;

        Ok(Step::Write {
            name: self.buffer.clone(),
            offset: bytes.offset,
            data,
            map: self.map,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[fill]]` table")]
pub struct FillTable {
    buffer: String,
    #[serde(default)]
    offset: usize,
    len: Option<usize>,
    data: DataValue,
}

impl FillTable {
    pub fn to_step(&self, buffers: &NamedBuffers, files: &mut CaseFiles) -> Result<Step, KeyError> {
        let shape = buffers.shape_of(&self.buffer)?;
        let pattern = data::parse_data(&shape.layout, &self.data, None, files)?;
        let len = self.len.unwrap_or(shape.len_from(self.offset));
        let bytes = shape.byte_range(self.offset, len)?;

        let pattern_size = pattern.size();
        if !pattern_size.is_power_of_two() || pattern_size > MAX_PATTERN_SIZE {
            return Err(format!(
                "a fill's pattern must be a power of two of at most {MAX_PATTERN_SIZE} bytes, \
                 and this `data` has {pattern_size}"
            )
            .into());
        }
        if !bytes.offset.is_multiple_of(pattern_size) || !bytes.size.is_multiple_of(pattern_size) {
            return Err(format!(
                "a fill's pattern must divide its offset and length; \
                 make `offset` and `len` multiples of {}",
                pattern.len
            )
            .into());
        }

        Ok(Step::Fill {
            name: self.buffer.clone(),
            offset: bytes.offset,
            size: bytes.size,
            pattern,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[copy]]` table")]
pub struct CopyTable {
    from: String,
    #[serde(default)]
    from_offset: usize,
    to: String,
    #[serde(default)]
    to_offset: usize,
    len: Option<usize>,
}

impl CopyTable {
    pub fn to_step(&self, buffers: &NamedBuffers) -> Result<Step, String> {
        let source = buffers.shape_of(&self.from)?;
        let target = buffers.shape_of(&self.to)?;
        if source.layout.size() != target.layout.size() {
            return Err(format!(
                "the two buffers' items differ in size; give `{}` and `{}` types of one size",
                self.from, self.to
            ));
        }

        let len = self.len.unwrap_or(source.len_from(self.from_offset));
        let source_bytes = source.byte_range(self.from_offset, len)?;
        let target_bytes = target.byte_range(self.to_offset, len)?;
        Ok(Step::Copy {
            from: self.from.clone(),
            from_offset: source_bytes.offset,
            to: self.to.clone(),
            to_offset: target_bytes.offset,
            size: source_bytes.size,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[read]]` table")]
pub struct ReadTable {
    buffer: String,
    offset: Option<usize>,
    #[serde(default)]
    map: bool,
    expect: Option<DataValue>,
    expect_any: Option<Vec<DataValue>>,
    ulp: Option<u64>,
    tolerance: Option<f64>,
    any_order: Option<bool>,
}

impl ReadTable {
    pub fn to_step(&self, buffers: &NamedBuffers, files: &mut CaseFiles) -> Result<Step, KeyError> {
        let shape = buffers.shape_of(&self.buffer)?;
        let keys = ComparisonKeys {
            expect: &self.expect,
            expect_any: &self.expect_any,
            offset: self.offset,
            ulp: self.ulp,
            tolerance: self.tolerance,
            any_order: self.any_order,
        };
        let Some(comparison) = keys.to_comparison(shape, files)? else {
            return Err("a `[[read]]` needs `expect`, with the values that it must find".into());
        };

        Ok(Step::Check {
            name: self.buffer.clone(),
            subject: format!("buffer {}", self.buffer),
            offset: comparison.byte_offset,
            expected: comparison.expected,
            map: self.map,
        })
    }
}
