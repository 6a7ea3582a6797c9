//! The kernels that a source defines, as far as that shows without a preprocessor.

use bstr::ByteSlice;

use super::source;
use crate::{
    model::plan::{Build, Via},
    text::pattern,
};

pub struct Kernel {
    pub name: String,
    /// Between the parentheses, without attributes.
    pub parameters: String,
    /// Of `reqd_work_group_size`, where that is three plain numbers.
    pub group_size: Option<[usize; 3]>,
    /// It stands inside an `#if`.
    pub conditional: bool,
}

pub fn kernels(text: &[u8]) -> Vec<Kernel> {
    let attribute = pattern!(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)");
    let signature = pattern!(r"\b(?:__)?kernel\b[^(]*?\b(\w+)\s*\(([^{]*)\)\s*\{$");
    let required = pattern!(r"reqd_work_group_size\s*\(\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\)");
    // A preprocessor line, or code up to a line of those, a brace or a semicolon.
    let piece = pattern!(r"#\s*(?:(if)|(endif))?(?:\\\n|.)*|[^#;{}]+\{?");
    let code = source::without_comments(&source::plain(text));
    let (mut depth, mut found) = (0, Vec::new());
    for piece in piece.captures_iter(&code.to_str_lossy()) {
        depth += i32::from(piece.get(1).is_some()) - i32::from(piece.get(2).is_some());
        let head = &piece[0];
        if head.starts_with('#') || !head.contains("kernel") {
            continue;
        }
        let Some([name, parameters]) = signature
            .captures(&attribute.replace_all(head, " "))
            .map(|parts| parts.extract().1.map(String::from))
        else {
            continue;
        };
        let sizes = required
            .captures(head)
            .map(|sizes| sizes.extract().1.map(str::parse));
        let group_size = sizes.and_then(|[x, y, z]| Some([x.ok()?, y.ok()?, z.ok()?]));
        found.push(Kernel {
            name,
            parameters,
            group_size,
            conditional: depth != 0,
        });
    }
    found
}

/// Whether a kernel of that name is written out in the sources, outside any `#if`.
pub fn surely_defined(build: &Build, name: &str) -> bool {
    if build.via == Via::Spirv {
        return build.source.contains_str(format!("{name}\0"));
    }
    build
        .texts()
        .flat_map(|text| kernels(text))
        .any(|it| it.name == name && !it.conditional)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_definitions_count_wherever_their_attributes_stand() {
        let text = b"kernel void declared(int a);\n// kernel void hidden() {}\n\
            #define MAKE kernel void made() {}\n\
            __attribute__((reqd_work_group_size(4, 2, 1))) __kernel void first(global int *v) { f(v); }\n\
            #ifdef A\nkernel void __attribute__((vec_type_hint(int))) second()\n{}\n#endif\n\
            void kernel_like(int kernel_size) {}\nkernel void third() {}";
        let found: Vec<_> = kernels(text)
            .into_iter()
            .map(|it| (it.name, it.group_size, it.conditional))
            .collect();
        let expected = [
            ("first", Some([4, 2, 1]), false),
            ("second", None, true),
            ("third", None, false),
        ];
        assert_eq!(
            found,
            expected.map(|(name, size, conditional)| (name.into(), size, conditional))
        );
    }
}
