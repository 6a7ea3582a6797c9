//! Recognises a file that is no OpenCL C, so that no driver is blamed for refusing it.

use std::{path::Path, sync::LazyLock};

use bstr::ByteSlice;
use regex::Regex;

use super::{
    case_names,
    formats::{c_program, native, piglit},
};
use crate::{
    opencl_c::{kernels::kernels, source, unconditional},
    text::pattern,
};

/// Each row has the first bytes of a kind of file, and what to call that kind.
const MAGIC_NUMBERS: &[(&[u8], &str)] = &[
    (
        b"\x03\x02\x23\x07",
        "a SPIR-V module; a case names one with `build.via = \"spirv\"`",
    ),
    (b"\x7fELF", "a compiled program or library"),
    (b"MZ\x90", "a compiled program or library"),
    (b"BC\xc0\xde", "LLVM bitcode"),
    (b"poclbin", "a driver's binary of a program"),
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a picture"),
    (b"%PDF", "a PDF document"),
    (b"SQLite format", "a database; name it with --db"),
];

const PYTHON: &str = "a Python script; save its kernel as a .cl file";

/// Each row has a pattern that gives a kind of text away, and what to call that kind. These texts
/// can hold a kernel too, as a string or a quotation. The first row that matches counts.
const SIGNS_OF_OTHER_TEXTS: &[(&str, &str)] = &[
    (r"\A#!.*python", PYTHON),
    (r"\A#!", "a script"),
    (
        r"(?m)^(import [\w.]+( as \w+|, .*)?|from [\w.]+ import .*|def \w+\(.*\):)\s*$",
        PYTHON,
    ),
    (r"(?m)^\s*#\s*version \d", "a GLSL shader"),
    (r"\b__global__\s+void\b", "a CUDA or HIP kernel"),
    (r"\busing namespace metal\b", "a Metal kernel"),
    (
        r"\b(int|void)\s+main\s*\(|#\s*include\s*<(CL|OpenCL)/",
        "a C or C++ program for the host; save its kernel as a .cl file",
    ),
    (
        r"(?m)^\S+:\d+:\d+: (fatal )?(error|warning):|^(error|warning): \S+:\d+:\d+:",
        "a compiler's log; name the kernel that it is about",
    ),
    (r"(?m)^\s*Number of platforms", "the output of clinfo"),
    (
        r#"\A\s*(\[\s*)?\{\s*""\s*:"#,
        "JSON; `clmatrix import` reads results",
    ),
    (r"\A\s*<[?!\w]", "XML or HTML"),
    (
        r"(?m)^<{7} ",
        "a source with the markers of a merge conflict",
    ),
    (r"(?m)\bR\x22\w*\(\s*$", "C++ with a kernel in a raw string"),
    (
        r"\$\{\w|(?m)^\s*(<%|\{%|% *(for|if) .*:$)",
        "a template; fill it in first",
    ),
    (r"(?m)^\((defun|defpackage|in-package) ", "Lisp"),
    (r"(?m)^```", "Markdown; save its kernel as a .cl file"),
];

/// Says what the file looks like, if that is not OpenCL C. A doubtful file is left to the compiler.
pub fn looks_like(file_name: &str, text: &[u8]) -> Option<&'static str> {
    for (magic_number, kind) in MAGIC_NUMBERS {
        if text.starts_with(magic_number) {
            return Some(kind);
        }
    }
    // Under a case header, even garbage is what its author wants a compiler to get.
    let has_case_header =
        text.contains_str(native::CASE_HEADER_START) || piglit::is_piglit_file(file_name, text);
    if has_case_header || c_program::is_c_program(file_name, text) || source::is_utf16(text) {
        return None;
    }

    let text = source::normalised(text);
    if has_mistyped_case_header(&text) {
        return Some("a case with a mistyped header, which opens with `/*+++` and ends in `+++*/`");
    }
    let code = unconditional::code(&text);
    if let Some(kind) = other_kind_of_text(&code) {
        return Some(kind);
    }
    if !kernels(&text).is_empty() {
        return None;
    }

    // Helpers alone are a valid program, and a macro can make a kernel.
    let has_c_punctuation = pattern!(r"(?m)[;{})]\s*$|^\s*#").is_match(&code);
    let is_c = has_c_punctuation || code.trim().is_empty();
    let may_make_a_kernel = pattern!(bytes r"(?-u)\b(__)?kernel\s+void\b").is_match(&text);
    if text.contains(&0) {
        Some("binary data")
    } else if !is_c {
        Some("plain text")
    } else if !case_names::is_case(Path::new(file_name)) && !may_make_a_kernel {
        Some("text without a kernel")
    } else {
        None
    }
}

