//! Takes names and folders out of a case's files, as far as that leaves the same program.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::{IN_CODE, Scrubber, paths};
use crate::{
    corpus,
    model::{
        Bytes, CaseSource, Plan,
        plan::{Build, preprocessor},
    },
    opencl_c::source,
    text::pattern,
};

/// Where names are taken out. Private folders go everywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// Also out of the keys and the names of files.
    Everywhere,
    /// Only out of comments, since the case needs a key that holds the name.
    Prose,
}

impl Scrubber {
    /// It keeps its stated revision, although a changed comment gives the files another.
    pub fn source(&self, source: &CaseSource) -> CaseSource {
        if corpus::builtin_source(&source.case).as_ref() == Some(source) {
            return source.clone();
        }
        let source = corpus::relocated(source);
        let plan = corpus::restore(&source).ok().map(|case| case.plan);
        let output = plan.as_ref().map(Plan::expected_output).unwrap_or_default();
        let is_harmless = |scrubbed: &CaseSource| match &plan {
            Some(plan) if *scrubbed != source => {
                corpus::restore(scrubbed).is_ok_and(|case| does_the_same(plan, &case.plan))
            }
            _ => true,
        };
        let mut tries = [Extent::Everywhere, Extent::Prose]
            .into_iter()
            .map(|extent| self.files(&source, extent, &output));
        let files = tries.find(is_harmless).unwrap_or_else(|| source.clone());
        CaseSource {
            info: self.value(&source.info),
            ..files
        }
    }

    /// The files of a scrubbed case that still name a host or a user.
    pub fn telling_files<'a>(&self, source: &'a CaseSource) -> Vec<&'a str> {
        let is_telling = |text: &str| {
            self.without_names(text, &IN_CODE) != text || paths::users(text).next().is_some()
        };
        let files = source.files.iter().chain([(&source.file, &source.text)]);
        let telling =
            files.filter(|(name, text)| is_telling(name) || is_telling(&text.to_str_lossy()));
        telling.map(|(name, _)| name.as_str()).collect()
    }

    fn files(&self, source: &CaseSource, extent: Extent, output: &str) -> CaseSource {
        let prose = |text: &str| self.without_any(text, &IN_CODE, output);
        let needed = |text: &str| match extent {
            Extent::Everywhere => prose(text),
            Extent::Prose => paths::scrub(text, IN_CODE.folder, output),
        };
        let key = |line: &str| {
            let is_prose = pattern!(r"^\s*(?:#\s|(?:title|about|spec|refs|name)\b)").is_match(line);
            if is_prose { prose(line) } else { needed(line) }
        };
        let code = |code: &[u8]| {
            // A SPIR-V module has no comments.
            if code.contains(&0) {
                return code.to_vec();
            }
            let comments = source::comments(code).map(|it| it.start + "//".len()..it.end);
            let code = changed(code, comments, &prose);
            changed(&code, lines_that_name_files(&code), &needed)
        };
        let (keys, body) = source.text.split_at(corpus::description_length(source));
        let keys = changed(keys, std::iter::once(0..keys.len()), &key);
        let files = source
            .files
            .iter()
            .map(|(path, text)| (needed(path), Bytes(code(text))));
        CaseSource {
            file: prose(&source.file),
            text: Bytes([keys, code(body)].concat()),
            files: files.collect(),
            ..source.clone()
        }
    }
}

/// The text, with each line inside the spans changed. Bytes that are not UTF-8 stay.
fn changed(
    text: &[u8],
    spans: impl Iterator<Item = Range<usize>>,
    change: &dyn Fn(&str) -> String,
) -> Vec<u8> {
    let mut changed = Vec::new();
    let mut done = 0;
    for span in spans {
        changed.extend(&text[done..span.start]);
        done = span.end;
        for chunk in text[span].utf8_chunks() {
            changed.extend(
                chunk
                    .valid()
                    .split_inclusive('\n')
                    .map(change)
                    .join("")
                    .as_bytes(),
            );
            changed.extend(chunk.invalid());
        }
    }
    [&changed, &text[done..]].concat()
}

/// Those of `#include`, `#line`, and `# 1 "file"` as a preprocessor writes it.
fn lines_that_name_files(code: &[u8]) -> impl Iterator<Item = Range<usize>> + use<> {
    let naming = crate::opencl_c::directives::directives(code)
        .into_iter()
        .filter(|directive| {
            let is_marker = directive.keyword == "line" || directive.keyword.parse::<u32>().is_ok();
            is_marker || directive.includes_a_file()
        });
    naming.map(|directive| directive.span)
}

/// Whether the Plans differ only in comments, paths and the values of variables.
fn does_the_same(original: &Plan, scrubbed: &Plan) -> bool {
    original.setup == scrubbed.setup
        && original.steps == scrubbed.steps
        && original.env.keys().eq(scrubbed.env.keys())
        && option_words(&original.build) == option_words(&scrubbed.build)
        && code_words(&original.build) == code_words(&scrubbed.build)
}

fn option_words(build: &Build) -> Vec<String> {
    let without_paths = |options: &String| {
        let options = preprocessor::rewrite(options, |it| it.path().map(|_| String::new()));
        paths::scrub(&options, IN_CODE.folder, "")
    };
    build.passes().iter().map(without_paths).collect()
}

/// Sorted, since a header with a new name has another place among the texts.
fn code_words(build: &Build) -> Vec<Vec<u8>> {
    let words = |text: &Bytes| {
        let code = changed(text, lines_that_name_files(text), &|_| String::new());
        bstr::join(" ", source::without_comments(&code).fields())
    };
    build.texts().map(words).sorted().collect()
}
