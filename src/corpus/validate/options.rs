//! Options that the call which gets them does not take.

use super::Violation;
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
    let passes = plan.build.passes();
    let of_compiler = passes.iter().flat_map(|pass| options::split(pass));
    let of_compiler = of_compiler
        .filter_map(wrong_for_compiler)
        .map(|message| Violation {
            message,
            errors: COMPILER_ERRORS,
            phase: Phase::Build,
        });
    let of_linker = options::split(&plan.build.link_options);
    let of_linker = of_linker.filter_map(|option| wrong_for_linker(option, plan));
    let of_linker = of_linker.map(|message| Violation {
        message,
        errors: LINKER_ERRORS,
        phase: Phase::Link,
    });
    of_compiler.chain(of_linker).collect()
}

fn is_only_for_another(option: &str, tool: Tool) -> bool {
    options::definition(option).is_some_and(|definition| !definition.tools.contains(&tool))
}

fn wrong_for_compiler(option: &str) -> Option<String> {
    if is_only_for_another(option, Tool::Compiler) {
        return Some(format!(
            "`{option}` is an option of the linker; put it in `link_options`"
        ));
    }
    if matches!(option, "-D" | "-I") {
        return Some(format!("nothing follows the option `{option}`"));
    }
    let language = option.strip_prefix("-cl-std=")?;
    let is_defined = match ClVersion::requested(option) {
        Some(ClVersion(1, 1 | 2) | ClVersion(2, 0) | ClVersion(3.., _)) => true,
        Some(_) => false,
        None => language.starts_with("CLC++"),
    };
    (!is_defined).then(|| {
        format!("`{option}` names no language; OpenCL has CL1.1, CL1.2, CL2.0, CL3.0 and CL3.1")
    })
}

fn wrong_for_linker(option: &str, plan: &Plan) -> Option<String> {
    if is_only_for_another(option, Tool::Linker) {
        return Some(format!(
            "`{option}` is an option of the compiler; put it in `options`"
        ));
    }
    let makes_a_library = plan.build.link_options.contains("-create-library");
    match option {
        "-enable-link-options" if !makes_a_library => {
            Some("`-enable-link-options` needs `-create-library`".into())
        }
        "-create-library" if plan.launches().next().is_some() => {
            Some("`-create-library` makes a library, and no kernel of one can be launched".into())
        }
        _ => None,
    }
}
