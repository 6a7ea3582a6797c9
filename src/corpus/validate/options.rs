//! Finds options that the compiler or the linker is given and does not take.

use super::violation::Violation;
use crate::model::{
    Phase, Plan,
    plan::{
        ClVersion,
        options::{self, Tool},
    },
};

const COMPILER_ERRORS: &[&str] = &[
    "CL_INVALID_BUILD_OPTIONS",
    "CL_INVALID_COMPILER_OPTIONS",
    "CL_BUILD_PROGRAM_FAILURE",
    "CL_COMPILE_PROGRAM_FAILURE",
];
const LINKER_ERRORS: &[&str] = &["CL_INVALID_LINKER_OPTIONS", "CL_LINK_PROGRAM_FAILURE"];

pub fn violations(plan: &Plan) -> Vec<Violation> {
    let mut violations = Vec::new();

    let passes = plan.build.options_of_each_pass();
    for option in passes.iter().flat_map(|pass| options::split(pass)) {
        if let Some(message) = compiler_option_mistake(option) {
            violations.push(Violation {
                message,
                errors: COMPILER_ERRORS,
                phase: Phase::Build,
            });
        }
    }

    for option in options::split(&plan.build.link_options) {
        if let Some(message) = linker_option_mistake(option, plan) {
            violations.push(Violation {
                message,
                errors: LINKER_ERRORS,
                phase: Phase::Link,
            });
        }
    }
    violations
}

fn compiler_option_mistake(option: &str) -> Option<String> {
    if is_only_for_other_tool(option, Tool::Compiler) {
        return Some(format!(
            "`{option}` is an option of the linker; put it in `link_options`"
        ));
    }
    if matches!(option, "-D" | "-I") {
        return Some(format!("nothing follows the option `{option}`"));
    }
    if asks_for_unknown_language(option) {
        return Some(format!(
            "`{option}` names no language; OpenCL has CL1.1, CL1.2, CL2.0, CL3.0 and CL3.1"
        ));
    }
    None
}

fn asks_for_unknown_language(option: &str) -> bool {
    let Some(language) = option.strip_prefix("-cl-std=") else {
        return false;
    };
    let is_known = match ClVersion::from_build_options(option) {
        Some(ClVersion(1, 1 | 2) | ClVersion(2, 0) | ClVersion(3.., _)) => true,
        Some(_) => false,
        None => language.starts_with("CLC++"),
    };
    !is_known
}

fn linker_option_mistake(option: &str, plan: &Plan) -> Option<String> {
    if is_only_for_other_tool(option, Tool::Linker) {
        return Some(format!(
            "`{option}` is an option of the compiler; put it in `options`"
        ));
    }

    let makes_a_library = plan.build.link_options.contains("-create-library");
    let launches_a_kernel = plan.launches().next().is_some();
    match option {
        "-enable-link-options" if !makes_a_library => {
            Some("`-enable-link-options` needs `-create-library`".into())
        }
        "-create-library" if launches_a_kernel => {
            Some("`-create-library` makes a library, and no kernel of one can be launched".into())
        }
        _ => None,
    }
}

/// Returns whether the specification defines the option, but not for this tool.
fn is_only_for_other_tool(option: &str, tool: Tool) -> bool {
    options::definition(option).is_some_and(|definition| !definition.tools.contains(&tool))
}
