//! The optional types that a Plan plainly uses: doubles, 64-bit integers and halves.

use std::cell::LazyCell;

use regex::Regex;

use super::{Check, Offer, need};
use crate::{
    model::{
        Plan,
        plan::{
            Element, Via,
            spirv::{Capability, Module},
        },
    },
    opencl_c::{signatures::macro_names, unconditional},
    text::pattern,
};

pub fn double_words() -> &'static Regex {
    pattern!(r"\b(as_|convert_)?double(2|3|4|8|16)?\b")
}

pub fn long_words() -> &'static Regex {
    pattern!(r"\b(as_|convert_)?u?long(2|3|4|8|16)?\b")
}

impl Offer<'_> {
    pub fn has_doubles(&self) -> bool {
        self.device.capabilities.doubles || self.lists("cl_khr_fp64") || self.lists("cl_amd_fp64")
    }

    pub fn has_longs(&self) -> bool {
        !self.device.capabilities.embedded_profile
            || self.lists("cles_khr_int64")
            || self.lists("__opencl_c_int64")
    }
}

pub fn check(plan: &Plan, offer: &Offer) -> Check {
    let code = LazyCell::new(|| unconditional::code_of_build(&plan.build));
    let macros = LazyCell::new(|| macro_names(&plan.build));
    // With `#define double float`, a source gets by without the type.
    let is_written = |words: &Regex| {
        words
            .find_iter(&code)
            .any(|word| !macros.contains(word.as_str()))
    };
    let module = if plan.build.via == Via::Spirv {
        Module::read(&plan.build.source)
    } else {
        None
    };
    let declares = |capability| {
        module
            .as_ref()
            .is_some_and(|module| module.uses(capability))
    };
    let has_data = |element| plan.data().any(|data| data.holds(element));

    if !offer.has_doubles() {
        let is_used = has_data(Element::Double)
            || declares(Capability::Float64)
            || is_written(double_words());
        need(!is_used, "cl_khr_fp64")?;
    }
    if !offer.has_longs() {
        let is_used = has_data(Element::Long)
            || has_data(Element::Ulong)
            || declares(Capability::Int64)
            || is_written(long_words());
        need(!is_used, "64-bit integers")?;
    }
    // Any device can load and store halves through a pointer; only arithmetic needs the extension.
    if !offer.lists("cl_khr_fp16") {
        let is_enabled = unconditional::enabled_extensions(&code).any(|it| it == "cl_khr_fp16");
        let is_used = is_enabled && is_written(pattern!(r"\bhalf(2|3|4|8|16)?\b"));
        need(!is_used && !declares(Capability::Float16), "cl_khr_fp16")?;
    }
    Ok(())
}
