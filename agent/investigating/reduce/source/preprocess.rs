//! Does the preprocessor's work, so that a source has no header, macro or `#if` left.
//!
//! What a driver defines by itself can only be guessed, so the result is a proposal like any other.

use std::collections::HashSet;

use bstr::ByteSlice;
use itertools::Itertools;

use super::{
    constants::{evaluate, preprocessor_value},
    expressions::Expression,
};
use crate::{
    corpus::MacroTable,
    model::{
        Bytes, header_path,
        plan::{
            Build, options,
            preprocessor::{self, OptionKind},
        },
    },
    opencl_c::{
        directives::{Directive, HeaderName, directives, leading_word},
        lexer, source,
    },
    text::pattern,
};

const MAX_INCLUDE_DEPTH: usize = 32;
/// Headers that include each other without guards would otherwise take for ever.
const MAX_INCLUDES: usize = 10_000;

pub fn has_work(text: &[u8]) -> bool {
    directives(text)
        .iter()
        .any(|directive| directive.keyword != "pragma")
}

/// Returns the build with every source preprocessed, and without `-D`, `-I` and headers.
/// `predefined` holds what follows the `#define` of each macro that the driver is taken to have.
pub fn expanded(build: &Build, predefined: &[String]) -> Option<Build> {
    if !build.option_sets.is_empty() {
        return None;
    }
    let mut expanded = build.clone();
    expanded.includes.clear();
    expanded.headers.clear();
    for text in expanded.texts_mut() {
        let mut preprocessor = Preprocessor::new(build, predefined);
        preprocessor.read(text, "", 0)?;
        *text = source::tidy(preprocessor.output.as_bytes()).code;
    }
    let is_spent = |option: &&str| option.starts_with("-D") || option.starts_with("-I");
    expanded.options = options::split(&build.options)
        .filter(|option| !is_spent(option))
        .join(" ");
    Some(expanded)
}

/// Returns the build with each header in the place of its first `#include`. Macros stay.
pub fn with_inlined_headers(build: &Build) -> Build {
    let mut inlined = build.clone();
    inlined.includes.clear();
    inlined.headers.clear();
    for text in inlined.texts_mut() {
        *text = Bytes(inline_headers(build, text, "", &mut HashSet::new()));
    }
    inlined
}

fn inline_headers(build: &Build, text: &[u8], folder: &str, seen: &mut HashSet<String>) -> Vec<u8> {
    let mut inlined = Vec::new();
    let mut position = 0;
    for directive in directives(text)
        .iter()
        .filter(|directive| directive.includes_a_file())
    {
        let Some((path, header)) = find_header(build, &directive.operand, folder) else {
            continue;
        };
        inlined.extend_from_slice(&text[position..directive.span.start]);
        position = directive.span.end;
        if seen.insert(path.clone()) {
            inlined.extend(inline_headers(
                build,
                header,
                &header_path::parent(&path),
                seen,
            ));
        }
    }
    inlined.extend_from_slice(&text[position..]);
    inlined
}

/// Returns the path and the text of what an `#include` in a file of this folder names.
fn find_header<'a>(build: &'a Build, operand: &str, folder: &str) -> Option<(String, &'a Bytes)> {
    let name = HeaderName::parse(operand)?.path;
    if let Some(text) = build.headers.get(&name) {
        return Some((name, text));
    }
    let mut folders = build.search_folders();
    folders.insert(0, folder.to_owned());
    folders.iter().find_map(|folder| {
        let path = header_path::join(folder, &name);
        let text = build.includes.get(&path)?;
        Some((path, text))
    })
}

/// Where the reading stands in one `#if`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// No arm has been taken so far.
    Sought,
    Skipped,
}

struct Preprocessor<'a> {
    build: &'a Build,
    macros: MacroTable,
    /// These headers have said `#pragma once`.
    read_once: HashSet<String>,
    include_count: usize,
    output: String,
}

impl<'a> Preprocessor<'a> {
    fn new(build: &'a Build, predefined: &[String]) -> Self {
        let mut macros = MacroTable::default();
        for definition in predefined {
            macros.define(definition);
        }
        for option in preprocessor::options(&build.options) {
            if option.kind == OptionKind::Macro {
                let parts = option.value.split("\\\"");
                let unquoted = parts.map(|part| part.replace('"', "")).join("\"");
                let (name, body) = unquoted.split_once('=').unwrap_or((&unquoted, "1"));
                macros.define(&format!("{name} {body}"));
            }
        }
        Self {
            build,
            macros,
            read_once: HashSet::new(),
            include_count: 0,
            output: String::new(),
        }
    }

