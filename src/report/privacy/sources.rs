//! Scrubs a case's files, as far as that leaves the same program.

use bstr::ByteSlice;
use itertools::Itertools;

use super::{
    c_files, paths,
    scrubber::{CODE_PLACEHOLDERS, Scrubber},
};
use crate::{
    corpus,
    model::{
        Bytes, CaseSource, Plan,
        plan::{Build, preprocessor},
    },
    text::pattern,
};

/// Where host and user names are scrubbed. Private folders are scrubbed everywhere in either case.
#[derive(Clone, Copy)]
enum NameScope {
    /// Names also go from the case's settings, from `#include` lines and from the names of headers.
    Everywhere,
    /// Names only go from comments and descriptions, for a case that needs a name in a setting.
    ProseOnly,
}

impl Scrubber {
    /// Keeps the stated revision, although a changed comment gives the files another one.
    pub fn scrub_source(&self, source: &CaseSource) -> CaseSource {
        let is_builtin = corpus::builtin_source(&source.case).as_ref() == Some(source);
        if is_builtin {
            return source.clone();
        }

        let source = corpus::with_includes_relocated(source);
        let info = self.scrub_value(&source.info);
        let scrubbed = self.scrub_files_safely(source);
        CaseSource { info, ..scrubbed }
    }

    /// Returns the files of a scrubbed case that still name a host or a user.
    pub fn files_with_private_names<'a>(&self, source: &'a CaseSource) -> Vec<&'a str> {
        let has_private_name = |text: &str| {
            self.scrub_names(text, &CODE_PLACEHOLDERS) != text || paths::shows_a_user(text)
        };

        // Megabytes of numbers hold a short name by chance, so a data file counts only if it is text.
        let data_paths = corpus::data_file_paths(source);
        let shows_private_name = |path: &String, contents: &Bytes| {
            let is_numbers = data_paths.contains(path) && !contents.is_utf8();
            !is_numbers && has_private_name(&contents.to_str_lossy())
        };

        let case_file = (&source.file_name, &source.text);
        let all_files = source.files.iter().chain([case_file]);
        all_files
            .filter(|(name, text)| has_private_name(name) || shows_private_name(name, text))
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// Scrubs as much as leaves the same program, which may be nothing.
    fn scrub_files_safely(&self, source: CaseSource) -> CaseSource {
        let Ok(case) = corpus::restore(&source) else {
            // These files give no program that scrubbing could change.
            return self.scrub_files(&source, NameScope::Everywhere, "");
        };
        let expected_output = case.plan.expected_output();

        for scope in [NameScope::Everywhere, NameScope::ProseOnly] {
            let scrubbed = self.scrub_files(&source, scope, &expected_output);
            if scrubbed == source || gives_same_program(&scrubbed, &case.plan) {
                return scrubbed;
            }
        }
        source
    }

    fn scrub_files(
        &self,
        source: &CaseSource,
        scope: NameScope,
        expected_output: &str,
    ) -> CaseSource {
        let files = FileScrubber {
            scrubber: self,
            scope,
            expected_output,
        };

        let (description, code) = source.text.split_at(corpus::case_header_length(source));
        let mut text = files.scrub_description(description);
        text.extend(files.scrub_code(code));

        let data_paths = corpus::data_file_paths(source);
        let other_files = source.files.iter().map(|(path, contents)| {
            let contents = if data_paths.contains(path) {
                contents.clone()
            } else {
                Bytes(files.scrub_code(contents))
            };
            (files.scrub_setting(path), contents)
        });
        CaseSource {
            file_name: files.scrub_prose(&source.file_name),
            text: Bytes(text),
            files: other_files.collect(),
            ..source.clone()
        }
    }
}

/// One attempt at scrubbing the files of a case.
struct FileScrubber<'a> {
    scrubber: &'a Scrubber,
    scope: NameScope,
    expected_output: &'a str,
}

impl FileScrubber<'_> {
    /// Scrubs text that has no effect on the program.
    fn scrub_prose(&self, text: &str) -> String {
        self.scrubber
            .scrub_paths_and_names(text, &CODE_PLACEHOLDERS, self.expected_output)
    }

    /// Scrubs text that the program may depend on, such as a build option or a header's name.
    fn scrub_setting(&self, text: &str) -> String {
        match self.scope {
            NameScope::Everywhere => self.scrub_prose(text),
            NameScope::ProseOnly => {
                paths::scrub(text, CODE_PLACEHOLDERS.folder, self.expected_output)
            }
        }
    }

    /// Scrubs the keys at the top of a case file, which describe the case.
    fn scrub_description(&self, description: &[u8]) -> Vec<u8> {
        let comment_or_prose_key = pattern!(r"^\s*(?:#\s|(?:title|about|spec|refs|name)\b)");
        c_files::rewrite_lines(description, &|line| {
            if comment_or_prose_key.is_match(line) {
                self.scrub_prose(line)
            } else {
                self.scrub_setting(line)
            }
        })
    }

    fn scrub_code(&self, code: &[u8]) -> Vec<u8> {
        // A binary file is a SPIR-V module, which has no comments.
        let is_binary = code.contains(&0);
        if is_binary {
            return code.to_vec();
        }

        let code = c_files::rewrite_comments(code, &|line| self.scrub_prose(line));
        c_files::rewrite_lines_that_name_files(&code, &|line| self.scrub_setting(line))
    }
}

/// Returns whether the files give the original Plan, but for comments, paths and variables' values.
fn gives_same_program(scrubbed: &CaseSource, original: &Plan) -> bool {
    let Ok(case) = corpus::restore(scrubbed) else {
        return false;
    };
    let plan = &case.plan;

    original.setup == plan.setup
        && original.steps == plan.steps
        && original.build.expected_log == plan.build.expected_log
        && original.env.keys().eq(plan.env.keys())
        && options_without_paths(&original.build) == options_without_paths(&plan.build)
        && significant_code(&original.build) == significant_code(&plan.build)
}

fn options_without_paths(build: &Build) -> Vec<String> {
    let remove_paths = |options: &String| {
        let options = preprocessor::rewrite(options, |option| option.path().map(|_| String::new()));
        paths::scrub(&options, CODE_PLACEHOLDERS.folder, "")
    };
    build
        .options_of_each_pass()
        .iter()
        .map(remove_paths)
        .collect()
}

/// Sorts the texts, since a header with a new name has another place among them.
fn significant_code(build: &Build) -> Vec<Vec<u8>> {
    build
        .texts()
        .map(|text| c_files::significant_code(text))
        .sorted()
        .collect()
}
