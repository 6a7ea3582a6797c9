//! A C program is its own reproducer, once its headers are written into it.

use bstr::ByteSlice;

use crate::{
    model::{header_path, limits, plan::Build},
    opencl_c::directives::{HeaderName, directives},
};

/// The agent compiles with `-std=gnu11`. This declares the same functions under any `-std`.
const FEATURES: &str = "#ifndef _DEFAULT_SOURCE\n#define _DEFAULT_SOURCE\n#endif\n";

/// Returns the program as one file, which sets its variables and ends itself at its deadline.
///
/// `environment` holds the arguments of `putenv`, as C.
pub fn render(build: &Build, environment: &[String], deadline_seconds: u64) -> String {
    let settings: String = environment
        .iter()
        .map(|setting| format!("    putenv({setting});\n"))
        .collect();
    format!(
        "{}\n\
         /* This runs before main(). It sets the variables of the recorded run, and ends a hang with SIGALRM. */\n\
         #include <stdlib.h>\n\
         #include <unistd.h>\n\
         __attribute__((constructor)) static void prepare_reproducer(void) {{\n\
         {settings}    alarm({deadline_seconds});\n\
         }}\n",
        with_headers(build)
    )
}

fn with_headers(build: &Build) -> String {
    let mut inliner = Inliner {
        build,
        open_headers: Vec::new(),
        once_only_headers: Vec::new(),
        output: FEATURES.into(),
    };
    inliner.add(&build.source, "");
    inliner.output.to_str_lossy().into_owned()
}

struct Inliner<'a> {
    build: &'a Build,
    /// These are being written. One that includes itself relies on its guard, and adds nothing.
    open_headers: Vec<&'a str>,
    /// These have been written, and have a `#pragma once`.
    once_only_headers: Vec<&'a str>,
    output: Vec<u8>,
}

impl<'a> Inliner<'a> {
    fn add(&mut self, text: &[u8], folder: &str) {
        let mut copied_to = 0;
        for directive in directives(text) {
            let is_pragma_once = directive.keyword == "pragma" && directive.operand == "once";
            let header = HeaderName::parse(&directive.operand)
                .filter(|_| directive.includes_a_file())
                .and_then(|name| self.find_header(folder, &name.path));
            if header.is_none() && !is_pragma_once {
                continue;
            }

            self.output.extend(&text[copied_to..directive.span.start]);
            copied_to = directive.span.end;
            match header {
                Some(path) => self.add_header(path),
                None => self.once_only_headers.extend(self.open_headers.last()),
            }
        }
        self.output.extend(&text[copied_to..]);
    }

    fn find_header(&self, folder: &str, name: &str) -> Option<&'a str> {
        [folder, ""].into_iter().find_map(|folder| {
            let (path, _) = self
                .build
                .includes
                .get_key_value(&header_path::join(folder, name))?;
            Some(path.as_str())
        })
    }

    fn add_header(&mut self, path: &'a str) {
        // Headers that include each other many times would otherwise grow without bound.
        let is_too_long = self.output.len() > limits::CASE_SOURCES;
        if is_too_long
            || self.open_headers.contains(&path)
            || self.once_only_headers.contains(&path)
        {
            return;
        }
        self.open_headers.push(path);
        self.output
            .extend(format!("/* {} */\n", path.replace('*', "_")).bytes());
        self.add(&self.build.includes[path], &header_path::parent(path));
        self.open_headers.pop();
    }
}
