//! The build and link options that the specification defines, and which call takes each.

use super::{ClVersion, option_words::split_words};

/// The part of a driver that takes an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// The compiler gets the options of `clBuildProgram` and `clCompileProgram`.
    Compiler,
    /// The linker gets the options of `clLinkProgram`.
    Linker,
}

/// What the specification says of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    /// These tools take the option.
    pub tools: &'static [Tool],
    /// This version of OpenCL introduced the option.
    pub since: ClVersion,
}

/// This option asks for correctly rounded division and square roots, which not every device has.
pub const CORRECT_ROUNDING: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// Returns each option. A `-D` or an `-I` stays in one piece with the word that follows it.
pub fn split(options: &str) -> impl Iterator<Item = &str> {
    let mut words = split_words(options);
    std::iter::from_fn(move || {
        let word = words.next()?;
        if matches!(word.as_str(), "-D" | "-I")
            && let Some(value) = words.next()
        {
            return Some(&options[word.start()..value.end()]);
        }
        Some(word.as_str())
    })
}

/// Returns what the specification says of an option. An option without a definition is a vendor's
/// own, which any driver may refuse.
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
        // The specification defines quotes only around the folder of an `-I`.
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