    fn read(&mut self, text: &[u8], path: &str, depth: usize) -> Option<()> {
        let text = source::without_comments(text);
        let mut arms = Vec::new();
        let mut position = 0;
        for directive in directives(&text) {
            let is_active = arms.iter().all(|arm| *arm == Arm::Taken);
            if is_active {
                self.write_code(&text[position..directive.span.start])?;
            }
            position = directive.span.end;

            match directive.keyword.as_str() {
                "if" | "ifdef" | "ifndef" if is_active => arms.push(self.arm_of(&directive)?),
                "if" | "ifdef" | "ifndef" => arms.push(Arm::Skipped),
                "elif" | "else" => {
                    let arm = arms.last_mut()?;
                    *arm = match arm {
                        Arm::Sought => self.arm_of(&directive)?,
                        Arm::Taken | Arm::Skipped => Arm::Skipped,
                    };
                }
                "endif" => {
                    arms.pop()?;
                }
                _ if is_active => self.obey(&directive, path, depth)?,
                _ => {}
            }
        }
        self.write_code(&text[position..])
    }

    fn obey(&mut self, directive: &Directive, path: &str, depth: usize) -> Option<()> {
        let operand = directive.operand.as_str();
        match directive.keyword.as_str() {
            "define" => self.macros.define(operand),
            "undef" => self.macros.undefine(operand),
            "include" => self.include(operand, path, depth)?,
            "pragma" if operand == "once" => {
                self.read_once.insert(path.to_owned());
            }
            "pragma" if operand.starts_with("unroll") => {
                self.output += &format!("#pragma {}\n", self.macros.expand(operand)?);
            }
            "line" | "" => {}
            keyword => self.output += &format!("#{keyword} {operand}\n"),
        }
        Some(())
    }

    fn include(&mut self, operand: &str, from_path: &str, depth: usize) -> Option<()> {
        self.include_count += 1;
        if depth >= MAX_INCLUDE_DEPTH || self.include_count > MAX_INCLUDES {
            return None;
        }
        let operand = match HeaderName::parse(operand) {
            Some(_) => operand.to_owned(),
            None => self.macros.expand(operand)?,
        };
        let folder = from_path.rsplit_once('/').unwrap_or_default().0;
        let (path, text) = find_header(self.build, &operand, folder)?;
        if self.read_once.contains(&path) {
            return Some(());
        }
        self.read(text, &path, depth + 1)
    }

    fn arm_of(&self, directive: &Directive) -> Option<Arm> {
        let is_defined = self.macros.is_defined(leading_word(&directive.operand));
        let is_taken = match directive.keyword.as_str() {
            "ifdef" => is_defined,
            "ifndef" => !is_defined,
            "else" => true,
            // What cannot be worked out, such as `__has_builtin(x)`, is taken to be false.
            _ => self
                .value_of(&directive.operand)
                .is_some_and(|value| value != 0),
        };
        Some(if is_taken { Arm::Taken } else { Arm::Sought })
    }

    fn value_of(&self, condition: &str) -> Option<i64> {
        let defined = pattern!(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|\s(\w+))");
        let condition = defined.replace_all(condition, |found: &regex::Captures| {
            let (_, [name]) = found.extract();
            format!(" {} ", u8::from(self.macros.is_defined(name)))
        });
        let expanded = self.macros.expand(&condition)?;
        let tokens = lexer::tokens(expanded.as_bytes()).collect_vec();
        let expression = Expression::parse(&tokens, 0..tokens.len());
        evaluate(&tokens, &expression, preprocessor_value)
    }

    fn write_code(&mut self, code: &[u8]) -> Option<()> {
        let line_end = pattern!(r"\s*\\?\r?\n\s*");
        let one_line = line_end.replace_all(code.to_str().ok()?, " ");
        if !one_line.trim().is_empty() {
            self.output += &self.macros.expand(&one_line)?;
            self.output.push('\n');
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build() -> Build {
        let source = "#include \"a.h\"\n#include \"a.h\"\n#if N > 2 && !defined(M)\nint x = TWICE(\nN);\n\
                      #elif defined cl_khr_fp64\ndouble x;\n#else\n#error no\n#endif\n";
        let header = "#pragma once\n#define TWICE(n) (n + n) // why\n";
        Build {
            source: source.into(),
            options: "-D N=3 -I inc -w".into(),
            includes: [("inc/a.h".to_owned(), header.into())].into(),
            ..Build::default()
        }
    }

    #[test]
    fn headers_macros_and_conditions_are_worked_out() {
        let mut build = build();
        let done = expanded(&build, &[]).unwrap();
        assert_eq!(done.source, "int x = (3 + 3);\n".into());
        assert_eq!(done.options, "-w");
        assert!(done.includes.is_empty());

        build.add_options("-DM");
        let done = expanded(&build, &["cl_khr_fp64 1".into()]).unwrap();
        assert_eq!(done.source, "double x;\n".into());
    }

    #[test]
    fn a_header_is_inlined_once() {
        let inlined = with_inlined_headers(&build());
        assert_eq!(inlined.source.find_iter("#define TWICE").count(), 1);
        assert!(!inlined.source.contains_str("#include"));
    }
}
