//! The build and link options that the specification defines. A driver may refuse any other.

use crate::{model::plan::ClVersion, text::pattern};

const STANDARD: [&str; 19] = [
    "-Werror",
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeroes",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
    "-create-library",
    "-enable-link-options",
    "-g",
    "-w",
];

pub fn unspecified(options: &str) -> impl Iterator<Item = &str> {
    let words = pattern!(r#"-[DI]\s*(?:"[^"]*"|\S)+|(\S+)"#).captures_iter(options);
    let words = words.filter_map(|found| Some(found.get(1)?.as_str()));
    words.filter(|word| !STANDARD.contains(word) && ClVersion::requested(word).is_none())
}

#[cfg(test)]
mod tests {
    #[test]
    fn definitions_folders_and_languages_are_specified() {
        let options = r#"-DA=1 -D B="x -y" -O3 -I "a b" -cl-std=CL2.0 -cl-fast-math -w K=2"#;
        assert_eq!(Vec::from_iter(super::unspecified(options)), ["-O3", "-cl-fast-math", "K=2"]);
    }
}
