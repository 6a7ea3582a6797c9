//! Buffers: what is in them at first, and what is expected of them later.

use std::ops::Range;

use super::{At, Mistake, ensure, header::Free, values};
use crate::model::plan::{Data, Expected, Layout, Step, Tolerance, Values};

/// A memory object as later steps see it.
#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub layout: Layout,
    pub len: usize,
}

impl Shape {
    /// The offset and size in bytes of `len` items from `offset`, which must lie inside.
    pub fn range(&self, offset: usize, len: usize) -> Result<(usize, usize), String> {
        let inside = len > 0 && offset.checked_add(len).is_some_and(|end| end <= self.len);
        ensure(
            inside,
            format!(
                "{len} items from item {offset} do not fit in a buffer of {}",
                self.len
            ),
        )?;
        Ok((offset * self.layout.size(), len * self.layout.size()))
    }

    /// How many items follow `offset`; at least one, so that `range` names the real mistake.
    pub fn rest(&self, offset: usize) -> usize {
        self.len.saturating_sub(offset).max(1)
    }
}

/// With a larger `len`, the data repeats. Without data, it is zeros.
pub fn contents(
    layout: &Layout,
    len: Option<usize>,
    data: &Option<Free>,
    span: Range<usize>,
) -> Result<Data, Mistake> {
    let Some(data) = data else {
        return len
            .ok_or_else(|| "a buffer needs `data` or `len`".to_owned())
            .and_then(|len| values::sized(layout, len, Values::Cycle(Vec::new())))
            .at(span);
    };
    let given = values::data(layout, data, len)?;
    let len = len.unwrap_or(given.len);
    ensure(
        given.len <= len,
        format!("`data` has {} items, but `len` is {len}", given.len),
    )
    .at(span.clone())?;
    ensure(
        given.len == len || data.get_ref().is_array(),
        "the series and the buffer have different `len`s",
    )
    .at(span.clone())?;
    values::sized(layout, len, given.values).at(span)
}

/// The keys that say what memory must hold.
pub struct Wanted<'a> {
    pub expect: &'a Option<Free>,
    pub expect_any: &'a Option<Vec<Free>>,
    pub offset: Option<usize>,
    pub ulp: Option<u64>,
    pub tolerance: Option<f64>,
    pub any_order: Option<bool>,
}

impl Wanted<'_> {
    pub fn is_stated(&self) -> bool {
        self.expect.is_some() || self.expect_any.is_some()
    }

    pub fn check(
        &self,
        shape: &Shape,
        subject: String,
        map: bool,
        span: Range<usize>,
    ) -> Result<Option<Step>, Mistake> {
        let legal = match (self.expect, self.expect_any) {
            (Some(only), None) => std::slice::from_ref(only),
            (None, Some(several)) if !several.is_empty() => several,
            (None, None) => {
                let idle = self.offset.is_none()
                    && self.ulp.is_none()
                    && self.tolerance.is_none()
                    && self.any_order.is_none();
                return ensure(idle, "nothing is compared without `expect`")
                    .map(|()| None)
                    .at(span);
            }
            _ => {
                return Err(
                    "give either `expect`, or at least one outcome in `expect_any`".to_owned(),
                )
                .at(span);
            }
        };
        let offset = self.offset.unwrap_or(0);
        let mut alternatives: Vec<_> = legal
            .iter()
            .map(|values| values::data(&shape.layout, values, Some(shape.rest(offset))))
            .collect::<Result<_, _>>()?;
        let data = alternatives.remove(0);
        ensure(
            alternatives.iter().all(|other| other.len == data.len),
            "the outcomes in `expect_any` differ in length",
        )
        .at(span.clone())?;
        let (offset, _) = shape.range(offset, data.len).at(span.clone())?;
        let tolerance = self.tolerance(&shape.layout).at(span)?;
        let expected = Expected {
            data,
            alternatives,
            tolerance,
            any_order: self.any_order == Some(true),
            inverted: false,
        };
        Ok(Some(Step::Check {
            name: shape.name.clone(),
            subject,
            offset,
            expected,
            map,
        }))
    }

    fn tolerance(&self, layout: &Layout) -> Result<Tolerance, String> {
        let tolerance = match (self.ulp, self.tolerance) {
            (Some(_), Some(_)) => return Err("give either `ulp` or `tolerance`".to_owned()),
            (Some(ulp @ 1..), None) => {
                ensure(
                    layout.0.iter().any(|member| member.0.is_float()),
                    "`ulp` is for floats; integers take `tolerance`",
                )?;
                Tolerance::Ulp(ulp)
            }
            (None, Some(most)) => {
                ensure(
                    most.is_finite() && most >= 0.0,
                    "`tolerance` must be a number from 0 up",
                )?;
                Tolerance::Absolute(most)
            }
            _ => Tolerance::Exact,
        };
        let sortable = layout.0.len() == 1 && tolerance == Tolerance::Exact;
        ensure(
            self.any_order != Some(true) || sortable,
            "`any_order` compares values of one type, exactly",
        )?;
        Ok(tolerance)
    }
}
