//! Works out which parts of the templates a reproducer needs, so that it has no unused function.

use itertools::Itertools;

use super::{build::BuildCode, steps::StepCode};
use crate::{
    model::{Plan, plan::BuildMethod},
    text::pattern,
};

/// Each build opens at most this many contexts, the second one to reload the binary.
const CONTEXTS_PER_BUILD: usize = 2;

/// Besides a program for each source, a build can make a library, a linked and a reloaded program.
const EXTRA_PROGRAMS_PER_BUILD: usize = 3;

/// These functions of the templates call `require` themselves.
const CALLERS_OF_REQUIRE: [&str; 3] = ["reload", "with_language", "image"];

pub struct SupportCode {
    /// The string literals are cut out of the statements, since their text can look like a call.
    statements: String,
    pub has_spirv: bool,
    pub has_steps: bool,
    /// Each launch first checks that the device has room for its work-groups and local memory.
    pub checks_launch_limits: bool,

    // The templates declare arrays of these sizes.
    pub max_contexts: usize,
    pub max_programs: usize,
    pub max_kernels: usize,
    pub max_scalars_per_item: usize,
}

impl SupportCode {
    pub fn new(plan: &Plan, preparations: &[String], build: &BuildCode, steps: &StepCode) -> Self {
        let statements = preparations
            .iter()
            .chain(&build.statements)
            .chain(&steps.statements)
            .join("\n");
        let string_literal = pattern!(r#""(\\.|[^"\\])*""#);

        let build_count = plan.build.options_of_each_pass().len();
        let programs_per_build = build.source_texts.len() + EXTRA_PROGRAMS_PER_BUILD;

        Self {
            statements: string_literal.replace_all(&statements, "").into_owned(),
            has_spirv: plan.build.via == BuildMethod::Spirv,
            has_steps: plan.has_steps_to_run(),
            checks_launch_limits: steps.kernel_count > 0 && !plan.requires_error(),
            max_contexts: CONTEXTS_PER_BUILD * build_count,
            max_programs: programs_per_build * build_count,
            max_kernels: steps.kernel_count,
            max_scalars_per_item: steps.max_scalars_per_item,
        }
    }

    /// Returns whether a statement of `main()` or `test()` calls this C function.
    pub fn calls(&self, function: &str) -> bool {
        let is_part_of_a_name = |c: char| c.is_alphanumeric() || c == '_';
        let call = format!("{function}(");
        self.statements
            .match_indices(&call)
            .any(|(start, _)| !self.statements[..start].ends_with(is_part_of_a_name))
    }

    pub fn compares_values(&self) -> bool {
        self.calls("expect") || self.calls("expect_piece")
    }

    pub fn has_large_memory(&self) -> bool {
        self.calls("make_room")
    }

    pub fn has_data(&self) -> bool {
        self.max_scalars_per_item > 0
    }

    pub fn needs_require(&self) -> bool {
        let is_called_indirectly = CALLERS_OF_REQUIRE.iter().any(|caller| self.calls(caller));
        self.calls("require") || is_called_indirectly || self.checks_launch_limits
    }
}
