//! Types, data and expectations as keys.

use super::keys::{Keys, list};
use crate::model::plan::{Data, Element, Expected, Layout, Member, Tolerance, Values};

pub fn type_of(layout: &Layout) -> String {
    let name = |member: &Member| format!("\"{member}\"");
    match layout.0.as_slice() {
        [only] => name(only),
        members => list(members.iter().map(name)),
    }
}

fn number(element: Element, bits: u64) -> String {
    let text = element.show(bits).to_lowercase();
    if element.is_float() || text.parse::<i64>().is_ok() {
        text
    } else {
        format!("\"{text}\"")
    }
}

pub fn values(data: &Data) -> String {
    let first = |count| {
        list(
            data.scalars()
                .take(count)
                .map(|(element, _, bits)| number(element, bits)),
        )
    };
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

pub fn contents(data: &Data) -> Keys {
    match &data.values {
        Values::Cycle(cycle) if cycle.is_empty() => Keys::default().with("len", data.len),
        _ => Keys::default().raw("data", values(data)),
    }
}

pub fn expectation(expected: &Expected) -> Result<Keys, String> {
    if expected.inverted {
        return Err("a case file has no way to say piglit's `expect_test_fail`".into());
    }
    let keys = match expected.alternatives.as_slice() {
        [] => Keys::default().raw("expect", values(&expected.data)),
        others => Keys::default().raw(
            "expect_any",
            list([&expected.data].into_iter().chain(others).map(values)),
        ),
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