/// Taking such a file for one that only has to build would hide all that it expects.
fn has_mistyped_case_header(text: &[u8]) -> bool {
    pattern!(bytes r"(?m-u)^[ \t*/]*(\[\[launch\]\]|launch *= *\[ *\{)").is_match(text)
}

fn other_kind_of_text(code: &str) -> Option<&'static str> {
    static SIGNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let compile = |(sign, _): &(&str, _)| Regex::new(sign).expect("the pattern is valid");
        SIGNS_OF_OTHER_TEXTS.iter().map(compile).collect()
    });
    let row = SIGNS.iter().position(|sign| sign.is_match(code))?;
    let (_, kind) = SIGNS_OF_OTHER_TEXTS[row];
    Some(kind)
}

#[cfg(test)]
mod tests {
    use super::looks_like;

    const KERNEL: &str = "kernel void k(global int *v) { *v = 1; }\n";

    #[test]
    fn another_kind_of_file_is_named_though_it_quotes_a_kernel() {
        for (text, kind) in [
            (
                format!("import pyopencl as cl\r\nsource = \"\"\"\n{KERNEL}\"\"\""),
                "a Python",
            ),
            ("\u{feff}#!/bin/sh\necho".into(), "a script"),
            (
                format!("char *s = {KERNEL:?};\nint main(void) {{}}"),
                "a C or C++ program",
            ),
            (
                format!("<kernel>:3:5: error: no\n{KERNEL}"),
                "a compiler's log",
            ),
            (format!("It fails:\n```c\n{KERNEL}```"), "Markdown"),
            ("__global__ void k(int *v) {}".into(), "a CUDA"),
            (
                format!("/* +++\n[[launch]]\n+++ */\n{KERNEL}"),
                "a case with a mistyped header",
            ),
            (
                format!("<<<<<<< HEAD\n{KERNEL}"),
                "a source with the markers",
            ),
            (
                format!("const char *source = R\"CL(\n{KERNEL})CL\";"),
                "C++ with a kernel",
            ),
            (KERNEL.replace("int", "${T}"), "a template"),
            ("{\"format\": 1}".into(), "JSON"),
            ("\x03\x02\x23\x07\0\0\x01\0".into(), "a SPIR-V"),
            ("\x01\0\x02;".into(), "binary data"),
            (
                "The driver crashed again\nafter the upgrade.".into(),
                "plain text",
            ),
        ] {
            let found = looks_like("a.cl", text.as_bytes()).unwrap_or("OpenCL C");
            assert!(found.starts_with(kind), "{text:?} looks like {found}");
        }
        assert_eq!(
            looks_like("a.rs", b"fn f() {}"),
            Some("text without a kernel")
        );
    }

    #[test]
    fn unusual_and_even_wrong_opencl_c_is_left_to_the_compiler() {
        for text in [
            "int helper(int x) { return x; }".to_owned(),
            "#include \"kernels.h\"\nMAKE(float)".into(),
            "#define NOTHING".into(),
            format!("/*++\nCopyright\n--*/\n{KERNEL}"),
            format!("{KERNEL}\0"),
            format!("/*\nimport numpy\na.cl:3:5: error: no\n*/\n{KERNEL}"),
            format!("#ifndef __OPENCL_VERSION__\nint main() {{}}\n#endif\n{KERNEL}"),
            "kernel void k( { no }".into(),
        ] {
            assert_eq!(looks_like("a.cl", text.as_bytes()), None, "{text:?}");
        }
        assert_eq!(looks_like("kernel.txt", KERNEL.as_bytes()), None);
    }
}
