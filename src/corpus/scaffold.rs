//! Starts a case from a kernel that has no header yet.

use bstr::ByteSlice;
use itertools::Itertools;

use super::native::write::keys::Keys;
use crate::{
    model::plan::Member,
    opencl_c::{
        kernels::{Kernel, kernels},
        source,
    },
};

/// The kernel under a header with one launch for each of its kernels. `None` if it has a header.
pub fn scaffold(name: &str, kernel: &[u8], options: &str) -> Option<Vec<u8>> {
    let kernel = source::plain(kernel);
    if kernel
        .trim_ascii_start()
        .starts_with(super::native::OPEN.as_bytes())
    {
        return None;
    }
    let launches = kernels(&kernel).iter().map(launch).join("");
    let mut keys = Keys::default().with("title", format!("{name} gives the right results"));
    if source::without_comments(&kernel).contains_str("double") {
        keys = keys.with("requires.extensions", ["cl_khr_fp64"]);
    }
    let keys = keys.with("build.options", options).lines();
    let header = format!(
        "/*+++\n{keys}\n\
         # Set the sizes and the data so that the kernel stays inside its buffers, and add\n\
         # `expect = [...]` to each buffer that it writes, with values worked out on the host.\n\
         # Drivers may round floats differently, so give those `ulp = 16` or a `tolerance` too.\n\
         {launches}+++*/\n"
    );
    Some([header.into_bytes(), kernel].concat())
}

/// Commented out where an argument's type is the kernel's own.
fn launch(
    Kernel {
        name,
        parameters,
        group_size,
        ..
    }: &Kernel,
) -> String {
    let parameters = parameters
        .split(',')
        .map(|text| text.split_whitespace().join(" "))
        .filter(|text| !matches!(&**text, "" | "void"));
    let args = parameters.map(|text| (argument(&text), text)).collect_vec();
    let lines = args
        .iter()
        .map(|(arg, text)| format!("  {},  # {text}\n", arg.as_deref().unwrap_or("{ ... }")))
        .join("");
    let sizes = group_size.map_or("global = [1]".into(), |it| {
        format!("global = {it:?}\nlocal = {it:?}")
    });
    let table = format!("[[launch]]\nkernel = \"{name}\"\n{sizes}\nargs = [\n{lines}]\n");
    if args.iter().all(|(arg, _)| arg.is_some()) {
        return format!("\n{table}");
    }
    format!(
        "\n{}",
        table.lines().map(|line| format!("# {line}\n")).join("")
    )
}

fn argument(parameter: &str) -> Option<String> {
    let words = parameter
        .split([' ', '*'])
        .map(|word| word.trim_start_matches("__"))
        .collect_vec();
    let has = |word| words.contains(&word);
    let pointer = parameter.contains('*');
    if pointer && has("local") {
        return Some("{ local = 1024 }".to_owned());
    }
    if has("sampler_t") {
        return Some("{ sampler = \"nearest\" }".to_owned());
    }
    if has("image2d_t") {
        let access = if has("write_only") {
            "write-only"
        } else {
            "read-only"
        };
        return Some(format!(
            "{{ image = \"float\", size = [8, 8], access = \"{access}\" }}"
        ));
    }
    let named = words.iter().find(|word| word.parse::<Member>().is_ok());
    let name = if has("unsigned") {
        format!("u{}", named.unwrap_or(&"int"))
    } else {
        (*named?).to_owned()
    };
    let Member(_, width) = name.parse().ok()?;
    Some(if pointer {
        format!("{{ buffer = \"{name}\", len = 256 }}")
    } else {
        format!(
            "{{ value = \"{name}\", data = [{}] }}",
            vec!["1"; width].join(", ")
        )
    })
}
