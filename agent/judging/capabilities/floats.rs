//! Finds the optional parts of single-precision arithmetic that a Plan relies on.

use opencl_sys::{
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST,
    cl_device_fp_config,
};

use super::support::{DeviceSupport, SkipReason, require};
use crate::model::{
    Mismatch, Outcome, Plan,
    plan::{Element, Step, options},
};

/// The embedded profile lets built-in functions be off by 8192 ulp, which is about this much.
const EMBEDDED_RELATIVE_ERROR: f32 = 1e-3;

/// Checks what the options and the data of a Plan show that it needs.
pub fn check(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    if asks_for_correct_rounding(plan) {
        let config = support.capabilities.float_config.unwrap_or(0);
        require(
            config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            "correctly rounded division and square roots",
        )?;
    }
    if is_known_to_lack(support, CL_FP_INF_NAN) {
        let all_are_finite = listed_floats(plan).all(f32::is_finite);
        require(all_are_finite, "infinities and NaNs")?;
    }
    if is_known_to_lack(support, CL_FP_ROUND_TO_NEAREST) {
        require(!checks_floats(plan), "rounding to nearest")?;
    }
    Ok(())
}

/// Checks whether the device is allowed to give the wrong floats of this failure.
pub fn check_failure(
    failure: &Outcome,
    plan: &Plan,
    support: &DeviceSupport,
) -> Result<(), SkipReason> {
    let Some(wrong_floats) = wrong_floats(failure, plan) else {
        return Ok(());
    };

    if is_known_to_lack(support, CL_FP_DENORM) && listed_floats(plan).any(f32::is_subnormal) {
        let is_explained = wrong_floats.iter().all(WrongFloat::may_be_flushed_denormal);
        require(!is_explained, "denormal floats")?;
    }
    if support.capabilities.is_embedded_profile {
        let is_explained = wrong_floats.iter().all(WrongFloat::has_embedded_accuracy);
        require(!is_explained, "the accuracy of the full profile")?;
    }
    Ok(())
}

/// A device that does not state its configuration is held to that of the full profile.
fn is_known_to_lack(support: &DeviceSupport, flag: cl_device_fp_config) -> bool {
    let config = support.capabilities.float_config;
    config.is_some_and(|config| config & flag == 0)
}

fn asks_for_correct_rounding(plan: &Plan) -> bool {
    let passes = plan.build.options_of_each_pass();
    let mut all_options = passes.iter().flat_map(|pass| options::split(pass));
    all_options.any(|option| option == options::CORRECT_ROUNDING)
}

fn checks_floats(plan: &Plan) -> bool {
    plan.steps.iter().any(|step| match step {
        Step::Check { expected, .. } => expected.data.has_element(Element::Float),
        _ => false,
    })
}

/// Returns the floats that the Plan lists, as input or as expected values.
fn listed_floats(plan: &Plan) -> impl Iterator<Item = f32> {
    plan.data()
        .flat_map(|data| data.listed_bits(Element::Float))
        .map(|bits| f32::from_bits(bits as u32))
}

struct WrongFloat {
    expected: f32,
    actual: f32,
}

impl WrongFloat {
    /// A flushed result is zero, and a flushed operand moves a sum by less than the smallest
    /// normal float.
    fn may_be_flushed_denormal(&self) -> bool {
        self.actual == 0.0 || self.error() <= f32::MIN_POSITIVE
    }

    /// No other value is close to an infinity, though any error is within a share of one.
    fn has_embedded_accuracy(&self) -> bool {
        self.expected.is_finite() && self.error() <= EMBEDDED_RELATIVE_ERROR * self.expected.abs()
    }

    fn error(&self) -> f32 {
        (self.expected - self.actual).abs()
    }
}

/// Returns the wrong values that the failure lists, if it lists some and they are floats.
fn wrong_floats(failure: &Outcome, plan: &Plan) -> Option<Vec<WrongFloat>> {
    let Some(Mismatch::Values {
        subject,
        first: differences,
        ..
    }) = &failure.mismatch
    else {
        return None;
    };
    if differences.is_empty() || !subject_holds_floats(plan, subject) {
        return None;
    }

    let mut wrong_floats = Vec::new();
    for difference in differences {
        wrong_floats.push(WrongFloat {
            expected: difference.expected.parse().ok()?,
            actual: difference.actual.parse().ok()?,
        });
    }
    Some(wrong_floats)
}

fn subject_holds_floats(plan: &Plan, failed_subject: &str) -> bool {
    plan.steps.iter().any(|step| match step {
        Step::Check {
            subject, expected, ..
        } => subject == failed_subject && expected.data.has_element(Element::Float),
        _ => false,
    })
}
