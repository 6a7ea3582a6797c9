//! Starts a case from a kernel that has no case header yet, for `clmatrix new`.

use bstr::ByteSlice;
use itertools::Itertools;

use super::formats::native::{CASE_HEADER_END, CASE_HEADER_START, write::TomlKeys};
use crate::{
    model::plan::ValueType,
    opencl_c::{
        kernels::{Kernel, kernels},
        source,
    },
};

const INSTRUCTIONS: &str = "\
# Set the sizes and the data so that the kernel stays inside its buffers, and add
# `expect = [...]` to each buffer that it writes, with values worked out on the host.
# Drivers may round floats differently, so give those `ulp = 16` or a `tolerance` too.
";

/// Returns the code under a case header that has one launch for each of its kernels.
///
/// Returns `None` if the code has a case header already.
pub fn scaffold(name: &str, code: &[u8], options: &str) -> Option<Vec<u8>> {
    let code = source::normalised(code);
    if code
        .trim_ascii_start()
        .starts_with(CASE_HEADER_START.as_bytes())
    {
        return None;
    }

    let mut keys = TomlKeys::default().with("title", format!("{name} gives the right results"));
    if source::without_comments(&code).contains_str("double") {
        keys = keys.with("requires.extensions", ["cl_khr_fp64"]);
    }
    let keys = keys.with("build.options", options).to_lines();

    let launches = kernels(&code)
        .iter()
        .map(|kernel| format!("\n{}", launch_table(kernel)))
        .join("");

    let case_header =
        format!("{CASE_HEADER_START}\n{keys}\n{INSTRUCTIONS}{launches}{CASE_HEADER_END}\n");
    Some([case_header.into_bytes(), code].concat())
}

/// Returns a `[[launch]]`, which is commented out if a parameter has a type of the kernel's own.
fn launch_table(kernel: &Kernel) -> String {
    let mut argument_lines = String::new();
    let mut has_unknown_type = false;
    for parameter in &kernel.parameters {
        let argument = example_argument(parameter);
        if argument.is_none() {
            has_unknown_type = true;
        }
        let argument = argument.as_deref().unwrap_or("{ ... }");
        argument_lines += &format!("  {argument},  # {parameter}\n");
    }

    let sizes = match kernel.group_size {
        Some(size) => format!("global = {size:?}\nlocal = {size:?}"),
        None => "global = [1]".to_owned(),
    };
    let name = &kernel.name;
    let table = format!("[[launch]]\nkernel = \"{name}\"\n{sizes}\nargs = [\n{argument_lines}]\n");

    if has_unknown_type {
        table.lines().map(|line| format!("# {line}\n")).join("")
    } else {
        table
    }
}

/// Returns an argument that fits the parameter, or `None` if its type is not one of OpenCL C's.
fn example_argument(parameter: &str) -> Option<String> {
    let words = parameter
        .split([' ', '*'])
        .map(|word| word.trim_start_matches("__"))
        .collect_vec();
    let has_word = |word| words.contains(&word);
    let is_pointer = parameter.contains('*');

    if is_pointer && has_word("local") {
        return Some("{ local = 1024 }".to_owned());
    }
    if has_word("sampler_t") {
        return Some("{ sampler = \"nearest\" }".to_owned());
    }
    if has_word("image2d_t") {
        let access = if has_word("write_only") {
            "write-only"
        } else {
            "read-only"
        };
        return Some(format!(
            "{{ image = \"float\", size = [8, 8], access = \"{access}\" }}"
        ));
    }

    let number_type @ ValueType(_, width) = number_type(&words)?;
    if is_pointer {
        return Some(format!("{{ buffer = \"{number_type}\", len = 256 }}"));
    }
    let ones = vec!["1"; width].join(", ");
    Some(format!("{{ value = \"{number_type}\", data = [{ones}] }}"))
}

/// Finds the scalar or vector type among the words of a declaration. `unsigned` alone is `uint`.
fn number_type(words: &[&str]) -> Option<ValueType> {
    let named_type = words.iter().find_map(|word| word.parse::<ValueType>().ok());
    if !words.contains(&"unsigned") {
        return named_type;
    }
    let unsigned_name = match named_type {
        Some(signed_type) => format!("u{signed_type}"),
        None => "uint".to_owned(),
    };
    unsigned_name.parse().ok()
}
