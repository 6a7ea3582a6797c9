//! What a device's single-precision arithmetic need not have.

use opencl_sys::{
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST,
};

use super::{Check, Offer, need};
use crate::model::{
    Mismatch, Outcome, Plan,
    plan::{Data, Element, Step, options},
};

/// The embedded profile allows built-in functions up to 8192 ulp, which is about this share.
const EMBEDDED_ERROR: f32 = 1e-3;

pub fn check(plan: &Plan, offer: &Offer) -> Check {
    let passes = plan.build.passes();
    if passes
        .iter()
        .flat_map(|pass| options::split(pass))
        .any(|it| it == options::CORRECT_ROUNDING)
    {
        let config = offer.device.capabilities.float_config.unwrap_or(0);
        let rounds_correctly = config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0;
        need(
            rounds_correctly,
            "correctly rounded division and square roots",
        )?;
    }
    if lacks(offer, CL_FP_INF_NAN) {
        need(
            floats(plan.data()).all(f32::is_finite),
            "infinities and NaNs",
        )?;
    }
    if lacks(offer, CL_FP_ROUND_TO_NEAREST) {
        need(
            !expected(plan).any(|data| data.holds(Element::Float)),
            "rounding to nearest",
        )?;
    }
    Ok(())
}

pub fn explain(failure: &Outcome, plan: &Plan, offer: &Offer) -> Check {
    let Some(wrong) = wrong_floats(failure, plan) else {
        return Ok(());
    };
    if lacks(offer, CL_FP_DENORM) && floats(plan.data()).any(f32::is_subnormal) {
        need(
            !wrong.iter().all(WrongFloat::may_be_flushed),
            "denormal floats",
        )?;
    }
    if offer.device.capabilities.embedded_profile {
        need(
            !wrong.iter().all(WrongFloat::is_close),
            "the accuracy of the full profile",
        )?;
    }
    Ok(())
}

/// A device that does not state its capabilities is held to those of the full profile.
fn lacks(offer: &Offer, bit: u64) -> bool {
    offer
        .device
        .capabilities
        .float_config
        .is_some_and(|config| config & bit == 0)
}

fn expected(plan: &Plan) -> impl Iterator<Item = &Data> {
    plan.steps.iter().filter_map(|step| match step {
        Step::Check { expected, .. } => Some(&expected.data),
        _ => None,
    })
}

fn floats<'a>(data: impl Iterator<Item = &'a Data>) -> impl Iterator<Item = f32> {
    let bits = data.flat_map(|data| data.listed_bits(Element::Float));
    bits.map(|bits| f32::from_bits(bits as u32))
}

struct WrongFloat {
    expected: f32,
    actual: f32,
}

impl WrongFloat {
    /// A flushed result is zero, and a flushed operand moves a sum by less than the least float.
    fn may_be_flushed(&self) -> bool {
        self.actual == 0.0 || (self.expected - self.actual).abs() <= f32::MIN_POSITIVE
    }

    fn is_close(&self) -> bool {
        (self.expected - self.actual).abs() <= EMBEDDED_ERROR * self.expected.abs()
    }
}

/// The wrong values that the failure lists, if they are floats.
fn wrong_floats(failure: &Outcome, plan: &Plan) -> Option<Vec<WrongFloat>> {
    let Some(Mismatch::Values { subject, first, .. }) = &failure.mismatch else {
        return None;
    };
    let compares_floats = |step: &Step| {
        matches!(step, Step::Check { subject: checked, expected, .. }
            if checked == subject && expected.data.holds(Element::Float))
    };
    if first.is_empty() || !plan.steps.iter().any(compares_floats) {
        return None;
    }
    let read = first.iter().map(|wrong| {
        let expected = wrong.expected.parse().ok()?;
        Some(WrongFloat {
            expected,
            actual: wrong.actual.parse().ok()?,
        })
    });
    read.collect()
}
