//! The part of a source that every compiler reads, whatever its macros are.

use bstr::ByteSlice;

use super::source;
use crate::{
    model::plan::{Build, Via},
    text::pattern,
};

/// A source without comments, literals, macro definitions and all that stands inside an `#if`.
pub fn code(text: &[u8]) -> String {
    let joined = source::plain(text).replace("\\\n", "");
    let uncommented = source::without_comments(&joined);
    let literal = pattern!(r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#);
    let mut depth = 0_usize;
    let mut code = String::new();
    for line in uncommented.to_str_lossy().lines() {
        let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
        match directive {
            Some(directive) if directive.starts_with("if") => depth += 1,
            Some(directive) if directive.starts_with("endif") => depth = depth.saturating_sub(1),
            Some(directive) if directive.starts_with("define") => {}
            _ if depth > 0 => {}
            _ => {
                code += &literal.replace_all(line, "\"\"");
                code.push('\n');
            }
        }
    }
    code
}

/// The [`code`] of each unit that a build compiles. A header may never be included, so it is left out.
pub fn code_of_build(build: &Build) -> String {
    if build.via == Via::Spirv {
        return String::new();
    }
    let units = [&build.source]
        .into_iter()
        .chain(&build.units)
        .chain(&build.library);
    units.map(|unit| code(unit)).collect()
}

/// The extensions that the pragmas in this [`code`] enable.
pub fn enabled_extensions(code: &str) -> impl Iterator<Item = &str> {
    let pragma = pattern!(r"#\s*pragma\s+OPENCL\s+EXTENSION\s+(cl\w+)\s*:\s*enable");
    pragma
        .captures_iter(code)
        .map(|found| found.extract::<1>().1[0])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_every_compiler_reads_is_left() {
        let text = "a // b\r\n#ifdef C\nd\n# if E\n#endif\nf\n#endif\n#define G \\\n h\n\
                    #pragma i\nj(\"k\"); /* l */";
        let code = super::code(text.as_bytes());
        assert_eq!(
            Vec::from_iter(code.split_whitespace()),
            ["a", "#pragma", "i", "j(\"\");"]
        );
    }
}
