//! The places where a text asks for a header: `#include` and its like, and `__has_include`.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::{
    model::{UnresolvedCause, UnresolvedInclude, header_path},
    opencl_c::{directives::directives, source},
    text::pattern,
};

/// Where a text comes from.
#[derive(Clone)]
pub enum Origin {
    /// It is the case's own code, which has this many lines of the case file above it.
    Source { lines_before: usize },
    /// It is another unit, or a member of the library.
    Unit,
    /// It is a header that is handed to `clCompileProgram`, or stands for an `-include` option.
    Given,
    /// It is a file that another text includes.
    Header { path: String },
}

impl Origin {
    /// Returns the folder that the text stands in. The case's own folder is empty.
    pub fn folder(&self) -> String {
        match self {
            Self::Header { path } => header_path::parent(path),
            _ => String::new(),
        }
    }
}

/// Some OpenCL C that a compiler may read.
pub struct Text {
    origin: Origin,
    pub code: Vec<u8>,
    /// Whether some `#if` may keep the compiler from it.
    is_conditional: bool,
}

impl Text {
    /// Every compiler reads this text.
    pub fn unconditional(origin: Origin, code: &[u8]) -> Self {
        Self {
            origin,
            code: with_one_line_comments(source::normalised(code)),
            is_conditional: false,
        }
    }

    /// A compiler may or may not read this text.
    pub fn conditional(origin: Origin, code: &[u8]) -> Self {
        Self {
            is_conditional: true,
            ..Self::unconditional(origin, code)
        }
    }

    pub fn includes(&self) -> Vec<Include> {
        // Most texts include nothing, and some are megabytes long.
        if !self.code.contains_str("include") && !self.code.contains_str("import") {
            return Vec::new();
        }

        let mut includes = Vec::new();
        for directive in directives(&self.code) {
            let include_of = |operand: &str| Include {
                origin: self.origin.clone(),
                line: directive.line,
                operand: operand.to_owned(),
                is_conditional: self.is_conditional || directive.is_conditional,
                takes_any_match: directive.keyword == "include_next"
                    || directive.operand.contains("__has_include_next"),
            };
            if directive.includes_a_file() {
                includes.push(include_of(&directive.operand));
            }
            for operand in directive.has_include_operands() {
                includes.push(Include {
                    is_conditional: true,
                    ..include_of(operand)
                });
            }
        }
        includes
    }
}

/// A backslash at the end of a `//` comment hides the next line from a compiler. A header on that
/// line counts all the same, since revisions that are stored already have it in their hash.
fn with_one_line_comments(mut code: Vec<u8>) -> Vec<u8> {
    if !code.contains(&b'\\') {
        return code;
    }
    for span in source::comments(&code).collect_vec() {
        let comment = &mut code[span];
        if comment.starts_with(b"//") {
            let unjoined = pattern!(bytes r"(?m)\\([ \t]*)$")
                .replace_all(comment, b" $1")
                .into_owned();
            comment.copy_from_slice(&unjoined);
        }
    }
    code
}

#[derive(Clone)]
pub struct Include {
    /// The text that it stands in.
    pub origin: Origin,
    line: usize,
    /// This is `"a.h"`, `<a.h>`, or macros that expand to one of these.
    pub operand: String,
    pub is_conditional: bool,
    /// `#include_next` and `__has_include_next` pass over the first file of that name.
    pub takes_any_match: bool,
}

/// An include whose file was not found.
pub struct Unresolved {
    pub include: UnresolvedInclude,
    /// Its line in the case file, if it stands in a compiled source outside any `#if`.
    pub line_if_unconditional: Option<usize>,
    pub is_quoted: bool,
}

impl Include {
    pub fn unresolved(&self, name: &str, cause: UnresolvedCause) -> Unresolved {
        let line_if_unconditional = match self.origin {
            _ if self.is_conditional => None,
            Origin::Source { lines_before } => Some(lines_before + self.line),
            Origin::Unit => Some(1),
            Origin::Given | Origin::Header { .. } => None,
        };
        Unresolved {
            include: UnresolvedInclude {
                name: name.to_owned(),
                cause,
            },
            line_if_unconditional,
            is_quoted: self.operand.starts_with('"'),
        }
    }
}
