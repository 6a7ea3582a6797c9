//! The build and link options that the specification defines, and which call takes each.

use super::ClVersion;
use crate::text::pattern;

/// A call that takes options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `clBuildProgram` and `clCompileProgram`.
    Compiler,
    /// `clLinkProgram`.
    Linker,
}

/// What the specification says of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    pub tools: &'static [Tool],
    pub since: ClVersion,
}

pub const CORRECT_ROUNDING: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// Each option, in one piece with the argument of a `-D` or an `-I`.
pub fn split(options: &str) -> impl Iterator<Item = &str> {
    let option = pattern!(r#"(?:-[DI]\s+)?(?:"[^"]*"|'[^']*'|\S)+"#);
    option.find_iter(options).map(|found| found.as_str())
}

/// An option without a definition is a vendor's own, which any driver may refuse.
pub fn definition(option: &str) -> Option<Definition> {
    const COMPILER: &[Tool] = &[Tool::Compiler];
    const LINKER: &[Tool] = &[Tool::Linker];
    const BOTH: &[Tool] = &[Tool::Compiler, Tool::Linker];
    let (tools, since) = match option {
        "-w"
        | "-Werror"
        | "-cl-mad-enable"
        | "-cl-opt-disable"
        | "-cl-single-precision-constant" => (COMPILER, ClVersion(1, 0)),
        "-cl-denorms-are-zero"
        | "-cl-fast-relaxed-math"
        | "-cl-finite-math-only"
        | "-cl-no-signed-zeros"
        | "-cl-unsafe-math-optimizations" => (BOTH, ClVersion(1, 0)),
        CORRECT_ROUNDING | "-cl-kernel-arg-info" => (COMPILER, ClVersion(1, 2)),
        "-create-library" | "-enable-link-options" => (LINKER, ClVersion(1, 2)),
        "-g" | "-cl-uniform-work-group-size" => (COMPILER, ClVersion(2, 0)),
        "-cl-no-subgroup-ifp" => (BOTH, ClVersion(2, 1)),
        _ if option.starts_with("-cl-std=") => (COMPILER, ClVersion(1, 1)),
        // Quotes are defined only around the folder of an `-I`.
        _ if option.starts_with("-D") && option.contains(['"', '\'']) => return None,
        _ if option.starts_with("-D") || option.starts_with("-I") => (COMPILER, ClVersion(1, 0)),
        _ => return None,
    };
    Some(Definition { tools, since })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_folders_and_languages_are_specified() {
        let options = r#"-DA=1 -D B="x -y" -D C -O3 -I "a b" -cl-std=CL2.0 -cl-fast-math -w K=2"#;
        let unspecified = split(options).filter(|option| definition(option).is_none());
        assert_eq!(
            Vec::from_iter(unspecified),
            [r#"-D B="x -y""#, "-O3", "-cl-fast-math", "K=2"]
        );
    }
}
