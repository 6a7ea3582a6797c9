//! Reads the keys that say what memory must hold, in an argument or in a `[[read]]`.

use std::slice;

use itertools::Itertools;

use super::{
    data::{self, DataValue},
    shape::MemoryShape,
};
use crate::{
    corpus::{case_files::CaseFiles, formats::native::key_error::KeyError},
    model::plan::{Data, ExpectedValues, Layout, Tolerance, ValueType},
};

pub struct ComparisonKeys<'a> {
    pub expect: &'a Option<DataValue>,
    pub expect_any: &'a Option<Vec<DataValue>>,
    /// This is `read_offset` in an argument, and `offset` in a `[[read]]`. It counts items.
    pub offset: Option<usize>,
    pub ulp: Option<u64>,
    pub tolerance: Option<f64>,
    pub any_order: Option<bool>,
}

/// What a part of some memory must hold.
pub struct Comparison {
    pub byte_offset: usize,
    pub expected: ExpectedValues,
}

impl ComparisonKeys<'_> {
    /// Returns `None` if none of the keys is written.
    pub fn to_comparison(
        &self,
        shape: &MemoryShape,
        files: &mut CaseFiles,
    ) -> Result<Option<Comparison>, KeyError> {
        let legal_values = match (self.expect, self.expect_any) {
            (None, None) if self.has_keys_that_need_expect() => {
                let message = "nothing is compared without `expect`; add the expected values";
                return Err(message.into());
            }
            (None, None) => return Ok(None),
            (Some(value), None) => slice::from_ref(value),
            (None, Some(values)) if !values.is_empty() => values,
            _ => {
                return Err("give either `expect`, or at least one outcome in `expect_any`".into());
            }
        };

        let offset = self.offset.unwrap_or(0);
        let default_len = shape.len_from(offset);
        let mut outcomes: Vec<Data> = legal_values
            .iter()
            .map(|value| {
                data::parse_data_of_any_size(&shape.layout, value, Some(default_len), files)
            })
            .try_collect()?;
        if !outcomes.iter().map(|outcome| outcome.len).all_equal() {
            let message = "the outcomes in `expect_any` differ in length; \
                           give each the same number of values";
            return Err(message.into());
        }

        let first_outcome = outcomes.remove(0);
        let bytes = shape.byte_range(offset, first_outcome.len)?;
        let tolerance = self.to_tolerance(&shape.layout)?;
        let any_order = self.any_order.unwrap_or(false);
        if any_order && !is_sortable(&shape.layout, tolerance) {
            let message = "`any_order` compares values of one type, exactly, \
                           so it goes with no struct, `ulp` or `tolerance`";
            return Err(message.into());
        }

        if any_order || !outcomes.is_empty() {
            data::refuse_large(&first_outcome, "`any_order` and `expect_any`")?;
        }

        Ok(Some(Comparison {
            byte_offset: bytes.offset,
            expected: ExpectedValues {
                data: first_outcome,
                alternatives: outcomes,
                tolerance,
                any_order,
                inverted: false,
            },
        }))
    }

    fn has_keys_that_need_expect(&self) -> bool {
        self.offset.is_some()
            || self.ulp.is_some()
            || self.tolerance.is_some()
            || self.any_order.is_some()
    }

    fn to_tolerance(&self, layout: &Layout) -> Result<Tolerance, &'static str> {
        match (self.ulp, self.tolerance) {
            (Some(_), Some(_)) => Err("give either `ulp` or `tolerance`"),
            (None | Some(0), None) => Ok(Tolerance::Exact),
            (Some(ulp), None) if has_floats(layout) => Ok(Tolerance::Ulp(ulp)),
            (Some(_), None) => Err("`ulp` is for floats; integers take `tolerance`"),
            (None, Some(distance)) if distance.is_finite() && distance >= 0.0 => {
                Ok(Tolerance::Absolute(distance))
            }
            (None, Some(_)) => Err("`tolerance` must be a number from 0 up"),
        }
    }
}

fn has_floats(Layout(members): &Layout) -> bool {
    members
        .iter()
        .any(|ValueType(element, _)| element.is_float())
}

/// Values in any order are compared by sorting their bits.
fn is_sortable(Layout(members): &Layout, tolerance: Tolerance) -> bool {
    members.len() == 1 && tolerance == Tolerance::Exact
}
