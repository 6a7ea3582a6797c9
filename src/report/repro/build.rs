//! The statements that make the program.

use itertools::Itertools;

use super::needs::number;
use crate::{
    model::{
        header_path,
        plan::{Build, Via},
    },
    report::c,
};

#[derive(Default)]
pub struct Statements {
    /// The variables that hold the sources, with their literals.
    pub texts: Vec<(String, String)>,
    /// These write the included files.
    pub headers: Vec<String>,
    pub body: Vec<String>,
}

impl Statements {
    /// Declares a text, and returns the two arguments that pass it.
    fn text(&mut self, name: String, bytes: &[u8]) -> String {
        self.texts.push((name.clone(), c::lines(bytes)));
        format!("{name}, sizeof {name} - 1")
    }
}

/// `folder` is where the included files are written.
pub fn statements(build: &Build, folder: Option<&str>) -> Statements {
    let mut it = Statements::default();
    let source = it.text("source".into(), &build.numbered_source());
    if let Some(range) = build.standard {
        it.body.push(format!(
            "options = with_language(options, {}, {});",
            number(range.min),
            number(range.max)
        ));
    }
    if let Some(folder) = folder {
        for searched in build.search_folders() {
            let path = header_path::joined(folder, &searched) + "/";
            it.headers
                .push(format!("make_folders({});", c::string(path)));
        }
        for (index, (name, text)) in build.includes.iter().enumerate() {
            let text = it.text(format!("include_{index}"), text);
            let path = c::string(header_path::joined(folder, name));
            it.headers.push(format!("write_header({path}, {text});"));
        }
    }
    it.body.extend(
        [
            "phase = \"setup\";",
            "if (!context) open_context();",
            "phase = \"build\";",
        ]
        .map(String::from),
    );
    match build.via {
        Via::Source => it
            .body
            .extend([format!("load_source({source});"), "build(options);".into()]),
        Via::Spirv => it
            .body
            .extend([format!("load_spirv({source});"), "build(options);".into()]),
        Via::Link => link(&mut it, build, source),
    }
    if build.reload {
        it.body
            .extend(["phase = \"reload\";", "reload(options);"].map(String::from));
    }
    it
}

fn link(it: &mut Statements, build: &Build, source: String) {
    let mut headers = "0, NULL, NULL".to_owned();
    if !build.headers.is_empty() {
        let count = build.headers.len();
        it.body.push(format!(
            "const char *names[] = {{{}}};",
            build.headers.keys().map(c::string).join(", ")
        ));
        it.body.push(format!("cl_program headers[{count}];"));
        for (index, text) in build.headers.values().enumerate() {
            let text = it.text(format!("header_{index}"), text);
            it.body
                .push(format!("headers[{index}] = load_source({text});"));
        }
        headers = format!("{count}, headers, names");
    }
    let others = (1..).zip(build.units.iter().chain(&build.library));
    let units = [source]
        .into_iter()
        .chain(others.map(|(index, text)| it.text(format!("unit_{index}"), text)))
        .collect_vec();
    it.body
        .push(format!("cl_program objects[{}];", units.len()));
    for (index, unit) in units.iter().enumerate() {
        it.body.extend([
            format!("load_source({unit});"),
            format!("objects[{index}] = compile(options, {headers});"),
        ]);
    }
    it.body.push("phase = \"link\";".into());
    let mut count = 1 + build.units.len();
    if !build.library.is_empty() {
        let members = build.library.len();
        it.body.push(format!(
            "objects[{count}] = link_objects(\"-create-library\", {members}, objects + {count});"
        ));
        count += 1;
    }
    it.body.push(format!(
        "link_objects({}, {count}, objects);",
        c::string(&build.link_options)
    ));
}
