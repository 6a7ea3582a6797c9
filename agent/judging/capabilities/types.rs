//! Finds the optional types that a Plan plainly uses: doubles, 64-bit integers and halves.

use std::{cell::OnceCell, collections::HashSet};

use regex::Regex;

use super::support::{DeviceSupport, SkipReason, require};
use crate::{
    model::{
        Plan,
        plan::{
            BuildMethod, Element,
            spirv::{Capability, Module},
        },
    },
    opencl_c::{signatures::macro_names, unconditional},
    text::pattern,
};

pub fn check(plan: &Plan, support: &DeviceSupport) -> Result<(), SkipReason> {
    let usage = TypeUsage::of(plan);
    if !support.has_doubles() {
        require(!usage.uses_doubles(), "cl_khr_fp64")?;
    }
    if !support.has_64_bit_integers() {
        require(!usage.uses_64_bit_integers(), "64-bit integers")?;
    }
    if !support.has_extension("cl_khr_fp16") {
        require(!usage.computes_with_halves(), "cl_khr_fp16")?;
    }
    Ok(())
}

/// Matches `double`, its vectors, and the functions that convert to them.
pub fn double_names() -> &'static Regex {
    pattern!(r"\b(as_|convert_)?double(2|3|4|8|16)?\b")
}

/// Matches `long`, `ulong`, their vectors, and the functions that convert to them.
pub fn long_names() -> &'static Regex {
    pattern!(r"\b(as_|convert_)?u?long(2|3|4|8|16)?\b")
}

/// Matches `half` and its vectors.
fn half_names() -> &'static Regex {
    pattern!(r"\bhalf(2|3|4|8|16)?\b")
}

/// The places where a Plan can use a type: its data, its SPIR-V module and its source.
/// The source is scanned only if a question needs it.
struct TypeUsage<'a> {
    plan: &'a Plan,
    spirv_module: Option<Module>,
    unconditional_code: OnceCell<String>,
    macro_names: OnceCell<HashSet<String>>,
}

impl<'a> TypeUsage<'a> {
    fn of(plan: &'a Plan) -> Self {
        let spirv_module = match plan.build.via {
            BuildMethod::Spirv => Module::read(&plan.build.source),
            BuildMethod::Source | BuildMethod::Link => None,
        };
        Self {
            plan,
            spirv_module,
            unconditional_code: OnceCell::new(),
            macro_names: OnceCell::new(),
        }
    }

    fn uses_doubles(&self) -> bool {
        self.data_holds(Element::Double)
            || self.spirv_declares(Capability::Float64)
            || self.source_uses_name(double_names())
    }

    fn uses_64_bit_integers(&self) -> bool {
        self.data_holds(Element::Long)
            || self.data_holds(Element::Ulong)
            || self.spirv_declares(Capability::Int64)
            || self.source_uses_name(long_names())
    }

    /// Any device can load and store halves through a pointer. Only arithmetic needs the extension,
    /// and a source has to enable the extension for that.
    fn computes_with_halves(&self) -> bool {
        let source_computes =
            self.source_enables("cl_khr_fp16") && self.source_uses_name(half_names());
        source_computes || self.spirv_declares(Capability::Float16)
    }

    fn data_holds(&self, element: Element) -> bool {
        self.plan.data().any(|data| data.has_element(element))
    }

    fn spirv_declares(&self, capability: Capability) -> bool {
        let module = self.spirv_module.as_ref();
        module.is_some_and(|module| module.uses(capability))
    }

    fn source_enables(&self, extension: &str) -> bool {
        unconditional::enabled_extensions(self.unconditional_code()).any(|name| name == extension)
    }

    /// Returns whether the source has one of these names outside any `#if`. A name that is a macro
    /// does not count: with `#define double float`, a source gets by without the type.
    fn source_uses_name(&self, names: &Regex) -> bool {
        let mut matches = names.find_iter(self.unconditional_code());
        matches.any(|name| !self.is_macro(name.as_str()))
    }

    fn is_macro(&self, name: &str) -> bool {
        let build = &self.plan.build;
        let macros = self.macro_names.get_or_init(|| macro_names(build));
        macros.contains(name)
    }

    fn unconditional_code(&self) -> &str {
        self.unconditional_code
            .get_or_init(|| unconditional::code_of_build(&self.plan.build))
    }
}
