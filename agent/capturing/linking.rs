//! Joins the compiles of a linked program into one build.
//!
//! An application gives each compile its own options, where a case has one set for all. So the
//! source with the kernels keeps its options, and each other source starts by setting its macros.

use itertools::Itertools;

use super::omission::Capturable;
use crate::{
    model::{
        Bytes,
        plan::{Build, options},
    },
    opencl_c::{kernels::kernels, signatures::macro_of_option},
};

pub const CREATE_LIBRARY: &str = "-create-library";

pub struct LinkInput {
    pub compile: Build,
    pub is_in_library: bool,
}

pub fn link(mut inputs: Vec<LinkInput>, link_options: String) -> Capturable<Build> {
    let main_index = inputs
        .iter()
        .position_min_by_key(|input| {
            (
                input.is_in_library,
                kernels(&input.compile.source).is_empty(),
            )
        })
        .ok_or("the link has no input")?;
    let mut build = inputs.remove(main_index).compile;
    build.link_options = link_options;

    for LinkInput {
        compile,
        is_in_library,
    } in inputs
    {
        let source = adapt_to_options(&compile, &mut build)?;
        if is_in_library {
            build.library.push(source);
        } else {
            build.units.push(source);
        }
        build.includes.extend(compile.includes);
        for (name, text) in compile.headers {
            if *build.headers.entry(name).or_insert(text.clone()) != text {
                return Err("the parts of the program have unequal headers of one name".to_owned());
            }
        }
    }
    Ok(build)
}

/// Returns the source as it has to be under the whole build's options, and adds its `-I` to those.
fn adapt_to_options(compile: &Build, whole: &mut Build) -> Capturable<Bytes> {
    let own = options::split(&compile.options).collect_vec();
    let shared_text = whole.options.clone();
    let shared = options::split(&shared_text).collect_vec();
    let mismatch = || "the parts of the program are compiled with unequal options".to_owned();

    let mut directives = String::new();
    for option in shared.iter().filter(|option| !own.contains(option)) {
        if let Some(definition) = option.strip_prefix("-D") {
            directives += &format!("#undef {}\n", macro_of_option(definition.trim()));
        } else if !option.starts_with("-I") {
            return Err(mismatch());
        }
    }
    for option in own.iter().filter(|option| !shared.contains(option)) {
        match option.strip_prefix("-D") {
            Some(definition) if !definition.contains(['"', '\'']) => {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                directives += &format!("#define {} {value}\n", name.trim());
            }
            None if option.starts_with("-I") => whole.add_options(option),
            _ => return Err(mismatch()),
        }
    }

    if !directives.is_empty() {
        directives += "#line 1\n";
    }
    Ok(Bytes([directives.as_bytes(), &compile.source].concat()))
}
