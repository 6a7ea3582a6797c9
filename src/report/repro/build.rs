//! Writes the statements that build the OpenCL program.

use itertools::Itertools;

use super::requirements::version_number;
use crate::{
    model::{
        header_path,
        plan::{Build, BuildMethod},
    },
    report::c,
};

#[derive(Default)]
pub struct BuildCode {
    pub source_texts: Vec<SourceText>,
    /// These statements write the included files to disk, once before all builds.
    pub include_statements: Vec<String>,
    pub statements: Vec<String>,
}

/// A global variable that holds one of the case's sources.
pub struct SourceText {
    pub variable: String,
    pub literal: String,
}

impl BuildCode {
    /// The reproducer writes the included files into `include_folder`.
    pub fn new(build: &Build, include_folder: Option<&str>) -> Self {
        let mut code = Self::default();
        let source = code.declare_text("source", &build.source_with_header_lines());
        if let Some(folder) = include_folder {
            code.write_includes(build, folder);
        }

        if let Some(range) = build.standard {
            let oldest = version_number(range.min);
            let newest = version_number(range.max);
            code.push(format!(
                "options = with_language(options, {oldest}, {newest});"
            ));
        }

        code.enter_phase("setup");
        code.push("if (!context) open_context();");

        code.enter_phase("build");
        match build.via {
            BuildMethod::Source => {
                code.push(format!("load_source({source});"));
                code.push("build(options);");
            }
            BuildMethod::Spirv => {
                code.push(format!("load_spirv({source});"));
                code.push("build(options);");
            }
            BuildMethod::Link => {
                code.compile_objects(build, source);
                code.link_objects(build);
            }
        }

        if build.reload {
            code.enter_phase("reload");
            code.push("reload(options);");
        }
        code
    }

    fn push(&mut self, statement: impl Into<String>) {
        self.statements.push(statement.into());
    }

    fn enter_phase(&mut self, phase: &str) {
        self.push(format!("phase = \"{phase}\";"));
    }

    /// Declares a variable with this text. Returns the two arguments that pass it: address and size.
    fn declare_text(&mut self, variable: &str, text: &[u8]) -> String {
        self.source_texts.push(SourceText {
            variable: variable.to_owned(),
            literal: c::multiline_string(text),
        });
        format!("{variable}, sizeof {variable} - 1")
    }

    fn write_includes(&mut self, build: &Build, folder: &str) {
        for search_folder in build.search_folders() {
            let path = c::string(header_path::join(folder, &search_folder) + "/");
            self.include_statements
                .push(format!("make_folders({path});"));
        }

        for (index, (name, text)) in build.includes.iter().enumerate() {
            let text = self.declare_text(&format!("include_{index}"), text);
            let path = c::string(header_path::join(folder, name));
            self.include_statements
                .push(format!("write_header({path}, {text});"));
        }
    }

    /// Loads the embedded headers. Returns the three arguments that pass them to `compile`.
    fn load_headers(&mut self, build: &Build) -> String {
        if build.headers.is_empty() {
            return "0, NULL, NULL".to_owned();
        }

        let count = build.headers.len();
        let names = build.headers.keys().map(c::string).join(", ");
        self.push(format!("const char *names[] = {{{names}}};"));
        self.push(format!("cl_program headers[{count}];"));
        for (index, text) in build.headers.values().enumerate() {
            let text = self.declare_text(&format!("header_{index}"), text);
            self.push(format!("headers[{index}] = load_source({text});"));
        }
        format!("{count}, headers, names")
    }

    /// Compiles the main source, the other units and the library's members into `objects`.
    fn compile_objects(&mut self, build: &Build, main_source: String) {
        let headers = self.load_headers(build);

        let mut units = vec![main_source];
        for text in build.units.iter().chain(&build.library) {
            let variable = format!("unit_{}", units.len());
            units.push(self.declare_text(&variable, text));
        }

        self.push(format!("cl_program objects[{}];", units.len()));
        for (index, unit) in units.iter().enumerate() {
            self.push(format!("load_source({unit});"));
            self.push(format!("objects[{index}] = compile(options, {headers});"));
        }
    }

    fn link_objects(&mut self, build: &Build) {
        self.enter_phase("link");
        let mut object_count = 1 + build.units.len();

        // The library's members come last in `objects`, and the library replaces the first of them.
        if !build.library.is_empty() {
            let first = object_count;
            let members = build.library.len();
            self.push(format!(
                "objects[{first}] = link_objects(\"-create-library\", {members}, objects + {first});"
            ));
            object_count += 1;
        }

        let options = c::string(&build.link_options);
        self.push(format!("link_objects({options}, {object_count}, objects);"));
    }
}
